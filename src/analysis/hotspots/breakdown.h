/* A sampled run's time by function, broken down by caller and by rank. Functions are indices among
 * the spots. */
#pragma once

#include "analysis/hotspots/hotspots.h"

/** The callee's time below this caller. Over its callers, each adds up to the spot's. */
typedef struct {
    uint32_t caller, callee;
    double own_s, total_s;
} tr_hot_call;

/** A new array of tr_hot_call. */
GArray *tr_find_hot_calls(const tr_hotspots *hotspots);

typedef struct {
    GArray *numbers; /* of the ranks, as doubles, ascending */
    /* Each row has a value for each rank, and its mean is the time that tr_hotspots has. */
    double *activity_s; /* a row for each activity */
    double *own_s;      /* a row for each of the first spots */
} tr_rank_times;

tr_rank_times tr_find_rank_times(const tr_hotspots *hotspots, size_t spots);
void tr_rank_times_clear(tr_rank_times *times);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_rank_times, tr_rank_times_clear)
