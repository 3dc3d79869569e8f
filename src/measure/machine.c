#include "measure/machine.h"

#include <glob.h>
#include <math.h>
#include <sys/utsname.h>
#include <unistd.h>
#if TR_HAVE_HWLOC
#include <hwloc.h>
#endif

#include "base/command.h"

struct tr_machine {
    GPtrArray *gpus; /* NULL-terminated */
#if TR_HAVE_HWLOC
    hwloc_topology_t topology; /* NULL if it could not be loaded */
    hwloc_bitmap_t allowed;
#endif
};

bool tr_machine_has_hwloc(void)
{
    return TR_HAVE_HWLOC;
}

static GPtrArray *list_gpus(void)
{
    GPtrArray *gpus = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *listed = tr_ask_program(
        (const char *[]){"nvidia-smi", "--query-gpu=name", "--format=csv,noheader", NULL}, NULL);
    g_auto(GStrv) names = g_strsplit(listed ? listed : "", "\n", -1);
    for (char **name = names; *name; name++)
        g_ptr_array_add(gpus, g_strdup(*name));
    glob_t found = {0};
    glob("/sys/class/drm/renderD*/device/product_name", 0, NULL, &found); /* AMD's */
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *name = NULL;
        if (g_file_get_contents(found.gl_pathv[i], &name, NULL, NULL))
            g_ptr_array_add(gpus, g_strstrip(name));
    }
    globfree(&found);
    g_ptr_array_add(gpus, NULL);
    return gpus;
}

#if TR_HAVE_HWLOC

static void load_topology(tr_machine *m)
{
    m->allowed = hwloc_bitmap_alloc();
    g_setenv("HWLOC_PLUGINS_PATH", "",
             !g_getenv("HWLOC_PLUGINS_PATH")); /* they would look for displays and devices */
    bool is_ours = !*g_getenv("HWLOC_PLUGINS_PATH");
    if (hwloc_topology_init(&m->topology) != 0)
        m->topology = NULL;
    if (is_ours)
        g_unsetenv("HWLOC_PLUGINS_PATH");
    if (m->topology &&
        (hwloc_topology_set_flags(m->topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) != 0 ||
         hwloc_topology_load(m->topology) != 0 ||
         hwloc_get_cpubind(m->topology, m->allowed, HWLOC_CPUBIND_THREAD) != 0))
        g_clear_pointer(&m->topology, hwloc_topology_destroy);
}

static void free_topology(tr_machine *m)
{
    hwloc_bitmap_free(m->allowed);
    g_clear_pointer(&m->topology, hwloc_topology_destroy);
}

static void describe_topology(const tr_machine *m, tr_json_writer *w)
{
    static const struct {
        const char *key;
        hwloc_obj_type_t type;
    } PARTS[] = {{"packages", HWLOC_OBJ_PACKAGE}, {"numa_nodes", HWLOC_OBJ_NUMANODE},
                 {"cores", HWLOC_OBJ_CORE},       {"hardware_threads", HWLOC_OBJ_PU},
                 {"l1_bytes", HWLOC_OBJ_L1CACHE}, {"l2_bytes", HWLOC_OBJ_L2CACHE},
                 {"l3_bytes", HWLOC_OBJ_L3CACHE}};
    if (!m->topology)
        return;
    hwloc_obj_t package = hwloc_get_obj_by_type(m->topology, HWLOC_OBJ_PACKAGE, 0);
    tr_json_put_text(w, "cpu",
                     hwloc_obj_get_info_by_name(package ? package : hwloc_get_root_obj(m->topology),
                                                "CPUModel"));
    tr_json_open_flat(w, "topology", '{');
    for (size_t i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        hwloc_obj_t first = hwloc_get_obj_by_type(m->topology, PARTS[i].type, 0);
        tr_json_put_number(w, PARTS[i].key,
                           !first ? NAN
                           : hwloc_obj_type_is_cache(PARTS[i].type)
                               ? (double)first->attr->cache.size
                               : hwloc_get_nbobjs_by_type(m->topology, PARTS[i].type));
    }
    tr_json_put_number(w, "memory_bytes", (double)hwloc_get_root_obj(m->topology)->total_memory);
    tr_json_close(w, '}');
}

char *tr_machine_pin(const tr_machine *m, int count)
{
    if (!m->topology || count > hwloc_bitmap_weight(m->allowed))
        return NULL;
    g_autoptr(GString) places = g_string_new(NULL);
    hwloc_bitmap_t chosen = hwloc_bitmap_alloc(), free = hwloc_bitmap_alloc();
    int depth = hwloc_get_type_or_below_depth(m->topology, HWLOC_OBJ_CORE),
        cores = (int)hwloc_get_nbobjs_by_depth(m->topology, depth);
    for (int step = 0; hwloc_bitmap_weight(chosen) < count && step < cores * count; step++) {
        hwloc_bitmap_and(
            free, m->allowed,
            hwloc_get_obj_by_depth(m->topology, depth, (unsigned)(step % cores))->cpuset);
        hwloc_bitmap_andnot(free, free, chosen);
        int first = hwloc_bitmap_first(free);
        if (first >= 0 && hwloc_bitmap_set(chosen, (unsigned)first) == 0)
            g_string_append_printf(places, "%s{%d}", places->len > 0 ? "," : "", first);
    }
    bool ok = hwloc_set_cpubind(m->topology, chosen, HWLOC_CPUBIND_THREAD) == 0;
    hwloc_bitmap_free(chosen);
    hwloc_bitmap_free(free);
    return ok ? g_strdup(places->str) : NULL;
}

void tr_machine_unpin(const tr_machine *m)
{
    if (m->topology)
        hwloc_set_cpubind(m->topology, m->allowed, HWLOC_CPUBIND_THREAD);
}

#else

static void load_topology(tr_machine *m G_GNUC_UNUSED)
{
}
static void free_topology(tr_machine *m G_GNUC_UNUSED)
{
}
static void describe_topology(const tr_machine *m G_GNUC_UNUSED, tr_json_writer *w G_GNUC_UNUSED)
{
}
void tr_machine_unpin(const tr_machine *m G_GNUC_UNUSED)
{
}

char *tr_machine_pin(const tr_machine *m G_GNUC_UNUSED, int count G_GNUC_UNUSED)
{
    return NULL;
}

#endif

tr_machine *tr_machine_new(void)
{
    tr_machine *m = g_new0(tr_machine, 1);
    m->gpus = list_gpus();
    load_topology(m);
    return m;
}

void tr_machine_free(tr_machine *m)
{
    free_topology(m);
    g_ptr_array_unref(m->gpus);
    g_free(m);
}

void tr_machine_describe(const tr_machine *m, tr_json_writer *w)
{
    struct utsname system = {0};
    uname(&system);
    g_autofree char *os = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    tr_json_put_text(w, "host", g_get_host_name());
    tr_json_put_text(w, "os", os);
    tr_json_put_text(w, "kernel", system.release);
    tr_json_put_text(w, "architecture", system.machine);
    tr_json_put_texts(w, "gpu_models", (const char *const *)m->gpus->pdata);
    describe_topology(m, w);
}
