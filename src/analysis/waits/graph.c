/* Making a graph: recording, matching, and judging whether the result can be trusted. */
#include "analysis/waits/graph.h"

#include <inttypes.h>

#include "analysis/trace/sums.h"
#include "analysis/waits/recording.h"
#include "analysis/waits/replay.h"
#include "base/number.h"
#include "base/text.h"
#include "data/trace/shared_paths.h"

/* Calls that end before their causes begin may do so for this share of the time in dependent calls.
 * Beyond it, the waits would show errors of the clocks more than the program's behaviour. */
static const double MAX_VIOLATED = 0.02;

const char *tr_wait_state_name(tr_wait_state state)
{
    static const char *const NAMES[] = {
        [TR_LATE_SENDER] = "late_sender",
        [TR_LATE_RECEIVER] = "late_receiver",
        [TR_LATE_PROGRESS] = "late_progress",
        [TR_WAIT_AT_BARRIER] = "wait_at_barrier",
        [TR_WAIT_AT_NXN] = "wait_at_nxn",
        [TR_LATE_BROADCAST] = "late_broadcast",
        [TR_EARLY_REDUCE] = "early_reduce",
        [TR_LATE_CONTRIBUTION] = "late_contribution",
        [TR_EARLY_SCAN] = "early_scan",
        [TR_BARRIER_COMPLETION] = "barrier_completion",
        [TR_NXN_COMPLETION] = "nxn_completion",
        [TR_WAIT_AT_CREATE] = "wait_at_create",
        [TR_WAIT_AT_FENCE] = "wait_at_fence",
        [TR_WAIT_AT_FREE] = "wait_at_free",
        [TR_WAIT_AT_FINALIZE] = "wait_at_finalize",
        [TR_LATE_POST] = "late_post",
        [TR_EARLY_WAIT] = "early_wait",
        [TR_LOCK_CONTENTION] = "lock_contention",
        [TR_WAIT_AT_THREAD_BARRIER] = "wait_at_thread_barrier",
        [TR_WAIT_FOR_LOCK] = "wait_for_lock",
        [TR_IDLE_THREAD] = "idle_thread",
    };
    return NAMES[state];
}

static void note_unmatched(tr_notes *notes, const tr_match_counts *counts)
{
    if (counts->unmatched_sends + counts->unmatched_receives > 0)
        tr_note(notes,
                "%" PRId64 " send%s and %" PRId64
                " receive%s could not be matched, so waits for them are missing",
                counts->unmatched_sends, tr_plural(counts->unmatched_sends),
                counts->unmatched_receives, tr_plural(counts->unmatched_receives));
    if (counts->incomplete_operations > 0)
        tr_note(notes,
                "collective operations left out, since not all members recorded the same: %" PRId64,
                counts->incomplete_operations);
    if (counts->outside_calls > 0)
        tr_note(notes, "records of messages that lie in no MPI call, and so show no wait: %" PRId64,
                counts->outside_calls);
}

static void sum_unanalysed(const tr_comm_graph *graph, tr_sums *by_region)
{
    const tr_excerpt *excerpt = &graph->excerpt;
    g_auto(tr_sums) by_path = {0};
    for (uint32_t s = 0, p = 0; s < graph->steps->len; s++) {
        const tr_comm_step *step = tr_graph_step(graph, s);
        for (; p < step->end_piece; p++) {
            const tr_piece *piece = tr_graph_piece(graph, p);
            if (piece->kind == TR_PIECE_IDLE && tr_excerpt_shows(excerpt, step->track))
                tr_sums_add(&by_path, piece->path, 0, 0, piece->ticks);
        }
        if (tr_step_unanalysed(step) > 0 && tr_excerpt_shows(excerpt, step->track))
            tr_sums_add(&by_path, step->path, 0, 0, tr_step_unanalysed(step));
    }
    for (const tr_sum *sum = by_path.entries; sum != tr_sums_end(&by_path); sum++)
        tr_sums_add(by_region, 0, tr_trace_region_of(excerpt->trace, sum->row), 0, sum->amount);
    tr_sums_close(by_region, excerpt->team);
}

/* Nearly every program has some such calls, so only those that take noticeable time are named. */
static void note_unanalysed(const tr_comm_graph *graph)
{
    const double least_share = 1e-3;
    const tr_excerpt *excerpt = &graph->excerpt;
    double all = (double)tr_window_length(excerpt->span) * (double)tr_excerpt_count_ranks(excerpt);
    g_auto(tr_sums) by_region = {0};
    sum_unanalysed(graph, &by_region);
    g_autoptr(GArray) ranking = tr_sums_ranking(&by_region);
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < ranking->len; i++) {
        tr_sum sum = g_array_index(ranking, tr_sum, i);
        if ((double)sum.amount > least_share * all)
            g_ptr_array_add(
                items,
                g_strdup_printf("%s (%s s)", tr_trace_region_at(excerpt->trace, sum.column)->name,
                                tr_number_short(tr_seconds(excerpt, sum.amount), 3).text));
    }
    g_autofree char *list = tr_text_list(items, 5);
    if (items->len > 0)
        tr_note(excerpt->notes, "calls whose waits are not analysed: %s", list);
}

static char *explain_no_waits(const tr_comm_graph *graph, const tr_linker *linker)
{
    const tr_clock_check *check = &linker->check;
    if (!graph->excerpt.trace->has_messages)
        return g_strdup(TR_NO_MESSAGES);
    if (check->unrelated > 0)
        return g_strdup("each rank's clock counts from a zero of its own, and nothing relates "
                        "them; a barrier at the start would");
    if (check->violations == 0)
        return NULL;
    g_autofree char *finding = g_strdup_printf(
        "%" PRId64 " call%s ended before what %s waited for began, by up to %s s",
        check->violations, tr_plural(check->violations), check->violations == 1 ? "it" : "they",
        tr_number_short(tr_seconds(&graph->excerpt, linker->worst_violation), 3).text);
    if ((double)check->violated > MAX_VIOLATED * (double)check->spent)
        return g_strconcat("the ranks' clocks disagree, and are not aligned: ", finding, NULL);
    tr_note(graph->excerpt.notes, "the clocks are slightly off: %s", finding);
    return NULL;
}

static bool match(tr_comm_graph *graph, GError **error)
{
    const tr_team *team = graph->excerpt.team;
    g_auto(tr_matcher) m;
    tr_matcher_init(&m, graph);
    if (!tr_record_steps(&m, error))
        return false;
    tr_match_messages(&m);
    tr_match_collectives(&m);
    tr_match_window_locks(&m);
    tr_linker_finish(&m.linker);
    tr_team_reduce(team, &m.counts, sizeof m.counts, TR_TEAM_SUM);
    note_unmatched(graph->excerpt.notes, &m.counts);
    graph->why_no_waits = explain_no_waits(graph, &m.linker);
    return true;
}

static bool share_paths(tr_comm_graph *graph, GError **error)
{
    g_autofree tr_node *numbers = tr_share_paths(graph->excerpt.trace, graph->excerpt.team, error);
    if (!numbers)
        return false;
    for (size_t s = 0; s < graph->steps->len; s++)
        tr_graph_step(graph, s)->path = numbers[tr_graph_step(graph, s)->path];
    for (size_t p = 0; p < graph->pieces->len; p++)
        tr_graph_piece(graph, p)->path = numbers[tr_graph_piece(graph, p)->path];
    graph->outside = numbers[graph->outside];
    graph->unrecorded = numbers[graph->unrecorded];
    graph->unborn = numbers[graph->unborn];
    graph->parked = numbers[graph->parked];
    return true;
}

static void cut_to_span(tr_comm_graph *graph)
{
    tr_window span = graph->excerpt.span;
    for (size_t s = 0; s < graph->steps->len; s++) {
        tr_comm_step *step = tr_graph_step(graph, s);
        step->enter = tr_window_clamp(span, step->enter);
        step->until = tr_window_clamp(span, step->until);
        step->leave = tr_window_clamp(span, step->leave);
    }
}

static void remove_flushes(tr_comm_graph *graph)
{
    g_autofree tr_ticks *gaps = g_new0(tr_ticks, graph->steps->len);
    graph->recorded = g_new(tr_window, graph->steps->len);
    for (uint32_t s = 0, p = 0; s < graph->steps->len; s++) {
        const tr_comm_step *step = tr_graph_step(graph, s);
        graph->recorded[s] = (tr_window){step->enter, step->leave};
        for (; p < step->end_piece; p++) {
            tr_piece *piece = tr_graph_piece(graph, p);
            piece->ticks = piece->kind == TR_PIECE_FLUSH ? 0 : piece->ticks;
            gaps[s] += piece->ticks;
        }
    }
    g_autoptr(tr_replay) replay = tr_replay_new(graph);
    tr_ticks with_flushes = tr_graph_work_end(graph, &(uint32_t){0}) - graph->excerpt.span.from;
    tr_ticks saved = with_flushes - tr_replay_run(replay, gaps, TR_REPLAY_AND_KEEP);
    graph->length = MAX(graph->length - saved, 1);
    if (saved > graph->length / 1000)
        tr_note(graph->excerpt.notes,
                "waits come from a replay without the tracer's flushes, in which the run is %s s "
                "shorter",
                tr_number_short(tr_seconds(&graph->excerpt, saved), 3).text);
}

static bool add_root(tr_trace *trace, const char *name, tr_node *path, GError **error)
{
    *path =
        tr_trace_path(trace, TR_NO_NODE, tr_trace_add_region(trace, name, TR_REGION_WORK), error);
    return *path != TR_NO_NODE;
}

tr_comm_graph *tr_comm_graph_new(const tr_excerpt *excerpt, const tr_survey *survey, GError **error)
{
    tr_trace *trace = excerpt->trace;
    g_autoptr(tr_comm_graph) graph = g_new(tr_comm_graph, 1);
    *graph = (tr_comm_graph){*excerpt,
                             survey,
                             .steps = g_array_new(false, false, sizeof(tr_comm_step)),
                             .pieces = g_array_new(false, false, sizeof(tr_piece)),
                             .links = g_array_new(false, false, sizeof(tr_link)),
                             .slots = g_array_new(false, false, sizeof(tr_slot)),
                             .needs = g_array_new(false, false, sizeof(tr_need)),
                             .step_parts = g_array_new(false, false, sizeof(tr_step_part)),
                             .track_steps = g_new0(tr_track_steps, trace->tracks->len),
                             .length = tr_window_length(excerpt->span)};
    if (!add_root(trace, "(overhead)", &graph->outside, error) ||
        !add_root(trace, "(unrecorded)", &graph->unrecorded, error) ||
        !add_root(trace, "(not started)", &graph->unborn, error) ||
        !add_root(trace, "(between parallel regions)", &graph->parked, error) ||
        !match(graph, error) || (excerpt->team && !share_paths(graph, error)))
        return NULL;
    cut_to_span(graph);
    if (!graph->why_no_waits && !trace->is_message_driven)
        note_unanalysed(graph);
    if (!graph->why_no_waits && survey->counts.flush_ticks > 0)
        remove_flushes(graph);
    return g_steal_pointer(&graph);
}

void tr_comm_graph_free(tr_comm_graph *graph)
{
    g_free(graph->recorded);
    g_free(graph->why_no_waits);
    g_free(graph->track_steps);
    g_array_unref(graph->step_parts);
    g_array_unref(graph->needs);
    g_array_unref(graph->slots);
    g_array_unref(graph->links);
    g_array_unref(graph->pieces);
    g_array_unref(graph->steps);
    g_free(graph);
}

bool tr_graph_require_waits(const tr_comm_graph *graph, GError **error)
{
    return !graph->why_no_waits ||
           tr_fail(error, TR_ERROR_INPUT, "%s: who waited cannot be told: %s",
                   graph->excerpt.trace->path, graph->why_no_waits);
}

uint32_t tr_graph_elect(const tr_comm_graph *graph, uint32_t track, tr_ticks key)
{
    int64_t largest = track == TR_NO_TRACK ? INT64_MIN : key;
    tr_team_reduce(graph->excerpt.team, &largest, sizeof largest, TR_TEAM_MAX);
    int64_t minus_first = -(int64_t)(key == largest ? track : TR_NO_TRACK);
    tr_team_reduce(graph->excerpt.team, &minus_first, sizeof minus_first, TR_TEAM_MAX);
    return (uint32_t)-minus_first;
}

tr_ticks tr_graph_work_end(const tr_comm_graph *graph, uint32_t *track)
{
    uint32_t last = TR_NO_TRACK;
    tr_ticks end = graph->excerpt.span.from;
    for (uint32_t t = 0; t < graph->excerpt.trace->tracks->len; t++) {
        const tr_track_steps *own = &graph->track_steps[t];
        if (!tr_graph_counts_track(graph, t) || own->after_work == TR_NO_STEP)
            continue;
        tr_ticks own_end = tr_graph_step(graph, own->after_work)->enter - own->after_work_by;
        if (own_end > end) {
            last = t;
            end = own_end;
        }
    }
    *track = tr_graph_elect(graph, last, end);
    tr_team_reduce(graph->excerpt.team, &end, sizeof end, TR_TEAM_MAX);
    return end;
}
