#include "measure/untracked.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/command.h"
#include "base/files.h"
#include "base/text.h"

enum { LARGEST_SOURCE_BYTES = 16 << 20, MAX_LISTED = 4 };

static GPtrArray *list_untracked(const char *source, GError **error)
{
    const char *list[] = {"git", "-C", source, "ls-files", "--others", "--exclude-standard",
                          "-z",  NULL};
    g_autoptr(GBytes) listed = tr_call((tr_command){list}, error);
    if (!listed)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (tr_str rest = {g_bytes_get_data(listed, NULL), g_bytes_get_size(listed)}; rest.size > 0;)
        g_ptr_array_add(names, tr_str_dup(tr_str_take_until(&rest, '\0')));
    return names;
}

/* The files by which CMake, Ninja, Autoconf and Python mark a folder as theirs. */
static bool marks_a_build(const char *name)
{
    static GRegex *marks;
    return tr_text_matches(
        &marks, "(^|/)(CMakeCache\\.txt|build\\.ninja|config\\.status|pyvenv\\.cfg)\\z", name);
}

/* A new set of folders, each with a slash at its end. The top is none, even if a build ran there.
 */
static GHashTable *find_build_folders(const GPtrArray *names)
{
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(folders, g_strdup("CMakeFiles/"));
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i], *slash = strrchr(name, '/');
        if (slash && marks_a_build(name))
            g_hash_table_add(folders, g_strndup(name, (size_t)(slash + 1 - name)));
    }
    return folders;
}

/* The outermost of them that has this file, borrowed from the set; or NULL. */
static const char *build_folder_of(GHashTable *folders, const char *name)
{
    const char *found = NULL;
    for (const char *slash = strchr(name, '/'); slash && !found; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(name, (size_t)(slash + 1 - name));
        found = g_hash_table_lookup(folders, folder);
    }
    return found;
}

/* Git lists a repository within this one as a folder; that is no source either. The copy keeps its
 * time, so that make sees a generated file as older than what was just checked out. */
static bool copy_if_source(const char *from, const char *to, bool *is_source, GError **error)
{
    struct stat status;
    g_autofree char *text = NULL, *parent = g_path_get_dirname(to),
                    *link = g_file_read_link(from, NULL);
    size_t size = 0;
    if (!link && stat(from, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size <= LARGEST_SOURCE_BYTES && !g_file_get_contents(from, &text, &size, error))
        return false;
    *is_source = link || (text && !memchr(text, '\0', size));
    if (!*is_source)
        return true;
    if (!tr_make_folder(parent, error))
        return false;
    if (!link && !g_file_set_contents_full(to, text, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                           (int)(status.st_mode & 0777), error))
        return false;
    int failure =
        link ? symlink(link, to)
             : utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    return failure == 0 ||
           tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", to, g_strerror(errno));
}

bool tr_copy_untracked(const char *source, const char *target, size_t *copied, tr_notes *notes,
                       GError **error)
{
    g_autoptr(GPtrArray) names = list_untracked(source, error), taken = g_ptr_array_new(),
                         left = g_ptr_array_new();
    if (!names)
        return false;
    g_autoptr(GHashTable) builds = find_build_folders(names);
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i], *build = build_folder_of(builds, name);
        g_autofree char *from = g_build_filename(source, name, NULL),
                        *to = g_build_filename(target, name, NULL);
        bool is_source = false;
        if (!build && !marks_a_build(name) && !copy_if_source(from, to, &is_source, error))
            return false;
        if (is_source)
            g_ptr_array_add(taken, (char *)name);
        else if (left->len == 0 || left->pdata[left->len - 1] != build) /* a folder is named once */
            g_ptr_array_add(left, (char *)(build ? build : name));
    }
    g_autofree char *with = tr_text_list(taken, MAX_LISTED),
                    *without = tr_text_list(left, MAX_LISTED);
    if (taken->len > 0)
        tr_note(notes, "the new version includes the untracked %s", with);
    if (left->len > 0)
        tr_note(notes, "the new version leaves out what is untracked and no source text: %s",
                without);
    *copied += taken->len;
    return true;
}
