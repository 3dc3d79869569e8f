#include "formats/profile/shared_tree.h"

#include "base/bounds.h"

G_STATIC_ASSERT(sizeof(void *) == 8); /* a run and a node make one key */

tr_shared_tree *tr_shared_tree_new(void)
{
    return g_memdup2(&(tr_shared_tree){tr_tree_new(), g_hash_table_new(NULL, NULL)},
                     sizeof(tr_shared_tree));
}

void tr_shared_tree_free(tr_shared_tree *shared)
{
    tr_tree_free(shared->tree);
    g_hash_table_unref(shared->rows);
    g_free(shared);
}

static void *key_of(size_t index, tr_node node)
{
    return GSIZE_TO_POINTER(index * (TR_MAX_NODES + 1) + node);
}

tr_node tr_shared_row(tr_shared_tree *shared, const GPtrArray *runs, size_t index, tr_node node,
                      GError **error)
{
    g_autofree tr_node *missing = NULL;
    size_t count = 0;
    tr_node row = TR_NO_NODE;
    for (tr_node up = node; up != TR_NO_NODE; up = shared->tree->parent[up]) {
        row = GPOINTER_TO_UINT(g_hash_table_lookup(shared->rows, key_of(index, up))) - 1;
        if (row != TR_NO_NODE)
            break;
        missing = missing ? missing : g_new(tr_node, shared->tree->depth[node] + 1);
        missing[count++] = up;
    }
    if (g_hash_table_size(shared->rows) + count > TR_MAX_NODES) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT,
                    "more call paths in all runs than the limit of %d", TR_MAX_NODES);
        return TR_NO_NODE;
    }
    while (count-- > 0) {
        row = tr_tree_adopt(((tr_run *)runs->pdata[index])->tree, row, shared->tree, missing[count],
                            NULL);
        g_hash_table_insert(shared->rows, key_of(index, missing[count]), GUINT_TO_POINTER(row + 1));
    }
    return row;
}
