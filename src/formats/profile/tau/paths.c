#include "formats/profile/tau/paths.h"

static const tr_node SEVERAL = TR_NO_NODE - 1;

/* For each node of `paths`: the measured path that ends in it but has one more caller. */
static tr_node *find_longer(const tr_tree *paths, const bool *measured, GError **error)
{
    g_autofree tr_node *longer = g_new0(tr_node, 2 * paths->count),
                       *tail = g_new(tr_node, paths->count);
    g_autoptr(tr_tree) known = tr_tree_new(); /* starts as a copy, so that the numbers agree */
    g_autofree tr_node *copied = tr_tree_merge(known, paths, error);
    uint32_t deepest = 0;
    memset(longer, 0xFF, 2 * paths->count * sizeof *longer);
    for (tr_node node = 0; node < paths->count; node++)
        deepest = MAX(deepest, paths->depth[node]);
    for (tr_node node = 0; copied && node < paths->count; node++) {
        tr_node up = paths->parent[node];
        tail[node] =
            up == TR_NO_NODE ? TR_NO_NODE : tr_tree_adopt(known, tail[up], paths, node, error);
        if (up != TR_NO_NODE && tail[node] == TR_NO_NODE)
            return NULL;
        if (up != TR_NO_NODE && measured[node] && paths->depth[node] == deepest)
            longer[tail[node]] = longer[tail[node]] == TR_NO_NODE ? node : SEVERAL;
    }
    return copied ? g_steal_pointer(&longer) : NULL;
}

/* The nodes that each node hangs below, once the shortened paths are joined. */
static tr_node *find_callers(const tr_tree *paths, const bool *measured, GError **error)
{
    g_autofree tr_node *longer = find_longer(paths, measured, error);
    tr_node *caller = longer ? g_new0(tr_node, paths->count) : NULL;
    for (tr_node node = 0; longer && node < paths->count; node++) {
        tr_node up = paths->parent[node];
        caller[node] = up != TR_NO_NODE && !measured[up] && longer[up] < SEVERAL ? longer[up] : up;
    }
    return caller;
}

tr_node *tr_tau_join_paths(tr_tree *tree, const tr_tree *paths, const bool *measured,
                           bool *fragments, GError **error)
{
    g_autofree tr_node *caller = find_callers(paths, measured, error),
                       *row = g_new(tr_node, paths->count);
    g_autofree bool *seen = g_new0(bool, paths->count);
    g_autoptr(GArray) chain = g_array_new(false, false, sizeof(tr_node));
    memset(row, 0xFF, paths->count * sizeof *row);
    for (tr_node start = 0; caller && start < paths->count; start++) {
        tr_node node = measured[start] ? start : TR_NO_NODE;
        for (; node != TR_NO_NODE && !seen[node]; node = caller[node]) {
            seen[node] = true;
            g_array_append_val(chain, node);
        }
        /* A chain that runs into itself, which only a damaged file has, starts a tree as well. */
        for (tr_node above = node == TR_NO_NODE ? node : row[node]; chain->len > 0;) {
            node = g_array_index(chain, tr_node, chain->len - 1);
            g_array_set_size(chain, chain->len - 1);
            *fragments |= above == TR_NO_NODE && !measured[node];
            above = row[node] = tr_tree_adopt(tree, above, paths, node, error);
            if (above == TR_NO_NODE)
                return NULL;
        }
    }
    return caller ? g_steal_pointer(&row) : NULL;
}
