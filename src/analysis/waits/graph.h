/* Which call depends on which: the messages, collectives and locks of a trace, matched.
 *
 * Each track is a sequence of steps, with gaps between them. A step is a call that may wait for
 * another track, or be waited for: it cannot end before the steps that it depends on have been
 * entered. A gap keeps only its pieces, which are its time by call path.
 *
 * Each process of a team holds the tracks of its own ranks, and learns of others by mail. All
 * processes have to call the functions of this folder together. */
#pragma once

#include "analysis/trace/survey.h"

#define TR_NO_STEP UINT32_MAX
#define TR_NO_TRACK UINT32_MAX

typedef enum {
    TR_NO_WAIT,
    TR_LATE_SENDER,
    TR_LATE_RECEIVER,
    TR_LATE_PROGRESS,
    TR_WAIT_AT_BARRIER,
    TR_WAIT_AT_NXN,
    TR_LATE_BROADCAST,
    TR_EARLY_REDUCE,
    TR_LATE_CONTRIBUTION,
    TR_EARLY_SCAN,
    TR_BARRIER_COMPLETION,
    TR_NXN_COMPLETION,
    TR_WAIT_AT_CREATE,
    TR_WAIT_AT_FENCE,
    TR_WAIT_AT_FREE,
    TR_WAIT_AT_FINALIZE,
    TR_LATE_POST,
    TR_EARLY_WAIT,
    TR_LOCK_CONTENTION,
    TR_WAIT_AT_THREAD_BARRIER, /* this and the following are among the threads of one rank */
    TR_WAIT_FOR_LOCK,
    TR_IDLE_THREAD,
} tr_wait_state;

const char *tr_wait_state_name(tr_wait_state state);

static inline bool tr_is_among_threads(tr_wait_state state)
{
    return state >= TR_WAIT_AT_THREAD_BARRIER;
}

/** `step` is an index among the steps of the process that holds `track`. */
typedef struct {
    uint32_t track, step;
} tr_step_ref;

/** A step's group says whom it brings to the same point: one of these, or a communicator. */
#define TR_GROUP_NONE UINT32_MAX
#define TR_GROUP_ALL (UINT32_MAX - 1)
#define TR_GROUP_THREADS (UINT32_MAX - 2)

enum {
    TR_STEP_TESTS = 1,          /* it never blocks */
    TR_STEP_COMPLETES = 2,      /* it completes a request */
    TR_STEP_COMPLETES_MORE = 4, /* it completes several */
    TR_STEP_PROBES = 8,         /* it waits for a message that a later step receives */
    TR_STEP_ONE_SIDED = 16,     /* it opens, uses or closes an epoch of a window */
    TR_STEP_PARKED = 32,        /* a worker between two parallel regions */
    TR_STEP_USEFUL = 64,        /* for the efficiencies, it is computation */
    TR_STEP_WRONG_ORDER = 128,  /* an older message lay unreceived while it waited */
    TR_STEP_MUST_DEPEND = 256,  /* it cannot have ended before its cause began */
    TR_STEP_UNBORN = 512,       /* a worker before its first parallel region, which is no loss */
    TR_STEP_BARRIER = 1024,     /* of MPI or of threads */
    TR_STEP_IN_TEAM = 2048,     /* the gap before it is in a parallel region, or on a worker */
    TR_STEP_LOCKED = 4096,      /* in the gap before it, the thread holds a lock */
};

/** Once the graph is complete, all times are cut to the excerpt's span. */
typedef struct {
    tr_ticks enter, until, leave; /* it waits from `enter` to `until` */
    tr_step_ref cause;            /* whose enter ends the wait, if there is one */
    tr_node path;
    uint32_t track;
    uint32_t end_piece; /* one past the pieces of the gap before it */
    uint32_t group;
    uint32_t dependencies; /* its links and needs */
    uint16_t traits;
    uint8_t state; /* a tr_wait_state */
} tr_comm_step;

typedef enum {
    TR_PIECE_WORK,
    TR_PIECE_IDLE, /* in a call of MPI or a barrier that is no step */
    TR_PIECE_OUTSIDE,
    TR_PIECE_UNRECORDED,
    TR_PIECE_FLUSH,
    TR_PIECE_UNBORN, /* before the track's first event */
} tr_piece_kind;

typedef struct {
    tr_ticks ticks;
    tr_node path;
    uint8_t kind; /* a tr_piece_kind */
    bool is_useful;
} tr_piece;

/** One of this process's steps depends on one other. */
typedef struct {
    tr_step_ref source;
    uint32_t step;
    uint8_t state;
} tr_link;

/** The steps of a collective are listed in neighbouring slots, on the process that matched it. A
 *  need names one slot, and stands for all up to that one. So n members take n needs, not n². */
typedef struct {
    tr_step_ref source;
    uint32_t first; /* the collective's first slot */
} tr_slot;

typedef struct {
    tr_step_ref waiter;
    uint32_t slot;
    uint8_t state;
} tr_need;

/** A part of a step that is a state of its own: the wait for the first contribution to a reduction,
 *  a wait that late progress prolongs, or the completion of a collective. */
typedef struct {
    uint32_t step;
    uint32_t cause; /* a track; TR_NO_TRACK for a completion */
    tr_ticks ticks;
    uint8_t state, next_state; /* of a wait: its own, and that of the step's remaining wait */
} tr_step_part;

/** The last step of a track only marks its end. Other processes' tracks have no steps. */
typedef struct {
    uint32_t first_step, end_step;
    uint32_t after_work;    /* the step that follows its last useful piece, or TR_NO_STEP */
    tr_ticks after_work_by; /* how much later that is entered, apart from flushes */
} tr_track_steps;

typedef struct {
    tr_excerpt excerpt;
    const tr_survey *survey;
    GArray *steps; /* by track, and then by time */
    GArray *pieces, *links, *slots;
    GArray *needs; /* in the order of their slots */
    GArray *step_parts;
    tr_track_steps *track_steps;                 /* for each track */
    tr_node outside, unrecorded, unborn, parked; /* the call paths of time in no region */
    char *why_no_waits; /* why wait states cannot be found, or NULL if they can */

    /* If the tracer flushed its buffer, the steps have the times of a replay without the flushes.
     * Then this has the recorded times of each step, and is otherwise NULL. */
    tr_window *recorded;
    tr_ticks length; /* of the span, less what the flushes added to it */
} tr_comm_graph;

/** Reads all ranks, whichever the excerpt chooses, and notes what could not be matched or analysed.
 *  In a team, it renumbers the trace's call paths. */
tr_comm_graph *tr_comm_graph_new(const tr_excerpt *excerpt, const tr_survey *survey,
                                 GError **error);
void tr_comm_graph_free(tr_comm_graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_comm_graph, tr_comm_graph_free)

/** Fails, with the reason, if wait states cannot be found. */
bool tr_graph_require_waits(const tr_comm_graph *graph, GError **error);

/** When the last work of the chosen ranks ends, and on which track; TR_NO_TRACK if they have none.
 */
tr_ticks tr_graph_work_end(const tr_comm_graph *graph, uint32_t *track);

/** Of the tracks that the processes name, the one with the largest `key`, and of those the first.
 *  A process without a candidate names TR_NO_TRACK, which is also the result if none has one. */
uint32_t tr_graph_elect(const tr_comm_graph *graph, uint32_t track, tr_ticks key);

static inline tr_comm_step *tr_graph_step(const tr_comm_graph *graph, size_t step)
{
    return &g_array_index(graph->steps, tr_comm_step, step);
}

static inline tr_piece *tr_graph_piece(const tr_comm_graph *graph, size_t piece)
{
    return &g_array_index(graph->pieces, tr_piece, piece);
}

/** The first piece of the gap before a step. */
static inline uint32_t tr_graph_first_piece(const tr_comm_graph *graph, size_t step)
{
    return step > 0 ? tr_graph_step(graph, step - 1)->end_piece : 0;
}

static inline bool tr_graph_is_first(const tr_comm_graph *graph, size_t step)
{
    return graph->track_steps[tr_graph_step(graph, step)->track].first_step == step;
}

/** The gap before a step. */
static inline tr_window tr_graph_gap(const tr_comm_graph *graph, size_t step)
{
    return (tr_window){tr_graph_is_first(graph, step) ? graph->excerpt.span.from
                                                      : tr_graph_step(graph, step - 1)->leave,
                       tr_graph_step(graph, step)->enter};
}

/** Where a timeline shows a step. */
static inline tr_window tr_graph_recorded(const tr_comm_graph *graph, size_t step)
{
    const tr_comm_step *own = tr_graph_step(graph, step);
    return graph->recorded ? graph->recorded[step] : (tr_window){own->enter, own->leave};
}

static inline uint32_t tr_graph_rank(const tr_comm_graph *graph, uint32_t track)
{
    return tr_trace_track(graph->excerpt.trace, track)->rank;
}

static inline size_t tr_graph_owner_of_rank(const tr_comm_graph *graph, uint32_t rank)
{
    return tr_team_owner(graph->excerpt.team, rank, graph->excerpt.trace->ranks->len);
}

/** The process that holds a track. */
static inline size_t tr_graph_owner(const tr_comm_graph *graph, uint32_t track)
{
    return graph->excerpt.team ? tr_graph_owner_of_rank(graph, tr_graph_rank(graph, track)) : 0;
}

/** The time of a probe for which no message was found. */
static inline tr_ticks tr_step_unanalysed(const tr_comm_step *step)
{
    return step->traits & TR_STEP_PROBES && step->dependencies == 0 ? step->leave - step->enter : 0;
}

/** The time that a step loses, if its rank is one of the excerpt's. */
static inline tr_ticks tr_graph_loss(const tr_comm_graph *graph, const tr_comm_step *step)
{
    bool counts = !(step->traits & TR_STEP_UNBORN) &&
                  tr_excerpt_has_rank(&graph->excerpt, tr_graph_rank(graph, step->track));
    return counts ? step->until - step->enter : 0;
}

/** Whether a track is this process's, is chosen, and is a first thread or meets other tracks. */
static inline bool tr_graph_counts_track(const tr_comm_graph *graph, size_t track)
{
    const tr_track_steps *own = &graph->track_steps[track];
    uint32_t least = tr_trace_track(graph->excerpt.trace, track)->thread == 0 ? 1 : 2;
    return own->end_step - own->first_step >= least &&
           !graph->survey->is_silent[tr_graph_rank(graph, (uint32_t)track)] &&
           tr_excerpt_shows(&graph->excerpt, track);
}
