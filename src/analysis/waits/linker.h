/* Tells steps what they depend on, and so decides their waits: of all the causes that are offered
 * to a step, the one entered last counts. */
#pragma once

#include "analysis/waits/graph.h"
#include "data/trace/mail.h"

typedef struct {
    tr_step_ref waiter, cause;
    tr_ticks time; /* when the cause was entered */
    tr_wait_state state;

    /* The records allow the call to end before its cause begins. Then it did not depend on it. */
    bool is_optional;
    bool is_partial; /* a collective that the waiter left before all had entered it */
    bool has_need;   /* the dependency is listed among the needs, and takes no link */
    /* For a message: the step that posted the receive. For an epoch of a window: its first step,
     * while `waiter` is its last. */
    uint32_t start;

    /* For a reduction's root: the track that arrives first, and when. For a barrier or an exchange
     * among all: TR_NO_TRACK, and when its completion begins. */
    bool has_part;
    uint32_t part_cause;
    tr_ticks part_time;
} tr_offer;

/** Whether effects precede their causes. All of it adds up over processes. */
typedef struct {
    int64_t violations, violated; /* such calls, and by how much in all */
    int64_t spent;                /* in all calls that cannot end before their causes */
    int64_t unrelated;            /* dependencies between ranks whose clocks nothing relates */
} tr_clock_check;

typedef struct {
    tr_comm_graph *graph;
    tr_mail mail;
    bool has_probes;
    tr_ticks *oldest_sends; /* while messages are matched: among those that each step receives */
    GArray *progress;       /* of tr_offer: those for late progress, which are judged last */
    tr_clock_check check;
    tr_ticks worst_violation;
} tr_linker;

void tr_linker_init(tr_linker *linker, tr_comm_graph *graph);
void tr_linker_clear(tr_linker *linker);

/** The offer takes effect once the linker's mail is settled. */
void tr_linker_offer(tr_linker *linker, const tr_offer *offer);

/** Messages are offered between these two. */
void tr_linker_begin_messages(tr_linker *linker);
void tr_linker_end_messages(tr_linker *linker);

/** Completes the waits, and merges the team's checks of the clocks. */
void tr_linker_finish(tr_linker *linker);

/** Of two causes that are entered together, whether `a` counts. It decides alike in any order. */
static inline bool tr_cause_precedes(tr_step_ref a, tr_wait_state a_state, tr_step_ref b,
                                     tr_wait_state b_state)
{
    if (a_state != b_state)
        return a_state < b_state;
    return a.track != b.track ? a.track < b.track : a.step < b.step;
}
