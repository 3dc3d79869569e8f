/* The POP metrics. The time on an ideal network comes from a replay. In it each rank keeps its
 * useful time, and a step takes no time, but cannot end before the steps that it depends on
 * begin. */
#include "analysis/trace/causes.h"
#include "analysis/trace/pop.h"

typedef struct {
    uint32_t step;     /* the next to be replayed; it has been entered */
    size_t dependency; /* the next of that step or a later one */
    tr_ticks delay;    /* what the track has waited so far: its ideal time less its useful time */
    bool is_busy;      /* it is being replayed, further down the stack */
} replayed_track;

typedef struct {
    const tr_comm_graph *graph;
    replayed_track *replayed;
    tr_ticks *enters;  /* of the steps that have been entered */
    tr_ticks *arrived; /* for each slot: the latest of the enters up to it in its group */
    uint32_t *filled;  /* for the first slot of each group: how many have `arrived` */
} replay;

/* Fills `arrived` up to `slot`. Returns the step that has to be entered first, or TR_NO_STEP.
 * Records that contradict each other can form a cycle, which is broken by leaving the late one out.
 */
static uint32_t gather_arrivals(replay *r, uint32_t slot)
{
    uint32_t first = tr_graph_slot(r->graph, slot)->first;
    for (uint32_t s = first + r->filled[first]; s <= slot; s++, r->filled[first]++) {
        uint32_t step = tr_graph_slot(r->graph, s)->step;
        const replayed_track *other = &r->replayed[tr_graph_step(r->graph, step)->track];
        if (other->step < step && !other->is_busy)
            return step;
        r->arrived[s] =
            MAX(other->step < step ? 0 : r->enters[step], s > first ? r->arrived[s - 1] : 0);
    }
    return TR_NO_STEP;
}

/* Replays a track until `goal` has been entered. Returns the step that blocks it, or TR_NO_STEP. */
static uint32_t advance(replay *r, uint32_t track, uint32_t goal)
{
    const tr_comm_graph *graph = r->graph;
    replayed_track *own = &r->replayed[track];
    while (own->step < goal) {
        for (; own->dependency < graph->dependencies->len &&
               tr_graph_dependency(graph, own->dependency)->step == own->step;
             own->dependency++) {
            const tr_dependency *dependency = tr_graph_dependency(graph, own->dependency);
            if (dependency->state == TR_LATE_RECEIVER) /* an ideal network buffers everything */
                continue;
            uint32_t blocker = gather_arrivals(r, dependency->slot);
            if (blocker != TR_NO_STEP)
                return blocker;
            own->delay = MAX(own->delay, r->arrived[dependency->slot] -
                                             tr_graph_step(graph, own->step)->useful);
        }
        if (++own->step < graph->track_steps[track].end_step)
            r->enters[own->step] =
                MIN(tr_graph_step(graph, own->step)->useful + own->delay, 2 * TR_FARTHEST_TICK);
    }
    return TR_NO_STEP;
}

typedef struct {
    uint32_t track, step;
} goal;

static void finish_track(replay *r, uint32_t track, GArray *goals)
{
    g_array_append_vals(goals, &(goal){track, r->graph->track_steps[track].end_step}, 1);
    while (goals->len > 0) {
        goal top = g_array_index(goals, goal, goals->len - 1);
        r->replayed[top.track].is_busy = true;
        uint32_t blocker = advance(r, top.track, top.step);
        if (blocker != TR_NO_STEP) {
            g_array_append_vals(goals, &(goal){tr_graph_step(r->graph, blocker)->track, blocker},
                                1);
        } else {
            r->replayed[top.track].is_busy = false;
            g_array_set_size(goals, goals->len - 1);
        }
    }
}

static bool is_counted(const tr_comm_graph *graph, size_t track)
{
    return tr_excerpt_shows(&graph->excerpt, track) &&
           tr_trace_track(graph->excerpt.trace, track)->thread == 0;
}

static double ideal_ticks(const tr_comm_graph *graph)
{
    size_t tracks = graph->excerpt.trace->tracks->len;
    g_autofree replayed_track *replayed = g_new0(replayed_track, tracks);
    g_autofree tr_ticks *enters = g_new0(tr_ticks, graph->steps->len),
                        *arrived = g_new0(tr_ticks, graph->slots->len);
    g_autofree uint32_t *filled = g_new0(uint32_t, graph->slots->len);
    for (size_t t = 0, dependency = 0; t < tracks; t++) {
        uint32_t first = graph->track_steps[t].first_step;
        while (dependency < graph->dependencies->len &&
               tr_graph_dependency(graph, dependency)->step < first)
            dependency++;
        replayed[t] = (replayed_track){first, dependency};
        if (first < graph->track_steps[t].end_step)
            enters[first] = tr_graph_step(graph, first)->useful;
    }
    replay r = {graph, replayed, enters, arrived, filled};
    g_autoptr(GArray) goals = g_array_new(false, false, sizeof(goal));
    double longest = 0;
    for (uint32_t t = 0; t < tracks; t++) {
        finish_track(&r, t, goals);
        if (is_counted(graph, t))
            longest =
                MAX(longest, (double)graph->track_steps[t].useful + (double)replayed[t].delay);
    }
    return longest;
}

static void note_assumptions(const tr_comm_graph *graph, size_t ranks)
{
    const tr_excerpt *excerpt = &graph->excerpt;
    if (tr_excerpt_count_tracks(excerpt) > ranks)
        tr_note(excerpt->notes, "the efficiencies are those of each rank's first thread");
    if (!graph->survey->has_mpi && !excerpt->trace->is_message_driven)
        tr_note(excerpt->notes,
                "the trace has no MPI calls, so time in any region counts as useful");
    if (graph->why_no_waits)
        tr_note(excerpt->notes, "serialisation and transfer cannot be told apart: %s",
                graph->why_no_waits);
}

tr_exhibit *tr_trace_efficiency(const tr_comm_graph *graph)
{
    const tr_excerpt *excerpt = &graph->excerpt;
    double sum = 0, most = 0, unrecorded = INFINITY, busiest = NAN;
    size_t ranks = 0;
    for (size_t t = 0; t < excerpt->trace->tracks->len; t++) {
        if (!is_counted(graph, t))
            continue;
        double useful = (double)graph->track_steps[t].useful;
        busiest = useful > most ? (double)tr_trace_rank(excerpt->trace,
                                                        tr_trace_track(excerpt->trace, t)->rank)
                                : busiest;
        most = MAX(most, useful);
        sum += useful;
        unrecorded = MIN(unrecorded, (double)graph->track_steps[t].unrecorded);
        ranks++;
    }
    note_assumptions(graph, ranks);
    double length = (double)tr_window_length(excerpt->span) - unrecorded,
           mean = sum / (double)ranks;
    double ideal = graph->why_no_waits ? NAN : MIN(ideal_ticks(graph), length);
    return tr_pop_exhibit(excerpt, "POP efficiencies",
                          (tr_pop_times){excerpt->span, length, mean, most, ideal, busiest});
}
