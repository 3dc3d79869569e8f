/* Which call depends on which: every message and collective of a trace, matched.
 *
 * A step is an MPI call that communicates. In a message-driven trace it is a send, or the idle time
 * before a message is handled. A step may depend on other steps: it cannot end before they have
 * been entered.
 *
 * The steps that others depend on are listed in slots, and the slots of one message or collective
 * form a group of neighbours. A dependency names one slot, and stands for all slots of the group up
 * to that one. So a collective of n ranks takes n dependencies, not n squared. */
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

/** Steps are sorted by track, and then by time. */
typedef struct {
    tr_ticks enter, leave; /* not cut to the window */
    tr_ticks useful;       /* its track's useful time before it, within the window */
    tr_node path;
    uint32_t track;
} tr_comm_step;

typedef struct {
    uint32_t step;
    uint32_t first;  /* the first slot of its group */
    uint32_t latest; /* of the group's steps up to this slot, the one entered last */
} tr_slot;

typedef struct {
    uint32_t step, slot;
    tr_wait_state state;
} tr_dependency;

/** A track's range of steps, and its times. */
typedef struct {
    uint32_t first_step, end_step;
    tr_ticks useful, unrecorded; /* within the window */
    tr_ticks last_useful;        /* where its last useful time in the window ends */
} tr_track_steps;

typedef struct {
    tr_excerpt excerpt;
    const tr_survey *survey;
    GArray *steps, *slots;
    GArray *dependencies;        /* in the order of their steps */
    tr_track_steps *track_steps; /* for each track */
    char *why_no_waits;          /* why wait states cannot be found, or NULL if they can */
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

/** Fails, with the reason, if wait states cannot be found. */
bool tr_graph_require_waits(const tr_comm_graph *graph, GError **error);

static inline const tr_comm_step *tr_graph_step(const tr_comm_graph *graph, size_t step)
{
    return &g_array_index(graph->steps, tr_comm_step, step);
}

static inline const tr_slot *tr_graph_slot(const tr_comm_graph *graph, size_t slot)
{
    return &g_array_index(graph->slots, tr_slot, slot);
}

static inline const tr_dependency *tr_graph_dependency(const tr_comm_graph *graph,
                                                       size_t dependency)
{
    return &g_array_index(graph->dependencies, tr_dependency, dependency);
}

static inline uint32_t tr_graph_rank(const tr_comm_graph *graph, size_t step)
{
    return tr_trace_track(graph->excerpt.trace, tr_graph_step(graph, step)->track)->rank;
}

/** A step waits from its enter until the last step that it depends on is entered, or it is left. */
typedef struct {
    uint32_t step, cause;
    const tr_dependency *dependency; /* the deciding one; NULL if the step does not wait */
    tr_ticks until;
} tr_wait;

/** The wait of the step whose dependencies start at `*next`. Moves `*next` past them. */
tr_wait tr_graph_next_wait(const tr_comm_graph *graph, size_t *next);

/** Whether a stretch counts as useful: outside MPI or, in a trace without MPI, in a region of work.
 */
static inline bool tr_is_useful(const tr_survey *survey, const tr_stretch *stretch)
{
    return survey->has_mpi && !survey->whole.trace->is_message_driven
               ? !stretch->is_in_mpi && stretch->activity != TR_ACTIVITY_UNRECORDED
               : stretch->activity == TR_ACTIVITY_WORK;
}
