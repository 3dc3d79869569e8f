/* Folders as wholes. */
#pragma once

#include "base/error.h"

/** Makes a folder and those above it, unless they exist. */
bool tr_make_folder(const char *path, GError **error);

/** Removes a folder with all that it holds, as far as it can. Links are not followed. */
void tr_remove_tree(const char *path);

/** The path, as a new text, of `name` in the user's cache. It is not made. */
char *tr_cache_path(const char *name);

/** The same for "PREFIX-HASH", which stands for `identity`. */
char *tr_cache_path_for(const char *prefix, const char *identity);

/** Fails with errno's reason why `path`, in the cache, cannot be written. */
bool tr_fail_in_cache(GError **error, const char *path);

/** The file that `path` leads to, as a new text; a copy of `path` if there is none. */
char *tr_resolve_links(const char *path);
