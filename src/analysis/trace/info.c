#include "analysis/trace/sums.h"
#include "analysis/trace/views.h"

typedef struct {
    int64_t messages, bytes, broadcasts, deliveries, broadcast_bytes, collectives, calls;
} totals;

typedef struct {
    const tr_excerpt *excerpt;
    uint32_t rank;
    totals totals;
    int64_t *calls;   /* of each region */
    tr_sums balances; /* of each channel: its sends less its receives */
} counter;

static void on_begin(void *data, size_t track)
{
    counter *c = data;
    c->rank = tr_trace_track(c->excerpt->trace, track)->rank;
}

static void on_call(void *data, const tr_visit *call)
{
    ((counter *)data)->calls[call->region]++;
}

static void on_comm(void *data, const tr_player *player G_GNUC_UNUSED, const tr_comm_event *event)
{
    counter *c = data;
    bool sends = event->kind == TR_COMM_SEND;
    if ((sends || event->kind == TR_COMM_RECEIVE) && !c->excerpt->trace->is_message_driven &&
        (event->peer == TR_NO_RANK || tr_excerpt_has_rank(c->excerpt, event->peer))) {
        uint64_t channel = tr_channel_of(event, c->rank);
        tr_sums_add(&c->balances, (uint32_t)(channel >> 32), (uint32_t)channel, sends ? 1 : -1, 0);
    }
    if (!tr_window_holds(c->excerpt->window, event->time))
        return;
    c->totals.collectives += event->kind == TR_COMM_COLLECTIVE;
    if (sends && event->fan_out == 0) {
        c->totals.messages++;
        tr_accumulate(&c->totals.bytes, (int64_t)event->bytes);
    } else if (sends) {
        c->totals.broadcasts++;
        c->totals.deliveries += event->fan_out;
        tr_accumulate(&c->totals.broadcast_bytes, tr_bytes_sent(event));
    }
}

static const tr_heading HEADINGS[] = {
    {"format", TR_CELL_TEXT},
    {"ranks"},
    {"tracks"},
    {"regions"},
    {"calls"},
    {"events"},
    {"duration_s"},
    {"repairs"},
    {"overlaps"},
    {"cut_tracks"},
    {"clock_offset_s"},
    {"clock_drift"},
    {"collective_calls"},
    {"unmatched_sends"},
    {"unmatched_receives"},
    {"count", .group = "messages"},
    {"bytes", .group = "messages"},
    {"records", .group = "broadcasts"},
    {"deliveries", .group = "broadcasts"},
    {"delivered_bytes", .group = "broadcasts"},
};

static void add_numbers(tr_table *table, const int64_t *numbers, size_t count, bool are_known)
{
    for (size_t i = 0; i < count; i++)
        tr_table_number(table, are_known ? (double)numbers[i] : NAN);
}

tr_exhibit *tr_trace_info(const tr_excerpt *excerpt, const tr_survey *survey, GError **error)
{
    const tr_trace *trace = excerpt->trace;
    g_autofree int64_t *calls = g_new0(int64_t, trace->regions->len);
    counter c = {excerpt, .calls = calls};
    tr_play_counts counts;
    bool ok = tr_excerpt_play(
        excerpt, &(tr_listener){&c, .begin = on_begin, .call = on_call, .comm = on_comm}, &counts,
        error);
    g_auto(tr_sums) balances = c.balances;
    if (!ok)
        return NULL;
    tr_team_reduce(excerpt->team, &c.totals, sizeof c.totals, TR_TEAM_SUM);
    tr_team_reduce(excerpt->team, calls, trace->regions->len * sizeof *calls, TR_TEAM_SUM);
    tr_sums_close(&balances, excerpt->team);
    int64_t unmatched[2] = {0}, regions = 0;
    for (const tr_sum *channel = balances.entries; channel != tr_sums_end(&balances); channel++)
        unmatched[channel->count < 0] += ABS(channel->count);
    for (size_t r = 0; r < trace->regions->len; r++) {
        regions += calls[r] > 0;
        c.totals.calls += calls[r];
    }

    tr_exhibit *exhibit = tr_exhibit_new(excerpt, trace->path, HEADINGS, G_N_ELEMENTS(HEADINGS));
    tr_table *table = exhibit->table;
    exhibit->is_record = true;
    if (!trace->has_messages)
        tr_note(excerpt->notes, TR_NO_MESSAGES);
    for (size_t i = 0; i < trace->metadata.entries->len; i++)
        tr_table_column(table, (tr_heading){g_array_index(trace->metadata.entries, tr_meta, i).key,
                                            TR_CELL_META, "metadata"});
    tr_table_text(table, trace->format);
    add_numbers(table,
                (int64_t[]){(int64_t)tr_excerpt_count_ranks(excerpt),
                            (int64_t)tr_excerpt_count_tracks(excerpt), regions, c.totals.calls,
                            (int64_t)counts.events},
                5, true);
    tr_table_numbers(table,
                     (double[]){tr_seconds(excerpt, tr_window_length(excerpt->span)),
                                (double)tr_repairs(&counts), (double)counts.overlaps,
                                (double)counts.cut_tracks, survey->alignment.largest_offset_s,
                                survey->alignment.largest_drift},
                     6);
    add_numbers(table, (int64_t[]){c.totals.collectives, unmatched[0], unmatched[1]}, 3,
                trace->has_messages && !trace->is_message_driven);
    add_numbers(table, (int64_t[]){c.totals.messages, c.totals.bytes}, 2, trace->has_messages);
    add_numbers(table,
                (int64_t[]){c.totals.broadcasts, c.totals.deliveries, c.totals.broadcast_bytes}, 3,
                trace->is_message_driven);
    for (size_t i = 0; i < trace->metadata.entries->len; i++)
        tr_table_meta(table, &g_array_index(trace->metadata.entries, tr_meta, i));
    return exhibit;
}
