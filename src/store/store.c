#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#include "base/files.h"
#include "base/secrets.h"
#include "base/text.h"
#include "formats/find.h"
#include "store/branch.h"

static void clear_file(tr_store_file *file)
{
    g_free(file->path);
    g_bytes_unref(file->content);
}

GArray *tr_store_files_new(void)
{
    GArray *files = g_array_new(false, false, sizeof(tr_store_file));
    g_array_set_clear_func(files, (GDestroyNotify)clear_file);
    return files;
}

char *tr_store_name(const char *text)
{
    enum { LONGEST = 60 };
    g_autofree char *safe = g_strcanon(g_strndup(text, LONGEST),
                                       G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-", '-'),
                    *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    if (*safe && !g_ascii_isalnum(*safe))
        *safe = '_';
    return *safe && strcmp(safe, text) == 0 ? g_steal_pointer(&safe)
                                            : g_strdup_printf("%s-%.6s", safe, hash);
}

static bool has_entry(const char *folder, const char *name, GFileTest test)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, test);
}

static bool is_remote(const char *location)
{
    static GRegex *urls;
    if (g_file_test(location, G_FILE_TEST_EXISTS))
        return has_entry(location, "HEAD", G_FILE_TEST_IS_REGULAR) &&
               has_entry(location, "objects", G_FILE_TEST_IS_DIR);
    return tr_text_matches(&urls, "^[a-z][a-z+]*://|^[\\w.-]+@[\\w.-]+:", location);
}

bool tr_is_store(const char *location)
{
    g_autofree char *results = g_build_filename(location, TR_STORE_RESULTS, NULL);
    return is_remote(location) || has_entry(results, "README.md", G_FILE_TEST_EXISTS);
}

/* Those who share a cache take turns. Where locks do not work, git's own still keep it whole. */
static bool take_cache(tr_store *store, const char *location, GError **error)
{
    g_autofree char *key = g_strconcat(location, "\n", store->branch, NULL);
    store->cache = tr_cache_path_for("history", key);
    g_autofree char *lock = g_build_filename(store->cache, "lock", NULL);
    if (g_mkdir_with_parents(store->cache, 0700) == 0 &&
        (store->lock = g_open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) >= 0)
        flock(store->lock, LOCK_EX);
    return store->lock >= 0 || tr_fail_in_cache(error, store->cache);
}

tr_store *tr_store_open(const char *location, const char *branch, bool push, GError **error)
{
    g_autoptr(tr_store) store = g_new(tr_store, 1);
    bool remote = is_remote(location), uses_git = remote || branch || push;
    g_autofree char *place = remote && !g_file_test(location, G_FILE_TEST_EXISTS)
                                 ? g_strdup(location)
                                 : g_canonicalize_filename(location, NULL);
    *store = (tr_store){.folder = remote ? NULL : g_strdup(location),
                        .branch = g_strdup(branch),
                        .pushes = push || remote,
                        .title = tr_redact(location),
                        .lock = -1};
    if (!take_cache(store, place, uses_git ? error : NULL) && uses_git)
        return NULL;
    return !uses_git || tr_branch_locate(store, place, remote, error) ? g_steal_pointer(&store)
                                                                      : NULL;
}

void tr_store_close(tr_store *store)
{
    if (store->lock >= 0)
        g_close(store->lock, NULL);
    g_free(store->folder);
    g_free(store->repository);
    g_free(store->remote);
    g_free(store->branch);
    g_free(store->title);
    g_free(store->cache);
    g_free(store);
}

const char *tr_result_name(const char *path)
{
    return g_str_has_prefix(path, TR_STORE_RESULTS "/") && g_str_has_suffix(path, ".json")
               ? strrchr(path, '/') + 1
               : NULL;
}

static GArray *find_results(const char *folder, GError **error)
{
    g_autofree char *results = g_build_filename(folder, TR_STORE_RESULTS, NULL);
    return g_file_test(results, G_FILE_TEST_IS_DIR)
               ? tr_find_files((const char *[]){results}, 1, ".json", error)
               : g_array_new(false, false, sizeof(tr_found));
}

GArray *tr_store_list(tr_store *store, GError **error)
{
    g_autofree char *folder =
        store->folder ? g_strdup(store->folder) : tr_branch_check_out(store, error);
    return folder ? find_results(folder, error) : NULL;
}

/* The draft that GLib renames into place does not end in ".json", so no reader meets it. */
static bool write_file(const char *folder, const char *path, GBytes *content, bool durable,
                       GError **error)
{
    g_autofree char *full = g_build_filename(folder, path, NULL),
                    *parent = g_path_get_dirname(full);
    size_t size = 0;
    const char *data = g_bytes_get_data(content, &size);
    return tr_make_folder(parent, error) &&
           g_file_set_contents_full(full, data, (gssize)size,
                                    durable ? G_FILE_SET_CONTENTS_CONSISTENT |
                                                  G_FILE_SET_CONTENTS_DURABLE
                                            : G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}

/* `paths` gets all that a commit should have: these files, and results that were never pushed. */
static bool write_files(const char *folder, const GArray *files, bool durable, GPtrArray *paths,
                        size_t *written, GError **error)
{
    g_autoptr(GArray) present = find_results(folder, error);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t f = 0; present && f < present->len; f++) {
        const char *path = g_array_index(present, tr_found, f).path,
                   *relative = strstr(path + strlen(folder), TR_STORE_RESULTS "/");
        g_hash_table_add(names, strrchr(path, '/') + 1);
        if (relative)
            g_ptr_array_add(paths, g_strdup(relative));
    }
    for (size_t f = 0; present && f < files->len; f++) {
        const tr_store_file *file = &g_array_index(files, tr_store_file, f);
        const char *name = tr_result_name(file->path);
        if (name && !g_hash_table_add(names, (char *)name))
            continue;
        if (!write_file(folder, file->path, file->content, durable, error))
            return false;
        g_ptr_array_add(paths, g_strdup(file->path));
        *written += name != NULL;
    }
    return present;
}

bool tr_store_put(tr_store *store, const GArray *files, const char *message, size_t *written,
                  tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *staging =
        store->folder ? NULL : g_build_filename(store->cache, "staging", NULL);
    const char *folder = store->folder ? store->folder : staging;
    g_assert(folder);
    if (staging)
        tr_remove_tree(staging);
    *written = 0;
    bool ok = write_files(folder, files, !staging, paths, written, error) &&
              (!store->repository ||
               tr_branch_commit(store, folder, paths, message, written, notes, error));
    if (staging)
        tr_remove_tree(staging);
    return ok;
}
