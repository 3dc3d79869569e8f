/* Point-to-point traffic, between ranks and over time. */
#include <inttypes.h>

#include "analysis/trace/stacks.h"
#include "analysis/trace/views.h"

enum { SENT, RECEIVED, FROM_OTHERS, DIRECTIONS };

typedef struct {
    const tr_excerpt *excerpt;
    size_t intervals;
    uint32_t rank;
    tr_sums sums;
} counter;

static void on_begin(void *data, size_t track)
{
    counter *c = data;
    c->rank = tr_trace_track(c->excerpt->trace, track)->rank;
}

/* A message counts at its send. In a message-driven trace only the receive names both ends. */
static void count_pair(void *data, const tr_player *player G_GNUC_UNUSED,
                       const tr_comm_event *event)
{
    counter *c = data;
    bool by_receives = c->excerpt->trace->is_message_driven;
    if (event->kind == (by_receives ? TR_COMM_RECEIVE : TR_COMM_SEND) &&
        tr_window_holds(c->excerpt->window, event->time) &&
        (tr_excerpt_has_rank(c->excerpt, c->rank) || tr_excerpt_has_rank(c->excerpt, event->peer)))
        tr_sums_add(&c->sums, by_receives ? event->peer : c->rank,
                    by_receives ? c->rank : event->peer, 1, (int64_t)event->bytes);
}

static tr_matrix *new_matrix(const tr_excerpt *excerpt, const tr_sums *pairs, size_t max_rows)
{
    const tr_trace *trace = excerpt->trace;
    uint32_t ranks = trace->ranks->len, merged = (uint32_t)((ranks + max_rows - 1) / max_rows);
    tr_matrix *matrix = g_new(tr_matrix, 1);
    *matrix = (tr_matrix){.labels = g_ptr_array_new_with_free_func(g_free)};
    for (uint32_t first = 0; first < ranks; first += merged)
        g_ptr_array_add(matrix->labels,
                        tr_ranks_label(trace, first, MIN(first + merged, ranks) - 1));
    size_t size = matrix->labels->len;
    bool has_bytes = false;
    for (const tr_sum *pair = pairs->entries; pair != tr_sums_end(pairs); pair++)
        has_bytes |= pair->amount > 0;
    matrix->unit = has_bytes ? "bytes" : "messages";
    matrix->values = g_new0(double, size *size);
    for (const tr_sum *pair = pairs->entries; pair != tr_sums_end(pairs); pair++)
        if (pair->row != TR_NO_RANK && pair->column != TR_NO_RANK)
            matrix->values[pair->row / merged * size + pair->column / merged] +=
                (double)(has_bytes ? pair->amount : pair->count);
    return matrix;
}

tr_exhibit *tr_trace_messages(const tr_excerpt *excerpt, size_t max_rows, GError **error)
{
    static const tr_heading HEADINGS[] = {{"from"}, {"to"}, {"count"}, {"bytes"}};
    const tr_trace *trace = excerpt->trace;
    tr_excerpt everyone = *excerpt;
    everyone.ranks = NULL;
    counter c = {excerpt};
    bool ok = tr_require_messages(trace, error) &&
              tr_excerpt_play(&everyone, &(tr_listener){&c, .begin = on_begin, .comm = count_pair},
                              NULL, error);
    g_auto(tr_sums) pairs = c.sums;
    if (!ok)
        return NULL;
    tr_sums_close(&pairs, excerpt->team);
    tr_exhibit *exhibit =
        tr_exhibit_new(excerpt,
                       trace->is_message_driven ? "Messages from rank to rank"
                                                : "Point-to-point messages from rank to rank",
                       HEADINGS, G_N_ELEMENTS(HEADINGS));
    exhibit->is_ranking = true;
    int64_t unknown = 0;
    for (const tr_sum *pair = pairs.entries; pair != tr_sums_end(&pairs); pair++) {
        if (pair->row == TR_NO_RANK || pair->column == TR_NO_RANK)
            unknown += pair->count;
        else
            tr_table_numbers(exhibit->table,
                             (double[]){(double)tr_trace_rank(trace, pair->row),
                                        (double)tr_trace_rank(trace, pair->column),
                                        (double)pair->count, (double)pair->amount},
                             4);
    }
    if (unknown > 0)
        tr_note(excerpt->notes,
                "messages left out, since their other end is no rank of the trace: %" PRId64,
                unknown);
    tr_table_rank(exhibit->table, 0, "bytes", false, SIZE_MAX);
    exhibit->matrix = new_matrix(excerpt, &pairs, max_rows);
    exhibit->matrix->title = g_strdup(exhibit->title);
    exhibit->matrix->subtitle = g_strdup(exhibit->subtitle);
    return exhibit;
}

static void count_in_time(void *data, const tr_player *player G_GNUC_UNUSED,
                          const tr_comm_event *event)
{
    counter *c = data;
    bool sends = event->kind == TR_COMM_SEND;
    if ((!sends && event->kind != TR_COMM_RECEIVE) ||
        !tr_window_holds(c->excerpt->window, event->time))
        return;
    uint32_t interval = (uint32_t)tr_interval_of(c->excerpt->span, c->intervals, event->time);
    tr_sums_add(&c->sums, interval, sends ? SENT : RECEIVED, MAX(event->fan_out, 1),
                tr_bytes_sent(event));
    if (!sends && event->peer != c->rank)
        tr_sums_add(&c->sums, interval, FROM_OTHERS, 1, (int64_t)event->bytes);
}

tr_exhibit *tr_trace_traffic(const tr_excerpt *excerpt, size_t intervals, GError **error)
{
    static const tr_heading HEADINGS[] = {
        {"from_s"},   {"to_s"},           {"count"},       {"bytes"},
        {"received"}, {"received_bytes"}, {"from_others"}, {"from_others_bytes"}};
    counter c = {excerpt, tr_usable_intervals(excerpt, intervals)};
    bool ok = tr_require_messages(excerpt->trace, error) &&
              tr_excerpt_play(excerpt, &(tr_listener){&c, .begin = on_begin, .comm = count_in_time},
                              NULL, error);
    g_auto(tr_sums) sums = c.sums;
    if (!ok)
        return NULL;
    for (size_t i = 0; i < c.intervals * DIRECTIONS; i++)
        tr_sums_at(&sums, (uint32_t)(i / DIRECTIONS), (uint32_t)(i % DIRECTIONS));
    tr_sums_close(&sums, excerpt->team);

    tr_exhibit *exhibit = tr_exhibit_new(excerpt, "Messages sent and received over time", HEADINGS,
                                         G_N_ELEMENTS(HEADINGS));
    g_auto(tr_stacks) stacks = tr_stacks_new();
    for (const tr_sum *sum = sums.entries; sum != tr_sums_end(&sums); sum++) {
        for (size_t end = 0; sum->column == SENT && end < 2; end++)
            tr_table_number(
                exhibit->table,
                tr_instant(excerpt, tr_interval_start(excerpt->span, c.intervals, sum->row + end)));
        tr_table_numbers(exhibit->table, (double[]){(double)sum->count, (double)sum->amount}, 2);
        if (sum->column == SENT)
            tr_stacks_add(&stacks,
                          tr_stacks_bar(&stacks, tr_interval_label(excerpt, c.intervals, sum->row)),
                          "sent", (double)sum->amount);
    }
    tr_chart *chart =
        tr_exhibit_draw(exhibit, TR_CHART_BAR, "Time [s]", "Bytes sent in the interval");
    chart->no_legend = true;
    tr_stacks_draw(&stacks, chart, TR_MAX_BARS);
    return exhibit;
}
