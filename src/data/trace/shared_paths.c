#include "data/trace/shared_paths.h"

typedef struct {
    tr_node node, parent; /* in the numbers of the process that played it */
    uint32_t region;
} path;

/* Each process's list starts at its node 0, and has parents first. So the numbers of one process
 * can overwrite those of the one before. */
static tr_node *add_paths(tr_trace *trace, const GArray *paths, GError **error)
{
    g_autofree tr_node *numbers = g_new(tr_node, paths->len + 1);
    for (size_t i = 0; i < paths->len; i++) {
        path own = g_array_index(paths, path, i);
        tr_node parent = own.parent == TR_NO_NODE ? TR_NO_NODE : numbers[own.parent];
        numbers[own.node] = tr_trace_path(trace, parent, own.region, error);
        if (numbers[own.node] == TR_NO_NODE)
            return NULL;
    }
    return g_steal_pointer(&numbers);
}

tr_node *tr_share_paths(tr_trace *trace, const tr_team *team, GError **error)
{
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(path));
    for (tr_node node = 0; node < trace->paths->count; node++)
        g_array_append_vals(
            own, &(path){node, trace->paths->parent[node], tr_trace_region_of(trace, node)}, 1);
    g_autoptr(GArray) all = g_array_copy(own);
    tr_team_gather(team, all);
    tr_tree_free(trace->paths);
    trace->paths = tr_tree_new();
    tr_index_clear(&trace->path_index);
    g_autofree tr_node *added = add_paths(trace, all, error);
    return added ? add_paths(trace, own, error) : NULL;
}
