/* TAU keeps only the last TAU_CALLPATH_DEPTH names of a call path, by default two. */
#pragma once

#include "data/profile/tree.h"

/** Joins such paths into `tree`, and returns the row for each node of `paths` (TR_NO_NODE for one
 *  that is not needed). `measured` marks the paths that have values.
 *
 *  A shortened path goes below the only one that ends as it starts. Where there are several, its
 *  callers are unknown: it becomes a tree of its own, and `*fragments` is set. */
tr_node *tr_tau_join_paths(tr_tree *tree, const tr_tree *paths, const bool *measured,
                           bool *fragments, GError **error);
