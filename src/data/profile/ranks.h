/* A rank's value, from the values of its threads.
 *
 * Counts add up over the threads. Times do not, since threads run side by side: a rank takes as
 * long as its longest thread, the lead, and its regions share that time.
 *
 * - A region gets the mean over the threads that work. A helper that is idle, or that only waits in
 *   a call such as poll, is not one of them.
 * - The time for which a thread has no measurement counts for what the lead did meanwhile: first
 *   for the regions that the thread does not run, then for those that it left sooner. So a serial
 *   region keeps its whole time however many threads there are.
 * - A GPU runs beside the threads, so its time comes on top of theirs. */
#pragma once

#include "data/profile/run.h"

/** Of one region, over the ranks: the slowest working thread, and the largest mean of a rank's
 *  working threads. Both are NaN unless some rank has several threads in the region. */
typedef struct {
    double slowest, mean;
} tr_thread_spread;

/** What a column has if some rank of its run has several locations. */
struct tr_by_rank {
    tr_column *column; /* the ranks' values, each at its rank's first location */
    bool *works;       /* by location; NULL for all but GPUs */
    double *on_device; /* by row: the part of the exclusive mean that GPUs have; or NULL */
    tr_thread_spread *spreads[2]; /* by row, as stored and in the other view; NULL while the
                                     threads' values are kept to make them from */
};

/** Gives the column an empty tr_by_rank, and returns the column of that. */
tr_column *tr_column_add_by_rank(tr_column *column);
void tr_by_rank_free(tr_by_rank *by_rank);

/** A new array with, for each location, the first location of its rank. */
uint32_t *tr_run_first_locations(const tr_run *run);

/** True if the ranks' values depend on the whole tree. They are then kept across a change of tree,
 *  and not worked out anew. */
bool tr_column_shares_time(const tr_column *column, const tr_run *run);

/** Fills `column->by_rank` from the column's settled samples, for tr_column_finish to fold. */
void tr_column_merge_threads(tr_column *column, const tr_run *run);

/* The same step by step, for files that are too large to keep. Where time is shared, all rows go
 * through each of the three steps in turn; otherwise only through the last. */

typedef struct tr_merger tr_merger;

/** Gives the column its tr_by_rank. The run has its tree and all its locations. */
tr_merger *tr_merger_new(tr_column *column, const tr_run *run);
void tr_merger_free(tr_merger *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_merger, tr_merger_free)

/** Step 1 adds up each thread's time, from values of the column's own kind. Of inclusive values it
 *  needs only a few rows. */
bool tr_merger_counts_row(const tr_merger *m, tr_node row);
void tr_merger_count(tr_merger *m, tr_node row, const tr_samples *values);
void tr_merger_find_leads(tr_merger *m);

/** Step 2 compares each thread with its lead. It has to be repeated until it can share out. */
void tr_merger_compare(tr_merger *m, tr_node row, const tr_samples *exclusive);
bool tr_merger_share_out(tr_merger *m);

/** Step 3 gives the ranks' values, which last until the next call. Their locations count the ranks
 *  from 0. Where time is shared, the values are exclusive. */
tr_samples tr_merger_merge(tr_merger *m, tr_node row, const tr_samples *values);

tr_thread_spread tr_merger_spread(tr_merger *m, const tr_samples *values);

/** A new array with the spread of each of the lists, which are the column's in some view. */
tr_thread_spread *tr_thread_spreads(const tr_column *column, const tr_run *run,
                                    const tr_samples *lists);

/** True if the location is a thread that works, and so counts in a spread. */
bool tr_location_works(const tr_column *column, const tr_run *run, uint32_t location);
