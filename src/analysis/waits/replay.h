/* Runs a graph again, with other lengths for its gaps.
 *
 * A step starts when the gap before it is over. It waits until all that it depends on have started,
 * and then lasts as long as it did after its wait in the trace. Each process runs its own tracks as
 * far as it can, and then all exchange the times at which their steps have started. */
#pragma once

#include "analysis/waits/graph.h"

typedef enum {
    TR_REPLAY_AS_RECORDED,
    TR_REPLAY_AND_KEEP, /* the same, and the graph's steps take the new times and waits */
    /* MPI takes no time, and buffers every send. Threads keep their times, useful or none. */
    TR_REPLAY_IDEAL,
} tr_replay_mode;

typedef struct tr_replay tr_replay;

tr_replay *tr_replay_new(const tr_comm_graph *graph);
void tr_replay_free(tr_replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_replay, tr_replay_free)

/** `gaps` has the length of the gap before each step, or is NULL to keep them. Returns the time
 * from the span's start until the chosen ranks have done their last work. In an ideal replay, it is
 *  until their first threads end. */
tr_ticks tr_replay_run(tr_replay *replay, const tr_ticks *gaps, tr_replay_mode mode);
