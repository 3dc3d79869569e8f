/* Estimates call paths from a call graph, on gprof's assumption: a function spends its time in the
 * same way whoever calls it. Calls that close a cycle are left out, and a function with too many
 * paths keeps the heaviest. Either way, its own cost is shared out in full. */
#pragma once

#include "formats/profile/graph/graph.h"

typedef struct {
    tr_function function;
    tr_node parent; /* an earlier instance, or TR_NO_NODE */
    uint32_t call;  /* the one that leads here from the parent */
    double share;   /* of the function's first metric */
} tr_instance;

/** The instances of one function are next to each other. */
typedef struct {
    tr_instance *at;
    size_t count;
} tr_unfolding;

tr_unfolding *tr_unfold(const tr_graph *graph);
void tr_unfolding_free(tr_unfolding *paths);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_unfolding, tr_unfolding_free)

/** A new array of each instance's share of its function's cost in one metric. */
double *tr_unfolding_shares(const tr_unfolding *paths, const tr_graph *graph, size_t metric);
