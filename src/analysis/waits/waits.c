/* The table of wait states. */
#include "analysis/trace/stacks.h"
#include "analysis/waits/views.h"

typedef struct {
    tr_wait_state state;
    tr_node path;
    uint32_t rank, cause;
    int64_t count, ticks, wrong_order_ticks;
    uint32_t worst_track, worst_cause; /* the tracks of the longest wait */
    tr_window worst;
} total;

typedef struct {
    const tr_comm_graph *graph;
    tr_index places, pairs, keys;
    GArray *totals;
} wait_totals;

/* `time` counts from the step's enter, and `cause` is a track. */
static void charge(wait_totals *a, uint32_t index, tr_wait_state state, uint32_t cause,
                   tr_window time)
{
    const tr_comm_graph *graph = a->graph;
    const tr_comm_step *step = tr_graph_step(graph, index);
    tr_ticks ticks = tr_window_length(time);
    total key = {state, step->path, tr_graph_rank(graph, step->track),
                 cause == TR_NO_TRACK ? TR_NO_RANK : tr_graph_rank(graph, cause)};
    if (ticks <= 0 || !tr_excerpt_has_rank(&graph->excerpt, key.rank))
        return;
    uint32_t place = tr_index_add(
        &a->keys, tr_pair_key(tr_index_add(&a->places, tr_pair_key(state, key.path)),
                              tr_index_add(&a->pairs, tr_pair_key(key.rank, key.cause))));
    if (place == a->totals->len)
        g_array_append_val(a->totals, key);
    total *sum = &g_array_index(a->totals, total, place);
    sum->count++;
    tr_accumulate(&sum->ticks, ticks);
    if (state == TR_LATE_SENDER && step->traits & TR_STEP_WRONG_ORDER)
        tr_accumulate(&sum->wrong_order_ticks, ticks);
    if (ticks > tr_window_length(sum->worst)) {
        tr_ticks enter = tr_graph_recorded(graph, index).from;
        sum->worst = (tr_window){enter + time.from, enter + time.to};
        sum->worst_track = step->track;
        sum->worst_cause = cause;
    }
}

static int by_step(const void *left, const void *right)
{
    const tr_step_part *a = left, *b = right;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    if (a->ticks != b->ticks)
        return a->ticks < b->ticks ? -1 : 1;
    return (a->cause > b->cause) - (a->cause < b->cause);
}

static GArray *sorted_parts(const tr_comm_graph *graph, bool with_completion)
{
    GArray *parts = g_array_new(false, false, sizeof(tr_step_part));
    for (size_t i = 0; i < graph->step_parts->len; i++) {
        const tr_step_part *part = &g_array_index(graph->step_parts, tr_step_part, i);
        if (with_completion || part->cause != TR_NO_TRACK)
            g_array_append_vals(parts, part, 1);
    }
    g_array_sort(parts, by_step);
    return parts;
}

static void charge_steps(wait_totals *a, bool with_completion)
{
    const tr_comm_graph *graph = a->graph;
    g_autoptr(GArray) parts = sorted_parts(graph, with_completion);
    for (uint32_t s = 0, next = 0; s < graph->steps->len; s++) {
        const tr_comm_step *step = tr_graph_step(graph, s);
        tr_window wait = {0, tr_graph_loss(graph, step)};
        tr_ticks length = step->leave - step->enter;
        for (; next < parts->len && g_array_index(parts, tr_step_part, next).step == s; next++) {
            tr_step_part part = g_array_index(parts, tr_step_part, next);
            if (part.cause == TR_NO_TRACK) {
                charge(a, s,
                       step->traits & TR_STEP_BARRIER ? TR_BARRIER_COMPLETION : TR_NXN_COMPLETION,
                       TR_NO_TRACK, (tr_window){MAX(length - part.ticks, wait.to), length});
            } else if (step->state == part.next_state && wait.from == 0) {
                wait.from = MIN(part.ticks, wait.to);
                charge(a, s, part.state, part.cause, (tr_window){0, wait.from});
            }
        }
        if (wait.to > wait.from)
            charge(a, s, step->state, step->cause.track, wait);
    }
}

static void draw(tr_exhibit *exhibit, const tr_excerpt *excerpt, const GArray *totals)
{
    const tr_trace *trace = excerpt->trace;
    g_auto(tr_stacks) stacks = tr_stacks_new();
    g_autofree size_t *bars = g_new0(size_t, trace->ranks->len);
    for (uint32_t r = 0; r < trace->ranks->len; r++)
        if (tr_excerpt_has_rank(excerpt, r))
            bars[r] = tr_stacks_bar(&stacks, tr_ranks_label(trace, r, r));
    for (size_t i = 0; i < totals->len; i++) {
        const total *t = &g_array_index(totals, total, i);
        g_autofree char *name =
            g_strconcat(tr_wait_state_name(t->state), " in ", trace->paths->name[t->path], NULL);
        tr_stacks_add(&stacks, bars[t->rank],
                      g_string_chunk_insert_const(exhibit->table->strings, name),
                      tr_seconds(excerpt, t->ticks));
    }
    tr_stacks_draw(&stacks, tr_exhibit_draw(exhibit, TR_CHART_BAR, "Rank that waits", "Time [s]"),
                   TR_MAX_BARS);
}

tr_exhibit *tr_trace_waits(const tr_comm_graph *graph, bool with_completion, GError **error)
{
    static const tr_heading HEADINGS[] = {{"state", TR_CELL_TEXT},
                                          {"path", TR_CELL_PATH},
                                          {"rank"},
                                          {"caused_by"},
                                          {"wait_s"},
                                          {"count"},
                                          {"wrong_order_s", .detail = true},
                                          {"track", .group = "worst", .detail = true},
                                          {"from_s", .group = "worst", .detail = true},
                                          {"to_s", .group = "worst", .detail = true},
                                          {"cause_track", .group = "worst", .detail = true}};
    if (!tr_graph_require_waits(graph, error))
        return NULL;
    const tr_excerpt *excerpt = &graph->excerpt;
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(total));
    wait_totals a = {graph, .totals = totals};
    charge_steps(&a, with_completion);
    tr_team_gather(excerpt->team, totals);
    tr_index_clear(&a.places);
    tr_index_clear(&a.pairs);
    tr_index_clear(&a.keys);

    tr_exhibit *exhibit = tr_exhibit_new(excerpt, "Who waited, and because of whom", HEADINGS,
                                         G_N_ELEMENTS(HEADINGS));
    exhibit->is_ranking = true;
    for (size_t i = 0; i < totals->len; i++) {
        const total *t = &g_array_index(totals, total, i);
        tr_table_text(exhibit->table, tr_wait_state_name(t->state));
        tr_table_node(exhibit->table, t->path);
        tr_table_numbers(
            exhibit->table,
            (double[]){(double)tr_trace_rank(excerpt->trace, t->rank),
                       t->cause == TR_NO_RANK ? NAN
                                              : (double)tr_trace_rank(excerpt->trace, t->cause),
                       tr_seconds(excerpt, t->ticks), (double)t->count,
                       tr_seconds(excerpt, t->wrong_order_ticks), t->worst_track,
                       tr_instant(excerpt, t->worst.from), tr_instant(excerpt, t->worst.to),
                       t->worst_cause == TR_NO_TRACK ? NAN : (double)t->worst_cause},
            9);
    }
    tr_table_rank(exhibit->table, 0, "wait_s", false, SIZE_MAX);
    draw(exhibit, excerpt, totals);
    return exhibit;
}
