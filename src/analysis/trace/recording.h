/* The first half of making a graph: the steps of every track, and the ends of their messages and
 * collectives, not yet matched. */
#pragma once

#include "analysis/trace/graph.h"

/** Receives are in the order of their posting, by which MPI matches them. */
typedef struct {
    uint32_t channel; /* TR_NOT_INDEXED if it was cancelled, or is a receive that never completed */
    uint32_t start;   /* the step that sends, or posts */
    uint32_t finish;  /* the step that completes it, or TR_NO_STEP */
} tr_message_end;

typedef struct {
    uint32_t operation; /* the same for all members */
    uint32_t step, place, members, root;
    uint8_t pattern;
    bool has_data;
} tr_participant;

enum {
    TR_STEP_TESTS = 1,          /* it never blocks */
    TR_STEP_COMPLETES = 2,      /* it completes a request */
    TR_STEP_COMPLETES_MORE = 4, /* it completes several */
};

typedef struct {
    GArray *sends, *receives; /* of tr_message_end */
    GArray *members;
    GByteArray *traits;   /* of each step */
    bool *loses_receives; /* of each rank: it has some whose sender is not recorded */
    uint32_t channels, operations;
    size_t outside_calls; /* records in no MPI call */
} tr_recording;

/** Gives `graph` its steps and its tracks' times. `recording` has to be cleared either way. */
bool tr_record_steps(tr_recording *recording, tr_comm_graph *graph, GError **error);
void tr_recording_clear(tr_recording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_recording, tr_recording_clear)
