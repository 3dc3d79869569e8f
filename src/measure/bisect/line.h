/* Lines of commits in the current folder's repository: new arrays of hashes, the oldest first, in
 * which each commit is a parent of the next. */
#pragma once

#include "base/error.h"

/** From `good` to `bad`, by first parents where those lead there. Fails unless `good` is an
 * ancestor of `bad`. */
GPtrArray *tr_line_between(const char *good, const char *bad, GError **error);

/** The branch that ends at `tip`, from the last commit on it that `main` has too. NULL if the two
 * share none, or if `main` has all of it. */
GPtrArray *tr_line_of_branch(const char *main, const char *tip);

/** The number of commits that `after` has and `before` has not. */
size_t tr_count_commits(const char *before, const char *after);
