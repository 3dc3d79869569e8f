#include "formats/find.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/text.h"
#include "formats/source.h"

typedef struct {
    GArray *files;
    GArray *folders; /* still to be searched */
    GHashTable *searched;
    const char *ending;
} search;

static void clear_found(void *found)
{
    g_free(((tr_found *)found)->path);
}

static GArray *new_found_array(void)
{
    GArray *array = g_array_new(false, false, sizeof(tr_found));
    g_array_set_clear_func(array, clear_found);
    return array;
}

static int by_path(const void *a, const void *b)
{
    return tr_text_compare(((const tr_found *)a)->path, ((const tr_found *)b)->path);
}

static char *identity(const tr_found *found)
{
    return g_strdup_printf("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT, found->device, found->inode);
}

static void add(search *s, tr_found found, const struct stat *status)
{
    found.size_bytes = (size_t)status->st_size;
    found.changed_ns = status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec;
    found.device = status->st_dev;
    found.inode = status->st_ino;
    g_array_append_val(S_ISDIR(status->st_mode) ? s->folders : s->files, found);
}

static bool search_folder(search *s, tr_found folder, GError **error)
{
    if (!g_hash_table_add(s->searched, identity(&folder))) /* a link led here again */
        return true;
    DIR *dir = opendir(folder.path);
    if (!dir)
        return tr_fail(error, TR_ERROR_INPUT, "%s: %s", folder.path, g_strerror(errno));
    for (const struct dirent *entry = NULL; (entry = readdir(dir));) {
        const char *name = entry->d_name;
        struct stat status = {0};
        if (name[0] == '.')
            continue;
        /* A broken link is passed over, unless its name promises a profile. */
        bool wanted =
            fstatat(dirfd(dir), name, &status, 0) == 0
                ? S_ISREG(status.st_mode)
                : tr_path_has_extension(name, ".cali") || tr_path_has_extension(name, ".cubex");
        if (S_ISDIR(status.st_mode) ||
            (wanted && (!s->ending || tr_path_has_extension(name, s->ending))))
            add(s,
                (tr_found){.path = g_build_filename(folder.path, name, NULL),
                           .input = folder.input},
                &status);
    }
    closedir(dir);
    return true;
}

/* Level by level and in order, so that of two ways to one folder the same one wins every time. */
static bool search_folders(search *s, GError **error)
{
    while (s->folders->len > 0) {
        g_autoptr(GArray) level = s->folders;
        s->folders = new_found_array();
        g_array_sort(level, by_path);
        for (size_t i = 0; i < level->len; i++)
            if (!search_folder(s, g_array_index(level, tr_found, i), error))
                return false;
    }
    return true;
}

static GArray *without_repeats(GArray *files)
{
    GArray *unique = new_found_array();
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_array_sort(files, by_path);
    for (size_t i = 0; i < files->len; i++) {
        tr_found *file = &g_array_index(files, tr_found, i);
        g_autofree char *key = identity(file);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, key));
        if (place > 0 && file->inode != 0) {
            g_array_index(unique, tr_found, place - 1).named |= file->named;
        } else {
            g_array_append_val(unique, *file);
            file->path = NULL;
            g_hash_table_insert(places, g_steal_pointer(&key),
                                GSIZE_TO_POINTER((size_t)unique->len));
        }
    }
    return unique;
}

GArray *tr_find_files(const char *const *paths, size_t count, const char *ending, GError **error)
{
    g_autoptr(GArray) files = new_found_array();
    g_autoptr(GHashTable) searched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search s = {
        .files = files, .folders = new_found_array(), .searched = searched, .ending = ending};
    for (size_t i = 0; i < count; i++) {
        struct stat status = {0};
        (void)stat(paths[i], &status); /* opening the file will report what is wrong */
        add(&s, (tr_found){.path = g_strdup(paths[i]), .input = i, .named = true}, &status);
    }
    bool ok = search_folders(&s, error);
    g_array_unref(s.folders);
    return ok ? without_repeats(files) : NULL;
}
