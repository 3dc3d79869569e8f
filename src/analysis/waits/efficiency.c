/* The POP metrics. The time on an ideal network comes from a replay. In it each rank keeps its
 * useful time, and a step takes no time, but cannot end before the steps that it depends on
 * begin. */
#include "analysis/trace/pop.h"
#include "analysis/waits/replay.h"
#include "analysis/waits/views.h"
#include "base/text.h"

/* Of a track. They add up over the team, in which only one process has any. */
typedef struct {
    tr_ticks useful, unrecorded;
} track_times;

/* Also gives the useful time of the gap before each step. */
static track_times *sum_tracks(const tr_comm_graph *graph, tr_ticks *gaps)
{
    size_t tracks = graph->excerpt.trace->tracks->len;
    track_times *times = g_new0(track_times, tracks);
    for (uint32_t s = 0, p = 0; s < graph->steps->len; s++) {
        const tr_comm_step *step = tr_graph_step(graph, s);
        track_times *own = &times[step->track];
        for (gaps[s] = 0; p < step->end_piece; p++) {
            const tr_piece *piece = tr_graph_piece(graph, p);
            gaps[s] += piece->is_useful ? piece->ticks : 0;
            own->unrecorded += piece->kind == TR_PIECE_UNRECORDED ? piece->ticks : 0;
        }
        own->useful += gaps[s] + (step->traits & TR_STEP_USEFUL ? step->leave - step->enter : 0);
    }
    tr_team_reduce(graph->excerpt.team, times, tracks * sizeof *times, TR_TEAM_SUM);
    return times;
}

static bool is_counted(const tr_comm_graph *graph, size_t track)
{
    return tr_excerpt_shows(&graph->excerpt, track) &&
           tr_trace_track(graph->excerpt.trace, track)->thread == 0 &&
           !graph->survey->is_silent[tr_graph_rank(graph, (uint32_t)track)];
}

static double ideal_ticks(const tr_comm_graph *graph, const tr_ticks *useful_gaps)
{
    g_autoptr(tr_replay) replay = tr_replay_new(graph);
    return (double)tr_replay_run(replay, useful_gaps, TR_REPLAY_IDEAL);
}

static void note_assumptions(const tr_comm_graph *graph, size_t ranks)
{
    const tr_excerpt *excerpt = &graph->excerpt;
    size_t chosen = tr_excerpt_count_ranks(excerpt);
    if (ranks < chosen)
        tr_note(excerpt->notes, "the efficiencies leave out %zu rank%s without events",
                chosen - ranks, tr_plural(chosen - ranks));
    if (tr_excerpt_count_tracks(excerpt) > chosen)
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
    g_autofree tr_ticks *gaps = g_new(tr_ticks, graph->steps->len);
    g_autofree track_times *times = sum_tracks(graph, gaps);
    for (size_t t = 0; t < excerpt->trace->tracks->len; t++) {
        if (!is_counted(graph, t))
            continue;
        double useful = (double)times[t].useful;
        busiest = useful > most ? (double)tr_trace_rank(excerpt->trace,
                                                        tr_trace_track(excerpt->trace, t)->rank)
                                : busiest;
        most = MAX(most, useful);
        sum += useful;
        unrecorded = MIN(unrecorded, (double)times[t].unrecorded);
        ranks++;
    }
    note_assumptions(graph, ranks);
    double length = (double)graph->length - unrecorded, mean = sum / (double)ranks;
    double ideal = graph->why_no_waits ? NAN : fmin(ideal_ticks(graph, gaps), length);
    return tr_pop_exhibit(excerpt, "POP efficiencies",
                          (tr_pop_times){excerpt->span, length, mean, most, ideal, busiest});
}
