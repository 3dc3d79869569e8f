#include "base/files.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>

bool tr_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           tr_fail(error, TR_ERROR_OUTPUT, "cannot make %s: %s", path, g_strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return g_remove(path);
}

void tr_remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

char *tr_cache_path(const char *name)
{
    return g_build_filename(g_get_user_cache_dir(), "treering", name, NULL);
}

char *tr_cache_path_for(const char *prefix, const char *identity)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1),
                    *name = g_strdup_printf("%s-%.16s", prefix, hash);
    return tr_cache_path(name);
}

bool tr_fail_in_cache(GError **error, const char *path)
{
    return tr_fail(error, TR_ERROR_OUTPUT,
                   "cannot write %s: %s; XDG_CACHE_HOME names another place", path,
                   g_strerror(errno));
}

char *tr_resolve_links(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : g_strdup(path);
}
