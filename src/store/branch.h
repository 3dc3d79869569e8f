/* The part of a store that is git's. */
#pragma once

#include "store/store.h"

/** Sets the store's repository, remote and branch. It leaves its folder only if that is checked
 * out. */
bool tr_branch_locate(tr_store *store, const char *location, bool is_remote, GError **error);

/** Commits `paths` (strings), from within `folder`, and pushes them if the store does. */
bool tr_branch_commit(tr_store *store, const char *folder, const GPtrArray *paths,
                      const char *message, size_t *written, tr_notes *notes, GError **error);

/** Brings the branch's files into a folder of the cache, and returns that as a new text. */
char *tr_branch_check_out(tr_store *store, GError **error);

/** The name by which a file is known, if it is one of results; otherwise NULL. Borrowed. */
const char *tr_result_name(const char *path);
