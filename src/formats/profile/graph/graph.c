#include "formats/profile/graph/graph.h"

#include "base/bounds.h"
#include "formats/headings.h"
#include "formats/profile/graph/unfold.h"

tr_graph *tr_graph_new(void)
{
    tr_graph *graph = g_new0(tr_graph, 1);
    graph->metrics = g_array_new(false, false, sizeof(tr_metric));
    graph->functions = tr_tree_new();
    graph->costs = g_array_new(false, true, sizeof(tr_cost));
    graph->calls = g_array_new(false, false, sizeof(tr_call));
    graph->call_costs = g_array_new(false, true, sizeof(double));
    graph->call_index = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return graph;
}

void tr_graph_free(tr_graph *graph)
{
    g_array_unref(graph->metrics);
    tr_tree_free(graph->functions);
    g_array_unref(graph->costs);
    g_array_unref(graph->calls);
    g_array_unref(graph->call_costs);
    g_hash_table_unref(graph->call_index);
    g_free(graph);
}

static bool make_room(const tr_graph *graph, GArray *values, size_t count, GError **error)
{
    if (count * graph->metrics->len > TR_MAX_TABLE_CELLS)
        return tr_fail(error, TR_ERROR_INPUT, "more costs than the limit of %d",
                       TR_MAX_TABLE_CELLS);
    g_array_set_size(values, (guint)count * graph->metrics->len);
    return true;
}

tr_function tr_graph_function(tr_graph *graph, tr_str name, tr_str place, GError **error)
{
    tr_node named = tr_tree_child(graph->functions, TR_NO_NODE, name, error);
    tr_function function =
        named == TR_NO_NODE ? named : tr_tree_child(graph->functions, named, place, error);
    return function != TR_NO_NODE && make_room(graph, graph->costs, graph->functions->count, error)
               ? function
               : TR_NO_FUNCTION;
}

double *tr_graph_call(tr_graph *graph, tr_call call, GError **error)
{
    gint64 key = (gint64)call.caller * TR_MAX_NODES + call.callee;
    size_t place = GPOINTER_TO_UINT(g_hash_table_lookup(graph->call_index, &key));
    if (place == 0) {
        place = graph->calls->len + 1;
        if (!make_room(graph, graph->call_costs, place, error))
            return NULL;
        g_array_append_val(graph->calls, call);
        g_hash_table_insert(graph->call_index, g_memdup2(&key, sizeof key),
                            GUINT_TO_POINTER(place));
    }
    return &g_array_index(graph->call_costs, double, (place - 1) * graph->metrics->len);
}

/* Functions that share a name are told apart by their places. */
static GPtrArray *name_functions(const tr_graph *graph)
{
    const tr_tree *all = graph->functions;
    g_autofree uint32_t *namesakes = g_new0(uint32_t, all->count + 1);
    for (tr_node node = 0; node < all->count; node++)
        if (tr_graph_is_function(graph, node))
            namesakes[all->parent[node]]++;
    GPtrArray *names = g_ptr_array_new_full((guint)all->count, g_free);
    for (tr_node node = 0; node < all->count; node++) {
        tr_node up = all->parent[node];
        g_ptr_array_add(names, up == TR_NO_NODE ? NULL
                               : namesakes[up] > 1 && *all->name[node]
                                   ? g_strdup_printf("%s (%s)", all->name[up], all->name[node])
                                   : g_strdup(all->name[up]));
    }
    return names;
}

static tr_node add_row(const tr_graph *graph, tr_run *run, tr_node parent, tr_function function,
                       const GPtrArray *names, GError **error)
{
    tr_node row = tr_tree_child(run->tree, parent, tr_str_of(names->pdata[function]), error);
    tr_origin origin = tr_tree_origin(graph->functions, function);
    if (row != TR_NO_NODE && (origin.module || origin.file))
        tr_tree_set_origin(run->tree, row, origin);
    return row;
}

static bool fill_totals(const tr_graph *graph, tr_run *run, const GPtrArray *names, GError **error)
{
    size_t metrics = graph->metrics->len;
    g_autofree tr_views *views = g_new0(tr_views, metrics);
    for (size_t m = 0; m < metrics; m++) {
        const tr_metric *metric = &g_array_index(graph->metrics, tr_metric, m);
        tr_metric inclusive = tr_metric_other_view(metric);
        views[m].exclusive = tr_run_add_column(run, metric);
        if (m + 1 < metrics || !graph->last_counts_calls) {
            views[m].inclusive = tr_run_add_column(run, &inclusive);
            views[m].inclusive->kept = true; /* a flat list has no tree to derive it from */
        }
    }
    run->overlaps = true;
    for (tr_function f = 0; f < graph->functions->count; f++) {
        if (!tr_graph_is_function(graph, f))
            continue;
        tr_node row = add_row(graph, run, TR_NO_NODE, f, names, error);
        if (row == TR_NO_NODE)
            return false;
        for (size_t m = 0; m < metrics; m++) {
            tr_column_add(views[m].exclusive, row, TR_WHOLE_RUN, tr_graph_costs(graph, f)[m].own);
            if (views[m].inclusive)
                tr_column_add(views[m].inclusive, row, TR_WHOLE_RUN,
                              tr_graph_costs(graph, f)[m].inclusive);
        }
    }
    return true;
}

static bool fill_tree(const tr_graph *graph, tr_run *run, const GPtrArray *names, GError **error)
{
    g_autoptr(tr_unfolding) paths = tr_unfold(graph);
    g_autofree tr_node *rows = g_new(tr_node, paths->count + 1);
    for (size_t i = 0; i < paths->count; i++) {
        const tr_instance *path = &paths->at[i];
        rows[i] = add_row(graph, run, path->parent == TR_NO_NODE ? TR_NO_NODE : rows[path->parent],
                          path->function, names, error);
        if (rows[i] == TR_NO_NODE)
            return false;
    }
    for (size_t m = 0; m < graph->metrics->len; m++) {
        tr_column *column = tr_run_add_column(run, &g_array_index(graph->metrics, tr_metric, m));
        g_autofree double *shares = tr_unfolding_shares(paths, graph, m);
        for (size_t i = 0; i < paths->count; i++)
            tr_column_add(column, rows[i], TR_WHOLE_RUN,
                          shares[i] * tr_graph_costs(graph, paths->at[i].function)[m].own);
    }
    tr_note(run->notes, "a call graph has no call paths, so this tree is an estimate; `treering "
                        "flat` gives exact totals");
    return true;
}

bool tr_graph_fill_run(const tr_graph *graph, tr_run *run, const tr_read_opts *opts, GError **error)
{
    g_autoptr(GPtrArray) names = name_functions(graph);
    bool ok = opts->function_totals ? fill_totals(graph, run, names, error)
                                    : fill_tree(graph, run, names, error);
    if (!ok)
        g_prefix_error(error, "%s: ", run->path);
    return ok;
}
