/* Reads versions 1 and 2 alike: a group has the files of one of them, or neither. */
#include "measure/cgroup.h"

#include <math.h>

#include "base/number.h"

static char *read_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* Word number `index` of a file. NaN for "max" and -1, which stand for no limit. */
static double read_limit(const char *folder, const char *name, int index)
{
    g_autofree char *text = read_file(folder, name);
    tr_str rest = tr_str_trim(tr_str_of(text)), word = tr_str_take_word(&rest);
    double number = 0;
    for (; index > 0; index--)
        word = tr_str_take_word(&rest);
    return tr_parse_number(word, &number) && number > 0 ? number : NAN;
}

static void take_group(tr_cgroup_limits *limits, const char *folder)
{
    limits->cpus =
        fmin(limits->cpus, read_limit(folder, "cpu.max", 0) / read_limit(folder, "cpu.max", 1));
    limits->cpus = fmin(limits->cpus, read_limit(folder, "cpu.cfs_quota_us", 0) /
                                          read_limit(folder, "cpu.cfs_period_us", 0));
    limits->memory_bytes = fmin(limits->memory_bytes, read_limit(folder, "memory.max", 0));
    limits->memory_bytes =
        fmin(limits->memory_bytes, read_limit(folder, "memory.limit_in_bytes", 0));
}

/* A mount shows the groups below `top`, which in a container is its own group. The limits of every
 * group on the way down to ours count. */
static void take_mount(tr_cgroup_limits *limits, const char *mount, const char *top,
                       const char *group)
{
    g_autofree char *below = g_strdup(g_str_has_prefix(group, top) ? group + strlen(top) : "");
    while (*below) {
        g_autofree char *folder = g_build_filename(mount, below, NULL);
        take_group(limits, folder);
        char *slash = strrchr(below, '/');
        *(slash ? slash : below) = '\0';
    }
    take_group(limits, mount);
}

/* `controllers` is empty for version 2. Those of version 1 are among the mount's options. */
static bool is_mount_of(const char *controllers, const char *type, const char *options)
{
    g_autofree char *wanted = g_strconcat(",", controllers, ",", NULL),
                    *listed = g_strconcat(",", options, ",", NULL);
    return *controllers ? strcmp(type, "cgroup") == 0 && strstr(listed, wanted)
                        : strcmp(type, "cgroup2") == 0;
}

/* A line of mountinfo is "ID PARENT DEVICE TOP MOUNT_POINT ... - TYPE SOURCE OPTIONS", and one of
 * `groups` is "ID:CONTROLLERS:GROUP". */
static void take_line(tr_cgroup_limits *limits, const char *root, const char *line, char **groups)
{
    enum { TOP = 3, MOUNT_POINT, MIN_FIELDS = 10 };
    if (!strstr(line, " - cgroup"))
        return;
    g_auto(GStrv) fields = g_strsplit(line, " ", -1);
    guint count = g_strv_length(fields);
    for (char **entry = groups; count >= MIN_FIELDS && *entry; entry++) {
        g_auto(GStrv) group = g_strsplit(*entry, ":", 3);
        if (g_strv_length(group) < 3 ||
            !is_mount_of(group[1], fields[count - 3], fields[count - 1]))
            continue;
        g_autofree char *mount = g_build_filename(root, fields[MOUNT_POINT], NULL);
        take_mount(limits, mount, fields[TOP], group[2]);
    }
}

tr_cgroup_limits tr_read_cgroup_limits(const char *root)
{
    tr_cgroup_limits limits = {INFINITY, INFINITY};
    g_autofree char *own = read_file(root, "proc/self/cgroup"),
                    *mounted = read_file(root, "proc/self/mountinfo");
    g_auto(GStrv) groups = g_strsplit(own, "\n", -1), mounts = g_strsplit(mounted, "\n", -1);
    for (char **line = mounts; *line; line++)
        take_line(&limits, root, *line, groups);
    return limits;
}
