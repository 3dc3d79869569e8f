/* Wait states, as Scalasca defines them. */
#include "analysis/trace/causes.h"
#include "analysis/trace/stacks.h"

static const char *const STATE_NAMES[] = {
    [TR_LATE_SENDER] = "late_sender",
    [TR_LATE_RECEIVER] = "late_receiver",
    [TR_WAIT_AT_BARRIER] = "wait_at_barrier",
    [TR_WAIT_AT_NXN] = "wait_at_nxn",
    [TR_LATE_BROADCAST] = "late_broadcast",
    [TR_EARLY_REDUCE] = "early_reduce",
    [TR_LATE_CONTRIBUTION] = "late_contribution",
    [TR_EARLY_SCAN] = "early_scan",
    [TR_BARRIER_COMPLETION] = "barrier_completion",
    [TR_NXN_COMPLETION] = "nxn_completion",
};

typedef struct {
    tr_wait_state state;
    tr_node path;
    uint32_t rank, cause;
    int64_t count, ticks, wrong_order_ticks;
} total;

typedef struct {
    const tr_comm_graph *graph;
    tr_index places, pairs, keys;
    GArray *totals;
} wait_totals;

static void charge(wait_totals *a, uint32_t step, tr_wait_state state, uint32_t cause,
                   tr_window time, bool is_wrong_order)
{
    const tr_comm_graph *graph = a->graph;
    tr_window window = graph->excerpt.window;
    tr_ticks ticks = tr_window_clamp(window, time.to) - tr_window_clamp(window, time.from);
    total key = {state, tr_graph_step(graph, step)->path, tr_graph_rank(graph, step),
                 cause == TR_NO_STEP ? TR_NO_RANK : tr_graph_rank(graph, cause)};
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
    tr_accumulate(&sum->wrong_order_ticks, is_wrong_order ? ticks : 0);
}

/* For each dependency: the earliest time of sending among the messages that its track receives in
 * later steps. */
static tr_ticks *earliest_sends_after(const tr_comm_graph *graph)
{
    tr_ticks *earliest = g_new(tr_ticks, graph->dependencies->len), after = INT64_MAX,
             with_own = INT64_MAX;
    for (size_t i = graph->dependencies->len; i-- > 0;) {
        const tr_dependency *dependency = tr_graph_dependency(graph, i);
        if (i + 1 < graph->dependencies->len && dependency[1].step != dependency->step)
            after = with_own = tr_graph_step(graph, dependency[1].step)->track ==
                                       tr_graph_step(graph, dependency->step)->track
                                   ? with_own
                                   : INT64_MAX;
        earliest[i] = after;
        if (dependency->state == TR_LATE_SENDER || dependency->state == TR_NO_WAIT)
            with_own =
                MIN(with_own,
                    tr_graph_step(graph, tr_graph_slot(graph, dependency->slot)->step)->enter);
    }
    return earliest;
}

/* Scalasca's early reduce ends when the first of the others arrives. The root waits on for the
 * last. */
static void charge_root(wait_totals *a, tr_wait wait)
{
    const tr_comm_graph *graph = a->graph;
    uint32_t first = wait.cause;
    for (size_t s = tr_graph_slot(graph, wait.dependency->slot)->first + 1;
         s <= wait.dependency->slot; s++)
        if (tr_graph_step(graph, tr_graph_slot(graph, s)->step)->enter <
            tr_graph_step(graph, first)->enter)
            first = tr_graph_slot(graph, s)->step;
    tr_ticks enter = tr_graph_step(graph, wait.step)->enter,
             between = CLAMP(tr_graph_step(graph, first)->enter, enter, wait.until);
    charge(a, wait.step, TR_EARLY_REDUCE, first, (tr_window){enter, between}, false);
    charge(a, wait.step, TR_LATE_CONTRIBUTION, wait.cause, (tr_window){between, wait.until}, false);
}

static void charge_completions(wait_totals *a)
{
    const tr_comm_graph *graph = a->graph;
    g_autofree tr_ticks *first_leave = g_new(tr_ticks, graph->slots->len);
    for (size_t s = 0; s < graph->slots->len; s++) {
        tr_ticks leave = tr_graph_step(graph, tr_graph_slot(graph, s)->step)->leave;
        first_leave[s] =
            s == 0 || tr_graph_slot(graph, s)->first == s ? leave : MIN(leave, first_leave[s - 1]);
    }
    for (size_t i = 0; i < graph->dependencies->len; i++) {
        const tr_dependency *dependency = tr_graph_dependency(graph, i);
        tr_ticks last_enter =
            tr_graph_step(graph, tr_graph_slot(graph, dependency->slot)->latest)->enter;
        if (dependency->state == TR_WAIT_AT_BARRIER || dependency->state == TR_WAIT_AT_NXN)
            charge(a, dependency->step,
                   dependency->state == TR_WAIT_AT_NXN ? TR_NXN_COMPLETION : TR_BARRIER_COMPLETION,
                   TR_NO_STEP,
                   (tr_window){MAX(first_leave[dependency->slot], last_enter),
                               tr_graph_step(graph, dependency->step)->leave},
                   false);
    }
}

static void charge_waits(wait_totals *a)
{
    const tr_comm_graph *graph = a->graph;
    g_autofree tr_ticks *earliest = earliest_sends_after(graph);
    for (size_t next = 0; next < graph->dependencies->len;) {
        tr_wait wait = tr_graph_next_wait(graph, &next);
        if (wait.dependency && wait.dependency->state == TR_EARLY_REDUCE)
            charge_root(a, wait);
        else if (wait.dependency)
            charge(a, wait.step, wait.dependency->state, wait.cause,
                   (tr_window){tr_graph_step(graph, wait.step)->enter, wait.until},
                   wait.dependency->state == TR_LATE_SENDER &&
                       earliest[next - 1] < tr_graph_step(graph, wait.cause)->enter);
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
            g_strconcat(STATE_NAMES[t->state], " in ", trace->paths->name[t->path], NULL);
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
                                          {"wrong_order_s", .detail = true}};
    if (!tr_graph_require_waits(graph, error))
        return NULL;
    const tr_excerpt *excerpt = &graph->excerpt;
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(total));
    wait_totals a = {graph, .totals = totals};
    charge_waits(&a);
    if (with_completion)
        charge_completions(&a);
    tr_index_clear(&a.places);
    tr_index_clear(&a.pairs);
    tr_index_clear(&a.keys);

    tr_exhibit *exhibit = tr_exhibit_new(excerpt, "Who waited, and because of whom", HEADINGS,
                                         G_N_ELEMENTS(HEADINGS));
    exhibit->is_ranking = true;
    for (size_t i = 0; i < totals->len; i++) {
        const total *t = &g_array_index(totals, total, i);
        tr_table_text(exhibit->table, STATE_NAMES[t->state]);
        tr_table_node(exhibit->table, t->path);
        tr_table_numbers(exhibit->table,
                         (double[]){(double)tr_trace_rank(excerpt->trace, t->rank),
                                    t->cause == TR_NO_RANK
                                        ? NAN
                                        : (double)tr_trace_rank(excerpt->trace, t->cause),
                                    tr_seconds(excerpt, t->ticks), (double)t->count,
                                    tr_seconds(excerpt, t->wrong_order_ticks)},
                         5);
    }
    tr_table_rank(exhibit->table, 0, "wait_s", false, SIZE_MAX);
    draw(exhibit, excerpt, totals);
    return exhibit;
}
