#include "store/pictures.h"

#include "base/git.h"

static char *served_at(const tr_store *store)
{
    enum { HOST = 1, REPOSITORY, WIKI };
    g_autofree char *remote = store->is_private ? g_strdup(store->remote)
                                                : tr_git(NULL, "--git-dir", store->repository,
                                                         "config", "remote.origin.url"),
                    *prefix = store->folder
                                  ? tr_git(NULL, "-C", store->folder, "rev-parse", "--show-prefix")
                                  : NULL;
    g_auto(GStrv) parts = g_regex_split_simple("^(?|https://(?:[^/]*@)?([\\w.:-]+)/|ssh://(?:[^/"
                                               "]*@)?([\\w.-]+)(?::\\d+)?/|[\\w.-]+@([\\w.-]+):)"
                                               "([\\w.-]+/[\\w.-]+?)(\\.wiki|)(?:\\.git)?/?\\z",
                                               remote ? remote : "", G_REGEX_RAW, 0);
    if (g_strv_length(parts) <= WIKI)
        return NULL;
    const char *folder = prefix ? prefix : "";
    if (!*parts[WIKI])
        return g_strdup_printf("https://%s/%s/raw/%s/%s", parts[HOST], parts[REPOSITORY],
                               store->branch, folder);
    return strcmp(parts[HOST], "github.com") == 0
               ? g_strdup_printf("https://raw.githubusercontent.com/wiki/%s/%s", parts[REPOSITORY],
                                 folder)
               : g_strdup_printf("https://%s/%s/wiki/%s", parts[HOST], parts[REPOSITORY], folder);
}

char *tr_store_picture(tr_store *store, GBytes *picture, const char *extension,
                       const char *base_url, tr_notes *notes, GError **error)
{
    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, picture),
                    *path = g_strdup_printf("charts/%.2s/%.20s.%s", hash, hash, extension);
    g_autoptr(GArray) files = tr_store_files_new();
    g_array_append_vals(files, &(tr_store_file){g_strdup(path), g_bytes_ref(picture)}, 1);
    size_t written = 0;
    if (!tr_store_put(store, files, "Add the chart of a comparison", &written, notes, error))
        return NULL;
    g_autofree char *base = base_url ? g_strdup(base_url) : store->pushes ? served_at(store) : NULL;
    if (!base) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "it is not known where the files of %s are served; --store-url says",
                    store->title);
        return NULL;
    }
    return g_strconcat(base, g_str_has_suffix(base, "/") ? "" : "/", path, NULL);
}
