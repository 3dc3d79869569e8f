/* A version of the user's code in a git work tree of its own, to build and run without touching
 * theirs. */
#pragma once

#include "base/error.h"
#include "measure/benchmark.h"

/** Checks out `commit` of the repository at `top` into the new folder `path`. Without a commit, it
 * takes the files as they are now, and counts in `*untracked` those that git does not track.
 * Submodules come from the user's copies, so no network is needed. `made` (of tr_pair) gets what
 * tr_remove_worktrees needs, even after a failure. */
bool tr_add_worktree(const char *top, const char *commit, const char *path, GArray *made,
                     size_t *untracked, tr_notes *notes, GError **error);

void tr_remove_worktrees(const GArray *made);

/** What follows `top` in a path within it; otherwise NULL. */
const char *tr_path_within(const char *top, const char *path);

/** Makes {here} mean the campaign's folder in `tree`. Any other path into the user's own tree, at
 * `top`, would be the same file for all versions: a program is refused, and an argument noted. */
bool tr_move_benchmark(tr_benchmark *b, const char *top, const char *tree, tr_notes *notes,
                       GError **error);

/** The hash, as a new text, of a commit that the user has named. */
char *tr_resolve_commit(const char *reference, GError **error);
