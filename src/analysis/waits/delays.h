/* The root causes of waits, after Böhme, Geimer, Wolf and Arnold (ICPP 2010). */
#pragma once

#include "analysis/waits/graph.h"

/** What one call path on one track makes others wait. */
typedef struct {
    tr_node path;
    uint32_t track;
    tr_ticks excess; /* how much longer it takes there than on the tracks that wait for it */
    tr_ticks cost,
        direct;      /* all waiting that is due to it, and the part that no other wait passes on */
    tr_node felt_in; /* the call path with most of the direct cost, or TR_NO_NODE */
    tr_ticks felt;   /* that much */
    tr_window worst; /* the gap or step in which it costs most, in recorded time */
    tr_ticks worst_cost;
    /* The first call on the way to `path` that the late call does not lie in. If main calls solve
     * and then MPI_Allreduce, that is solve for all that solve calls. */
    tr_node within;
} tr_delay;

/** A new array of all processes' tr_delay, by track. Their costs add up to the chosen ranks' waits.
 */
GArray *tr_find_delays(const tr_comm_graph *graph);

/** False for an OpenMP construct, and for an address in a file without symbols. */
bool tr_is_function_name(const char *name);
