/* Which call depends on which: every message and collective of a trace, matched.
 *
 * A step is an MPI call that communicates; in a message-driven trace, a send, or the idleness
 * before a message is taken up. A step may need others to have been entered. Those lie in slots,
 * and the slots of one message or collective are neighbours. A need names one slot, and means that
 * slot and those before it in its group. So a collective of n ranks costs n needs and not n
 * squared. */
#pragma once

#include "analysis/trace/sums.h"
#include "analysis/trace/survey.h"

#define TR_NO_STEP UINT32_MAX

typedef enum {
    TR_LATE_SENDER,
    TR_LATE_RECEIVER,
    TR_WAIT_AT_BARRIER,
    TR_WAIT_AT_NXN,
    TR_LATE_BROADCAST,
    TR_EARLY_REDUCE,
    TR_LATE_CONTRIBUTION,
    TR_EARLY_SCAN,
    TR_BARRIER_COMPLETION,
    TR_NXN_COMPLETION,
    TR_NO_WAIT, /* the step only tests whether the message is there */
} tr_wait_state;

/** Steps lie track by track, and in the order of time. */
typedef struct {
    tr_ticks enter, leave; /* not cut to the window */
    tr_ticks useful;       /* on its track before it, within the window */
    tr_node path;
    uint32_t track;
} tr_comm_step;

typedef struct {
    uint32_t step;
    uint32_t first;  /* slot of its group */
    uint32_t latest; /* of the steps from there to here, the one entered last */
} tr_slot;

typedef struct {
    uint32_t step, slot;
    tr_wait_state state;
} tr_need;

typedef struct {
    uint32_t first_step, end_step;
    tr_ticks useful, unrecorded; /* within the window */
    tr_ticks last_useful;        /* where its last useful time in the window ends */
} tr_lane;

typedef struct {
    tr_excerpt excerpt;
    const tr_survey *survey;
    GArray *steps, *slots;
    GArray *needs;  /* in the order of their steps */
    tr_lane *lanes; /* for each track */
    char *doubt;    /* why waits cannot be told, or NULL if they can */
    /* By call path and region: the chosen ranks' time within the window in barriers of threads, and
     * in MPI calls that are no steps. */
    tr_sums unanalysed;
} tr_comm_graph;

/** Reads all ranks, whichever the excerpt chooses, and notes what could not be matched or analysed.
 * It takes about 80 bytes for each call that communicates. */
tr_comm_graph *tr_comm_graph_new(const tr_excerpt *excerpt, const tr_survey *survey,
                                 GError **error);
void tr_comm_graph_free(tr_comm_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_comm_graph, tr_comm_graph_free)

/** Fails with the graph's doubt, if it has one. */
bool tr_graph_require_waits(const tr_comm_graph *graph, GError **error);

static inline const tr_comm_step *tr_graph_step(const tr_comm_graph *graph, size_t step)
{
    return &g_array_index(graph->steps, tr_comm_step, step);
}

static inline const tr_slot *tr_graph_slot(const tr_comm_graph *graph, size_t slot)
{
    return &g_array_index(graph->slots, tr_slot, slot);
}

static inline const tr_need *tr_graph_need(const tr_comm_graph *graph, size_t need)
{
    return &g_array_index(graph->needs, tr_need, need);
}

static inline uint32_t tr_graph_rank(const tr_comm_graph *graph, size_t step)
{
    return tr_trace_track(graph->excerpt.trace, tr_graph_step(graph, step)->track)->rank;
}

/** A step's wait: from its enter until the last step that it needs is entered, or it is left. */
typedef struct {
    uint32_t step, cause;
    const tr_need *need; /* that decides; NULL if the step does not wait */
    tr_ticks until;
} tr_wait;

/** The wait of the step whose needs start at `*next`, which moves past them. */
tr_wait tr_graph_next_wait(const tr_comm_graph *graph, size_t *next);

/** Whether a stretch counts as useful: outside MPI or, in a trace without MPI, in a region of work.
 */
static inline bool tr_is_useful(const tr_survey *survey, const tr_stretch *stretch)
{
    return survey->has_mpi && !survey->whole.trace->is_message_driven
               ? !stretch->is_in_mpi && stretch->activity != TR_ACTIVITY_UNRECORDED
               : stretch->activity == TR_ACTIVITY_WORK;
}
