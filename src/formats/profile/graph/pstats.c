/* Python's pstats: a marshalled dict from (file, line, function) to (primitive calls, total calls,
 * own time, cumulative time, callers). The callers are such a dict, with the counts swapped. */
#include "base/number.h"
#include "formats/headings.h"
#include "formats/profile/graph/graph.h"
#include "formats/profile/graph/marshal.h"
#include "formats/reader.h"

enum { TIME, CALLS };

/* True if `tuple` starts with items of the types in `shape`: n for a number, s, or d. */
static bool unpack(const tr_py *tuple, const char *shape, const tr_py **items)
{
    tuple = tr_py_follow(tuple);
    if (tuple->type != TR_PY_TUPLE || tuple->count < strlen(shape))
        return false;
    for (const tr_py *item = tuple + 1; *shape; shape++, item = tr_py_next(item))
        if ((*items++ = tr_py_follow(item))->type != (*shape == 'n'   ? TR_PY_NUMBER
                                                      : *shape == 's' ? TR_PY_STRING
                                                                      : TR_PY_DICT))
            return false;
    return true;
}

static tr_function find_function(tr_graph *graph, const tr_py *key, GError **error)
{
    const tr_py *parts[3];
    if (!unpack(key, "sns", parts)) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "a key is not (file, line, function)");
        return TR_NO_FUNCTION;
    }
    g_autofree char *file = tr_str_dup(parts[0]->string);
    bool is_built_in = strcmp(file, "~") == 0;
    g_autofree char *place = g_strconcat(file, ":", tr_number_exact(parts[1]->number).text, NULL);
    tr_function function =
        tr_graph_function(graph, parts[2]->string, tr_str_of(is_built_in ? "" : place), error);
    if (function != TR_NO_FUNCTION && !is_built_in)
        tr_tree_set_origin(graph->functions, function, (tr_origin){.file = file});
    return function;
}

static bool add_callers(tr_graph *graph, tr_function callee, const tr_py *callers, GError **error)
{
    for (const tr_py *key = callers + 1; key < tr_py_next(callers);
         key = tr_py_next(tr_py_next(key))) {
        const tr_py *value = tr_py_follow(tr_py_next(key)), *parts[4];
        tr_function caller = find_function(graph, key, error);
        double *costs = caller == TR_NO_FUNCTION
                            ? NULL
                            : tr_graph_call(graph, (tr_call){caller, callee}, error);
        if (!costs)
            return false;
        if (value->type == TR_PY_NUMBER) { /* the pure-Python profiler only counts */
            costs[TIME] = costs[CALLS] = value->number;
        } else if (unpack(value, "nnnn", parts)) {
            costs[TIME] = parts[3]->number;
            costs[CALLS] = parts[0]->number;
        } else {
            return tr_fail(error, TR_ERROR_INPUT, "a caller has neither a count nor four numbers");
        }
    }
    return true;
}

static bool add_functions(tr_graph *graph, const GArray *objects, GError **error)
{
    const tr_py *all = (const tr_py *)(void *)objects->data;
    size_t callers = 0; /* references could repeat one dict of them for every function */
    for (const tr_py *key = all + 1; key < tr_py_next(all); key = tr_py_next(tr_py_next(key))) {
        const tr_py *parts[5];
        tr_function function = find_function(graph, key, error);
        if (function == TR_NO_FUNCTION)
            return false;
        if (!unpack(tr_py_next(key), "nnnnd", parts) || (callers += parts[4]->count) > objects->len)
            return tr_fail(error, TR_ERROR_INPUT,
                           "a function does not have four numbers and callers of its own");
        tr_graph_costs(graph, function)[TIME] = (tr_cost){parts[2]->number, parts[3]->number};
        tr_graph_costs(graph, function)[CALLS].own = parts[1]->number;
        if (!add_callers(graph, function, parts[4], error))
            return false;
    }
    return true;
}

static bool read_pstats(tr_source *source, GError **error)
{
    tr_str file;
    if (!tr_stream_rest(source->in, &file, error))
        return false;
    g_autoptr(tr_graph) graph = tr_graph_new();
    tr_metric metrics[] = {
        [TIME] = tr_metric_named("time", NULL, "s"), [CALLS] = tr_metric_of_calls("ncalls")};
    metrics[TIME].priority = 10;
    g_array_append_vals(graph->metrics, metrics, G_N_ELEMENTS(metrics));
    graph->last_counts_calls = true;
    g_autoptr(GArray) objects = tr_unmarshal(file, error);
    if (!objects || !add_functions(graph, objects, error))
        return tr_stream_blame(source->in, error);
    return tr_graph_fill_run(graph, tr_source_add_run(source, NULL), source->opts, error);
}

/* A dict whose first key is a tuple of three. */
static bool sniff_pstats(const char *path G_GNUC_UNUSED, tr_str head)
{
    return head.size > 6 && (head.at[0] & 0x7F) == '{' && head.at[2] == 3 &&
           ((head.at[1] & 0x7F) == ')' || (head.at[1] & 0x7F) == '(');
}

const tr_reader tr_reader_pstats = {.name = "pstats", .sniff = sniff_pstats, .read = read_pstats};
