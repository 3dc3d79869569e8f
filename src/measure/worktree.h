/* A version of the user's code in a git work tree of its own, to build and run without touching
 * theirs. */
#pragma once

#include "base/error.h"

/** Checks out `commit` of the repository at `top` into the new folder `path`. Without a commit, it
 * takes the files as they are now, and counts in `*untracked` those that git does not track.
 * Submodules come from the user's copies, so no network is needed. `made` (of tr_pair) gets what
 * tr_remove_worktrees needs, even after a failure. */
bool tr_add_worktree(const char *top, const char *commit, const char *path, GArray *made,
                     size_t *untracked, tr_notes *notes, GError **error);

void tr_remove_worktrees(const GArray *made);
