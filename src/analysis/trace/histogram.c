#include "analysis/trace/usage.h"
#include "analysis/trace/views.h"
#include "base/number.h"

typedef struct {
    const tr_excerpt *excerpt;
    tr_histogram_opts opts;
    double *edges; /* the lower one of each bin; the last bin has no upper one */
    size_t count;
    tr_sums bins; /* by bin and region */
} histogram;

/* Bins that grow go by 1, 2, 5 from the decade of the clock's tick, or by powers of two from a
 * byte. Edges are rounded as they are printed, so that a duration of 0.3 s falls into the bin from
 * 0.3 s. */
static void place_edges(histogram *s)
{
    enum { GROWING_BINS = 48, EXACT_DIGITS = 13 };
    s->count = s->opts.width > 0 ? s->opts.bins + 1 : GROWING_BINS;
    s->edges = g_new0(double, s->count);
    double finest = CLAMP(floor(-log10(s->excerpt->trace->ticks_per_s)), -9, 0);
    for (size_t i = s->opts.width > 0 ? 0 : 1; i < s->count; i++) {
        size_t decade = (i - 1) / 3;
        double edge = s->opts.width > 0 ? s->opts.least + (double)i * s->opts.width
                      : s->opts.kind == TR_HISTOGRAM_SIZES
                          ? ldexp(1, (int)i - 1)
                          : (double[]){1, 2, 5}[(i - 1) % 3] * pow(10, (double)decade + finest);
        if (!tr_parse_number(tr_str_of(tr_number_short(edge, EXACT_DIGITS).text), &s->edges[i]))
            s->edges[i] = INFINITY;
    }
}

static void add(histogram *s, double value, uint32_t region, int64_t amount)
{
    size_t low = 0;
    for (size_t rest = s->count; rest > 1; rest -= rest / 2)
        low += s->edges[low + rest / 2] <= value ? rest / 2 : 0;
    if (value >= s->opts.least)
        tr_sums_add(&s->bins, (uint32_t)low, region, 1, amount);
}

/* Projections counts the executions of entry methods, and not idleness or packing. */
static void on_call(void *data, const tr_visit *call)
{
    histogram *s = data;
    const tr_trace *trace = s->excerpt->trace;
    if (!trace->is_message_driven || strstr(tr_trace_region_at(trace, call->region)->name, "::"))
        add(s, tr_seconds(s->excerpt, call->leave - call->enter), call->region,
            call->leave - call->enter);
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    histogram *s = data;
    const tr_visit *call = tr_player_innermost(player);
    if (event->kind == TR_COMM_SEND && event->fan_out == 0 &&
        tr_window_holds(s->excerpt->window, event->time))
        add(s, (double)event->bytes,
            s->excerpt->trace->is_message_driven ? event->target
            : call                               ? call->region
                                                 : TR_PART_OVERHEAD,
            (int64_t)event->bytes);
}

static bool fill(histogram *s, GError **error)
{
    const tr_excerpt *excerpt = s->excerpt;
    if (s->opts.kind != TR_HISTOGRAM_IDLE) {
        bool of_sizes = s->opts.kind == TR_HISTOGRAM_SIZES;
        tr_listener listener = {s, .call = of_sizes ? NULL : on_call,
                                .comm = of_sizes ? on_comm : NULL};
        if ((of_sizes && !tr_require_messages(excerpt->trace, error)) ||
            !tr_excerpt_play(excerpt, &listener, NULL, error))
            return false;
        tr_sums_close(&s->bins, excerpt->team);
        return true;
    }
    g_auto(tr_usage) usage;
    if (!tr_measure_usage(&usage, excerpt, error))
        return false;
    for (size_t t = 0; t < excerpt->trace->tracks->len; t++)
        if (tr_excerpt_shows(excerpt, t))
            add(s, 100 * (double)usage.idle[t] / (double)MAX(tr_window_length(excerpt->span), 1), 0,
                usage.idle[t]);
    tr_sums_close(&s->bins, NULL);
    return true;
}

static char *edge_label(tr_histogram_kind kind, double edge)
{
    static const char *const TIMES[] = {"ns", "µs", "ms", "s"}, *const SIZES[] = {"B", "KiB", "MiB",
                                                                                  "GiB"};
    if (kind == TR_HISTOGRAM_IDLE || edge == 0)
        return g_strconcat(tr_number_short(edge, 6).text, kind == TR_HISTOGRAM_IDLE ? "%" : NULL,
                           NULL);
    bool is_size = kind == TR_HISTOGRAM_SIZES;
    size_t unit = 0;
    for (edge *= is_size ? 1 : 1e9;
         unit < 3 && (is_size ? fmod(edge, 1024) == 0 : edge >= 999.9999); unit++)
        edge /= is_size ? 1024 : 1000;
    return g_strdup_printf("%s %s", tr_number_short(edge, 9).text, (is_size ? SIZES : TIMES)[unit]);
}

static const struct {
    const char *title, *from, *to, *amount, *x, *y;
} KINDS[] = {
    [TR_HISTOGRAM_DURATIONS] = {"Calls by their duration", "from_s", "to_s", "time_s",
                                "Duration, at least", "Calls"},
    [TR_HISTOGRAM_TIME] = {"Seconds in calls, by their duration", "from_s", "to_s", "time_s",
                           "Duration, at least", "Time [s]"},
    [TR_HISTOGRAM_SIZES] = {"Messages by their size", "from_bytes", "to_bytes", "bytes",
                            "Size, at least", "Messages"},
    [TR_HISTOGRAM_IDLE] = {"Ranks by the time that they are idle or in MPI", "from_percent",
                           "to_percent", "time_s", "Idle or in MPI, at least", "Ranks"},
};

tr_exhibit *tr_trace_histogram(const tr_excerpt *excerpt, tr_histogram_opts opts, GError **error)
{
    if (opts.kind == TR_HISTOGRAM_IDLE && opts.width == 0)
        opts = (tr_histogram_opts){opts.kind, opts.least, .width = 10, .bins = 10};
    histogram s = {excerpt, opts};
    place_edges(&s);
    bool ok = fill(&s, error);
    g_autofree double *edges = s.edges;
    g_auto(tr_sums) bins = s.bins;
    if (!ok)
        return NULL;
    const tr_heading headings[] = {{KINDS[opts.kind].from},
                                   {KINDS[opts.kind].to},
                                   {"name", TR_CELL_TEXT},
                                   {"count"},
                                   {KINDS[opts.kind].amount}};
    tr_exhibit *exhibit =
        tr_exhibit_new(excerpt, KINDS[opts.kind].title, headings, G_N_ELEMENTS(headings));
    g_auto(tr_stacks) stacks = tr_stacks_new();
    size_t first = opts.width > 0 || bins.count == 0 ? 0 : bins.entries[0].row;
    for (size_t bin = first; bins.count > 0 && bin <= bins.entries[bins.count - 1].row; bin++)
        tr_stacks_bar(&stacks, edge_label(opts.kind, edges[bin]));
    for (const tr_sum *entry = bins.entries; entry != tr_sums_end(&bins); entry++) {
        const char *name =
            opts.kind == TR_HISTOGRAM_IDLE ? "ranks" : tr_part_name(excerpt->trace, entry->column);
        double amount = opts.kind == TR_HISTOGRAM_SIZES ? (double)entry->amount
                                                        : tr_seconds(excerpt, entry->amount);
        tr_table_numbers(
            exhibit->table,
            (double[]){edges[entry->row], entry->row + 1 < s.count ? edges[entry->row + 1] : NAN},
            2);
        tr_table_text(exhibit->table, name);
        tr_table_numbers(exhibit->table, (double[]){(double)entry->count, amount}, 2);
        tr_stacks_add(&stacks, entry->row - first, name,
                      opts.kind == TR_HISTOGRAM_TIME ? amount : (double)entry->count);
    }
    exhibit->brief = tr_stacks_table(&stacks, "at least", TR_CELL_NUMBER);
    tr_stacks_draw(&stacks,
                   tr_exhibit_draw(exhibit, TR_CHART_BAR, KINDS[opts.kind].x, KINDS[opts.kind].y),
                   SIZE_MAX - 1);
    return exhibit;
}
