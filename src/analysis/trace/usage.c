#include "analysis/trace/usage.h"

#include "analysis/trace/views.h"

typedef struct {
    const tr_excerpt *excerpt;
    tr_usage *usage;
    size_t track;
    tr_sums own; /* by part; `count` is the time spent on sending in it */
} usage_state;

static void on_begin(void *data, size_t track)
{
    ((usage_state *)data)->track = track;
}

static void on_stretch(void *data, const tr_stretch *stretch)
{
    usage_state *a = data;
    if (stretch->activity != TR_ACTIVITY_OUTSIDE)
        tr_sums_add(&a->own, 0, tr_part_of(stretch), 0, stretch->to - stretch->from);
    if (stretch->activity == TR_ACTIVITY_IDLE)
        a->usage->idle[a->track] += stretch->to - stretch->from;
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    usage_state *a = data;
    const tr_visit *call = tr_player_innermost(player);
    tr_window span = a->excerpt->span;
    if (event->duration > 0)
        tr_sums_add(&a->own, 0, call ? call->region : TR_PART_OVERHEAD,
                    tr_window_clamp(span, event->time + event->duration) -
                        tr_window_clamp(span, event->time),
                    0);
}

static void on_end(void *data, size_t track, tr_window life G_GNUC_UNUSED)
{
    usage_state *a = data;
    tr_ticks rest = tr_window_length(a->excerpt->span), sending = 0;
    for (const tr_sum *entry = a->own.entries; entry != tr_sums_end(&a->own); entry++)
        rest -= entry->amount;
    tr_sums_add(&a->own, 0, TR_PART_OVERHEAD, 0, rest);
    for (const tr_sum *entry = a->own.entries; entry != tr_sums_end(&a->own); entry++) {
        tr_ticks moved = CLAMP(entry->count, 0, MAX(entry->amount, 0));
        sending += moved;
        if (entry->amount > moved || entry->column == TR_PART_OVERHEAD)
            tr_sums_add(&a->usage->times, (uint32_t)track, entry->column, 0, entry->amount - moved);
    }
    if (sending > 0)
        tr_sums_add(&a->usage->times, (uint32_t)track, TR_PART_SENDING, 0, sending);
    tr_sums_clear(&a->own);
}

bool tr_measure_usage(tr_usage *usage, const tr_excerpt *excerpt, GError **error)
{
    size_t tracks = excerpt->trace->tracks->len;
    *usage = (tr_usage){.idle = g_new0(int64_t, tracks)};
    usage_state a = {excerpt, usage};
    tr_listener listener = {&a, .begin = on_begin, .stretch = on_stretch, .comm = on_comm,
                            .end = on_end};
    if (!tr_excerpt_play(excerpt, &listener, NULL, error))
        return false;
    tr_sums_close(&usage->times, excerpt->team);
    tr_team_reduce(excerpt->team, usage->idle, tracks * sizeof *usage->idle, TR_TEAM_SUM);
    return true;
}

void tr_usage_clear(tr_usage *usage)
{
    tr_sums_clear(&usage->times);
    g_free(usage->idle);
}

tr_exhibit *tr_trace_usage(const tr_excerpt *excerpt, GError **error)
{
    static const tr_heading HEADINGS[] = {{"rank"},
                                          {"thread"},
                                          {"name", TR_CELL_TEXT},
                                          {"kind", TR_CELL_TEXT},
                                          {"time_s"},
                                          {"share", TR_CELL_SHARE}};
    const tr_trace *trace = excerpt->trace;
    g_auto(tr_usage) usage;
    if (!tr_measure_usage(&usage, excerpt, error))
        return NULL;
    tr_exhibit *exhibit =
        tr_exhibit_new(excerpt, "Usage profile", HEADINGS, G_N_ELEMENTS(HEADINGS));
    g_auto(tr_stacks) stacks = tr_stacks_new();
    size_t tracks = tr_excerpt_count_tracks(excerpt), bar = 0;
    bool has_mean = tracks > 1 && tracks < TR_MAX_BARS; /* beyond, the chart has means throughout */
    if (has_mean)
        tr_stacks_bar(&stacks, g_strdup("mean"));
    for (const tr_sum *entry = usage.times.entries; entry != tr_sums_end(&usage.times); entry++) {
        if (entry == usage.times.entries || entry[-1].row != entry->row)
            bar = tr_stacks_bar(&stacks, tr_track_label(trace, entry->row));
        if (entry->amount == 0)
            continue;
        const tr_track_info *track = tr_trace_track(trace, entry->row);
        const char *name = tr_part_name(trace, entry->column);
        double share = (double)entry->amount / (double)tr_window_length(excerpt->span);
        tr_table_numbers(exhibit->table,
                         (double[]){(double)tr_trace_rank(trace, track->rank), track->thread}, 2);
        tr_table_text(exhibit->table, name);
        tr_table_text(exhibit->table, tr_part_kind(trace, entry->column));
        tr_table_numbers(exhibit->table, (double[]){tr_seconds(excerpt, entry->amount), share}, 2);
        tr_stacks_add(&stacks, bar, name, 100 * share);
        if (has_mean)
            tr_stacks_add(&stacks, 0, name, 100 * share / (double)tracks);
    }
    exhibit->brief = tr_stacks_table(&stacks, "rank", TR_CELL_SHARE);
    tr_chart *chart = tr_exhibit_draw(exhibit, TR_CHART_BAR, "Rank", "Share of the window");
    chart->y.percent = true;
    tr_stacks_draw(&stacks, chart, TR_MAX_BARS);
    return exhibit;
}
