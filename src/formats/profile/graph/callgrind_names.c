#include "formats/profile/graph/callgrind_names.h"

/* Until it is resolved, a function's place is "OBJECT\nFILE". */
tr_function tr_callgrind_function(tr_graph *graph, tr_str name, const char *object,
                                  const char *file, GError **error)
{
    g_autofree char *place = g_strconcat(object, "\n", file, NULL);
    size_t known = graph->functions->count;
    tr_function function = tr_graph_function(graph, name, tr_str_of(place), error);
    if (function != TR_NO_FUNCTION && function >= known)
        tr_tree_set_origin(graph->functions, function,
                           (tr_origin){*object ? object : NULL, *file ? file : NULL});
    return function;
}

static const char *last_name(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path ? path : "";
}

typedef enum { BY_OBJECT, BY_FILE, BY_BOTH, BY_PATH, BY_PATHS, LABELS } label_kind;

static char *label_of(tr_origin origin, label_kind kind)
{
    const char *object =
        kind == BY_PATHS && origin.module ? origin.module : last_name(origin.module);
    const char *file = kind >= BY_PATH && origin.file ? origin.file : last_name(origin.file);
    if (kind == BY_OBJECT || kind == BY_FILE || kind == BY_PATH)
        return g_strdup(kind == BY_OBJECT ? object : file);
    return g_strconcat(object, *object && *file ? ", " : "", file, NULL);
}

static tr_function namesake(const GArray *namesakes, size_t index)
{
    return g_array_index(namesakes, tr_function, index);
}

static label_kind shortest_label(const tr_tree *functions, const GArray *namesakes)
{
    label_kind kind = BY_OBJECT;
    for (; namesakes->len > 1 && kind < BY_PATHS; kind++) {
        g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (size_t i = 0; i < namesakes->len; i++)
            g_hash_table_add(labels,
                             label_of(tr_tree_origin(functions, namesake(namesakes, i)), kind));
        if (g_hash_table_size(labels) == namesakes->len)
            break;
    }
    return kind;
}

/* cachegrind, which records no calls, lists a function once more for each header that was inlined.
 */
static bool is_inlined_part(const tr_graph *graph, tr_function function)
{
    const char *file = tr_tree_origin(graph->functions, function).file;
    const char *ending = strrchr(last_name(file), '.');
    return graph->calls->len == 0 && file &&
           (!ending || g_ascii_tolower(ending[1]) == 'h' || strcmp(ending, ".tcc") == 0);
}

/* Some writers name no file for a callee, which then seems to be in its caller's. Such a function
 * has no costs of its own; it stands for the one of its name that has, if there is only one. */
static bool add_namesakes(tr_graph *resolved, const tr_graph *graph, const GArray *namesakes,
                          GHashTable *has_costs, tr_function *targets, GError **error)
{
    const tr_tree *functions = graph->functions;
    g_autoptr(GArray) real = g_array_new(false, false, sizeof(tr_function));
    for (size_t i = 0; i < namesakes->len; i++)
        if (g_hash_table_contains(has_costs, GUINT_TO_POINTER(namesake(namesakes, i) + 1)) &&
            !is_inlined_part(graph, namesake(namesakes, i)))
            g_array_append_vals(real, &(tr_function){namesake(namesakes, i)}, 1);
    if (real->len == 0 && is_inlined_part(graph, namesake(namesakes, 0)))
        g_array_append_vals(real, namesakes->data, 1);
    label_kind kind = shortest_label(functions, real->len == 1 ? real : namesakes);
    for (size_t i = 0; i < namesakes->len; i++) {
        tr_function f = namesake(namesakes, i);
        tr_origin origin = tr_tree_origin(functions, real->len == 1 ? namesake(real, 0) : f);
        g_autofree char *label = label_of(origin, kind);
        targets[f] = tr_graph_function(resolved, tr_str_of(functions->name[functions->parent[f]]),
                                       tr_str_of(label), error);
        if (targets[f] == TR_NO_FUNCTION)
            return false;
        tr_tree_set_origin(resolved->functions, targets[f], origin);
        for (size_t m = 0; m < graph->metrics->len; m++) {
            tr_graph_costs(resolved, targets[f])[m].own += tr_graph_costs(graph, f)[m].own;
            tr_graph_costs(resolved, targets[f])[m].inclusive +=
                tr_graph_costs(graph, f)[m].inclusive;
        }
    }
    return true;
}

static bool add_functions(tr_graph *resolved, const tr_graph *graph, GHashTable *has_costs,
                          tr_function *targets, GError **error)
{
    const tr_tree *functions = graph->functions;
    g_autofree tr_node *next =
        g_new0(tr_node, functions->count + 1); /* from a name along its functions */
    for (tr_node f = (tr_node)functions->count; f-- > 0;) {
        if (tr_graph_is_function(graph, f)) {
            next[f] = next[functions->parent[f]];
            next[functions->parent[f]] = f;
        }
    }
    g_autoptr(GArray) namesakes = g_array_new(false, false, sizeof(tr_function));
    for (tr_node name = 0; name < functions->count; name++) {
        if (tr_graph_is_function(graph, name))
            continue;
        g_array_set_size(namesakes, 0);
        for (tr_function f = next[name]; f; f = next[f])
            g_array_append_val(namesakes, f);
        if (!add_namesakes(resolved, graph, namesakes, has_costs, targets, error))
            return false;
    }
    return true;
}

tr_graph *tr_callgrind_resolve(const tr_graph *graph, GHashTable *has_costs, GError **error)
{
    size_t metrics = graph->metrics->len;
    g_autoptr(tr_graph) resolved = tr_graph_new();
    g_array_append_vals(resolved->metrics, graph->metrics->data, graph->metrics->len);
    resolved->last_counts_calls = graph->last_counts_calls;
    g_autofree tr_function *targets = g_new0(tr_function, graph->functions->count + 1);
    if (!add_functions(resolved, graph, has_costs, targets, error))
        return NULL;
    for (size_t c = 0; c < graph->calls->len; c++) {
        tr_call call = g_array_index(graph->calls, tr_call, c);
        double *costs =
            tr_graph_call(resolved, (tr_call){targets[call.caller], targets[call.callee]}, error);
        if (!costs)
            return NULL;
        for (size_t m = 0; m < metrics; m++)
            costs[m] += g_array_index(graph->call_costs, double, c *metrics + m);
    }
    return g_steal_pointer(&resolved);
}
