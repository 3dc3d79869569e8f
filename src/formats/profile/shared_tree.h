/* For a file of many runs over one tree: gives each run only the call paths that it has values on,
 * and those that lead to them. */
#pragma once

#include "data/profile/run.h"

typedef struct {
    tr_tree *tree; /* for the reader to fill */
    GHashTable *rows;
} tr_shared_tree;

tr_shared_tree *tr_shared_tree_new(void);
void tr_shared_tree_free(tr_shared_tree *shared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_shared_tree, tr_shared_tree_free)

/** The row for `node` in run number `index` of `runs`. TR_NO_NODE past the limit on all rows. */
tr_node tr_shared_row(tr_shared_tree *shared, const GPtrArray *runs, size_t index, tr_node node,
                      GError **error);
