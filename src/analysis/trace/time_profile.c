#include "analysis/trace/stacks.h"
#include "analysis/trace/views.h"

typedef struct {
    const tr_excerpt *excerpt;
    size_t intervals;
    tr_sums times; /* by interval and part */

    size_t interval;
    tr_ticks interval_end;
} binner;

static void on_begin(void *data, size_t track G_GNUC_UNUSED)
{
    binner *b = data;
    b->interval_end = INT64_MIN;
}

static void on_stretch(void *data, const tr_stretch *stretch)
{
    binner *b = data;
    tr_window span = b->excerpt->span;
    if (stretch->activity == TR_ACTIVITY_OUTSIDE)
        return;
    for (tr_ticks at = stretch->from, to = MIN(stretch->to, span.to); at < to;
         at = b->interval_end) {
        if (at >= b->interval_end) {
            b->interval = tr_interval_of(span, b->intervals, at);
            b->interval_end = tr_interval_start(span, b->intervals, b->interval + 1);
        }
        tr_sums_add(&b->times, (uint32_t)b->interval, tr_part_of(stretch), 0,
                    MIN(to, b->interval_end) - at);
    }
}

/* Overhead is what the regions leave of the interval. */
static void add_overhead(tr_sums *times, const tr_excerpt *excerpt, size_t intervals)
{
    tr_sums_close(times, excerpt->team);
    g_auto(tr_sums) busy = *times;
    *times = (tr_sums){0};
    double tracks = (double)tr_excerpt_count_tracks(excerpt);
    for (uint32_t i = 0; i < intervals; i++) {
        tr_ticks width = tr_interval_start(excerpt->span, intervals, i + 1) -
                         tr_interval_start(excerpt->span, intervals, i);
        tr_sums_add(times, i, TR_PART_OVERHEAD, 0,
                    (double)width * tracks < 9e18 ? width * (int64_t)tracks : INT64_MAX);
    }
    for (const tr_sum *entry = busy.entries; entry != tr_sums_end(&busy); entry++) {
        tr_sums_add(times, entry->row, entry->column, 0, entry->amount);
        tr_sums_add(times, entry->row, TR_PART_OVERHEAD, 0, -entry->amount);
    }
    tr_sums_close(times, NULL);
}

tr_exhibit *tr_trace_time_profile(const tr_excerpt *excerpt, size_t intervals, GError **error)
{
    static const tr_heading HEADINGS[] = {{"from_s"},
                                          {"to_s"},
                                          {"name", TR_CELL_TEXT},
                                          {"kind", TR_CELL_TEXT},
                                          {"time_s"},
                                          {"share", TR_CELL_SHARE}};
    intervals = tr_usable_intervals(excerpt, intervals);
    binner b = {excerpt, intervals};
    bool ok = tr_excerpt_play(excerpt, &(tr_listener){&b, .begin = on_begin, .stretch = on_stretch},
                              NULL, error);
    g_auto(tr_sums) times = b.times;
    if (!ok)
        return NULL;
    add_overhead(&times, excerpt, intervals);

    tr_exhibit *exhibit = tr_exhibit_new(excerpt, "Time profile", HEADINGS, G_N_ELEMENTS(HEADINGS));
    g_auto(tr_stacks) stacks = tr_stacks_new();
    for (size_t i = 0; i < intervals; i++)
        tr_stacks_bar(&stacks, tr_interval_label(excerpt, intervals, i));
    double tracks = (double)tr_excerpt_count_tracks(excerpt);
    for (const tr_sum *entry = times.entries; entry != tr_sums_end(&times); entry++) {
        tr_ticks from = tr_interval_start(excerpt->span, intervals, entry->row),
                 to = tr_interval_start(excerpt->span, intervals, entry->row + 1);
        double share = (double)entry->amount / (double)(to - from) / tracks;
        if (entry->amount == 0)
            continue;
        const char *name = tr_part_name(excerpt->trace, entry->column);
        tr_table_numbers(exhibit->table,
                         (double[]){tr_instant(excerpt, from), tr_instant(excerpt, to)}, 2);
        tr_table_text(exhibit->table, name);
        tr_table_text(exhibit->table, tr_part_kind(excerpt->trace, entry->column));
        tr_table_numbers(exhibit->table, (double[]){tr_seconds(excerpt, entry->amount), share}, 2);
        tr_stacks_add(&stacks, entry->row, name, 100 * share);
    }
    exhibit->brief = tr_stacks_table(&stacks, "from_s", TR_CELL_SHARE);
    tr_chart *chart =
        tr_exhibit_draw(exhibit, TR_CHART_BAR, "Time [s]", "Share of the ranks' time");
    chart->y.percent = true;
    tr_stacks_draw(&stacks, chart, TR_MAX_BARS);
    return exhibit;
}
