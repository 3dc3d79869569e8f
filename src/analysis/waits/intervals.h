/* For each wait: since when the waiting track and the late one have run apart. */
#pragma once

#include "analysis/waits/graph.h"

/** Each has an entry for each step. */
typedef struct {
    tr_ticks *since;   /* if it waits: when its track and that of its cause last met */
    uint32_t *waiters; /* how many steps wait for it */
} tr_intervals;

tr_intervals tr_find_intervals(const tr_comm_graph *graph);
void tr_intervals_clear(tr_intervals *intervals);
