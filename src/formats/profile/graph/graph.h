/* A call graph: functions with exact totals, and calls between them, but no call paths. */
#pragma once

#include "formats/source.h"

typedef uint32_t tr_function;
#define TR_NO_FUNCTION TR_NO_NODE

/** For each metric, a function has its own cost and its cost with all that it calls. */
typedef struct {
    double own, inclusive;
} tr_cost;

typedef struct {
    tr_function caller, callee;
} tr_call;

typedef struct {
    GArray *metrics;    /* of tr_metric, exclusive; all are added before the first function */
    tr_tree *functions; /* roots are names; their children are the functions, named by place */
    GArray *costs;      /* of tr_cost, by function and metric */
    GArray *calls;      /* of tr_call, each pair once */
    GArray *call_costs; /* of double, by call and metric: the callee's inclusive cost for it */
    GHashTable *call_index;
    bool last_counts_calls; /* the last metric does, and so has no inclusive cost */
} tr_graph;

tr_graph *tr_graph_new(void);
void tr_graph_free(tr_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_graph, tr_graph_free)

/** The function with this name at this place, such as a file or a library; added if it is new.
 *  Gives TR_NO_FUNCTION past the limits. */
tr_function tr_graph_function(tr_graph *graph, tr_str name, tr_str place, GError **error);

/** A function's costs, one for each metric and zero at first. Valid until a function is added. */
static inline tr_cost *tr_graph_costs(const tr_graph *graph, tr_function function)
{
    return &g_array_index(graph->costs, tr_cost, (size_t)function * graph->metrics->len);
}

/** The same for the calls from one function to another. NULL past the limits. */
double *tr_graph_call(tr_graph *graph, tr_call call, GError **error);

static inline bool tr_graph_is_function(const tr_graph *graph, tr_node node)
{
    return graph->functions->parent[node] != TR_NO_NODE;
}

/** Fills the run with the functions' totals, if the options ask for those, or else with a tree. */
bool tr_graph_fill_run(const tr_graph *graph, tr_run *run, const tr_read_opts *opts,
                       GError **error);
