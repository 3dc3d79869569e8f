#include "analysis/trace/gpu/views.h"

#include <inttypes.h>

#include "analysis/trace/stacks.h"
#include "base/text.h"
#include "data/trace/gpu_names.h"

enum { CHARTED_REGIONS = 8 };

static double share_of(const tr_gpu_time *time, tr_ticks part)
{
    return (double)part / (double)tr_window_length(time->span);
}

static tr_exhibit *new_exhibit(const tr_gpu_profile *profile, const char *title,
                               const tr_heading *headings, size_t count)
{
    tr_exhibit *exhibit = tr_exhibit_new(&profile->excerpt, title, headings, count);
    tr_ticks each = profile->total.span.to / (tr_ticks)profile->gpu_count;
    g_free(exhibit->subtitle);
    exhibit->subtitle =
        g_strdup_printf("%zu GPU%s, %s from first to last kernel%s", profile->gpu_count,
                        tr_plural(profile->gpu_count), tr_gpu_time_words(profile, each).text,
                        profile->gpu_count > 1 ? " on average" : "");
    return exhibit;
}

static tr_ticks overlap(const tr_gpu_time *time, int one, int other)
{
    return time->busy[one] - tr_gpu_exposed(time, one, other);
}

static const tr_heading BREAKDOWN[] = {{"rank"},
                                       {"gpu"},
                                       {"stream", TR_CELL_TEXT},
                                       {"from_s"},
                                       {"time_s"},
                                       {"compute_s"},
                                       {"communication_s"},
                                       {"copy_s"},
                                       {"compute_communication_s", .group = "overlap"},
                                       {"compute_copy_s", .group = "overlap"},
                                       {"communication_copy_s", .group = "overlap"},
                                       {"exposed_communication_s"},
                                       {"exposed_copy_s"},
                                       {"idle_s"},
                                       {"host_wait_s"},
                                       {"kernel_wait_s"},
                                       {"other_wait_s"},
                                       {"unknown_wait_s"},
                                       {"worst_s"},
                                       {"worst_at_s"}};

static void add_row(tr_table *table, const tr_excerpt *excerpt, const tr_gpu_time *time,
                    const tr_track_info *track, bool by_stream)
{
    tr_table_number(table, (double)tr_trace_rank(excerpt->trace, track->rank));
    tr_table_number(table, track->device);
    tr_table_text(table, by_stream ? track->name : NULL);
    tr_table_number(table, tr_instant(excerpt, time->span.from));
    tr_ticks length = tr_window_length(time->span), worst = tr_window_length(time->longest_gap);
    const tr_ticks lengths[] = {length,
                                time->busy[TR_GPU_COMPUTES],
                                time->busy[TR_GPU_COMMUNICATES],
                                time->busy[TR_GPU_COPIES],
                                overlap(time, TR_GPU_COMPUTES, TR_GPU_COMMUNICATES),
                                overlap(time, TR_GPU_COMPUTES, TR_GPU_COPIES),
                                overlap(time, TR_GPU_COMMUNICATES, TR_GPU_COPIES),
                                tr_gpu_part(time, TR_PART_EXPOSED_COMMUNICATION),
                                tr_gpu_part(time, TR_PART_EXPOSED_COPY),
                                length - time->busy[TR_GPU_BUSY],
                                time->idle[TR_HOST_WAIT],
                                time->idle[TR_KERNEL_WAIT],
                                time->idle[TR_OTHER_WAIT],
                                time->idle[TR_UNKNOWN_WAIT],
                                worst};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        tr_table_number(table, tr_seconds(excerpt, lengths[i]));
    tr_table_number(table, worst > 0 ? tr_instant(excerpt, time->longest_gap.from) : NAN);
}

/* A bar of the chart, and a row of the table for people. */
typedef struct {
    char *label;
    const tr_gpu_time *time;
} bar;

static void clear_bar(void *data)
{
    g_free(((bar *)data)->label);
}

/* Parts that no bar has are left out. */
static bool is_shown(const GArray *bars, int part)
{
    for (size_t b = 0; b < bars->len; b++)
        if (tr_gpu_part(g_array_index(bars, bar, b).time, part) > 0)
            return true;
    return part == TR_PART_COMPUTE;
}

static const char *part_label(int part)
{
    static const char *const LABELS[TR_GPU_PARTS] = {
        "compute", "communication", "copy", "host wait", "kernel wait", "other wait", "idle"};
    return LABELS[part];
}

static tr_table *brief_table(const GArray *bars, const char *what, const tr_excerpt *excerpt)
{
    tr_table *table = tr_table_new(NULL);
    bool shown[TR_GPU_PARTS];
    tr_table_columns(table, (tr_heading[]){{what, TR_CELL_TEXT}, {"time_s"}}, 2);
    for (int part = 0; part < TR_GPU_PARTS; part++) {
        shown[part] = is_shown(bars, part);
        if (shown[part])
            tr_table_column(table, (tr_heading){part_label(part), TR_CELL_SHARE});
    }
    for (size_t b = 0; b < bars->len; b++) {
        bar own = g_array_index(bars, bar, b);
        tr_table_text(table, tr_table_keep(table, own.label));
        tr_table_number(table, tr_seconds(excerpt, tr_window_length(own.time->span)));
        for (int part = 0; part < TR_GPU_PARTS; part++)
            if (shown[part])
                tr_table_number(table, share_of(own.time, tr_gpu_part(own.time, part)));
    }
    return table;
}

static void draw_bars(tr_exhibit *exhibit, const GArray *bars, const char *what)
{
    tr_chart *chart = tr_exhibit_draw(exhibit, TR_CHART_BAR, what, "Share of its time");
    chart->y.percent = true;
    g_auto(tr_stacks) stacks = tr_stacks_new();
    stacks.keeps_order = true;
    for (size_t b = 0; b < bars->len; b++)
        tr_stacks_bar(&stacks, g_strdup(g_array_index(bars, bar, b).label));
    for (int part = 0; part < TR_GPU_PARTS; part++) {
        for (size_t b = 0; b < bars->len; b++) {
            const tr_gpu_time *time = g_array_index(bars, bar, b).time;
            if (tr_gpu_part(time, part) > 0)
                tr_stacks_add(&stacks, b, part_label(part),
                              100 * share_of(time, tr_gpu_part(time, part)));
        }
    }
    tr_stacks_draw(&stacks, chart, TR_MAX_BARS);
}

/* The table's communication and copies are what nothing hides, so this tells of the rest. */
static char *describe_overlap(const tr_gpu_profile *profile)
{
    const tr_gpu_time *total = &profile->total;
    tr_ticks communication = overlap(total, TR_GPU_COMMUNICATES, TR_GPU_COMPUTES),
             copies = overlap(total, TR_GPU_COPIES, TR_GPU_COMPUTES | TR_GPU_COMMUNICATES);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    const struct {
        const char *name;
        tr_ticks hidden, all;
    } kinds[] = {{"communication", communication, total->busy[TR_GPU_COMMUNICATES]},
                 {"copies", copies, total->busy[TR_GPU_COPIES]}};
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
        if (kinds[k].hidden > 0)
            g_ptr_array_add(parts, g_strdup_printf("%s of the %s of %s",
                                                   tr_gpu_time_words(profile, kinds[k].hidden).text,
                                                   tr_gpu_time_words(profile, kinds[k].all).text,
                                                   kinds[k].name));
    g_autofree char *list = tr_text_list(parts, parts->len);
    return parts->len > 0 ? g_strdup_printf("Overlap hides %s.", list) : NULL;
}

static char *label_of(const tr_trace *trace, const tr_track_info *track, bool by_stream)
{
    int64_t rank = tr_trace_rank(trace, track->rank);
    if (by_stream && strstr(track->name, "GPU"))
        return g_strdup_printf("%" PRId64 " %s", rank, track->name);
    return g_strdup_printf("%" PRId64 " GPU %u%s%s", rank, track->device, by_stream ? " " : "",
                           by_stream ? track->name : "");
}

tr_exhibit *tr_gpu_breakdown(const tr_gpu_profile *profile, bool by_stream)
{
    const tr_trace *trace = profile->excerpt.trace;
    tr_exhibit *exhibit =
        new_exhibit(profile, by_stream ? "Time of each stream" : "Time of each GPU", BREAKDOWN,
                    G_N_ELEMENTS(BREAKDOWN));
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(bar));
    g_array_set_clear_func(bars, clear_bar);
    if (!by_stream && profile->gpu_count > 1)
        g_array_append_vals(bars, &(bar){g_strdup("all"), &profile->total}, 1);
    for (size_t t = 0; t < trace->tracks->len; t++) {
        const tr_gpu_time *time = by_stream ? &profile->streams[t] : &profile->gpus[t];
        const tr_track_info *track = tr_trace_track(trace, t);
        if (time->activities == 0)
            continue;
        add_row(exhibit->table, &profile->excerpt, time, track, by_stream);
        g_array_append_vals(bars, &(bar){label_of(trace, track, by_stream), time}, 1);
    }
    exhibit->brief = brief_table(bars, "rank", &profile->excerpt);
    exhibit->footnote = by_stream ? NULL : describe_overlap(profile);
    draw_bars(exhibit, bars, by_stream ? "Rank and stream" : "Rank and GPU");
    return exhibit;
}

/* The table's first column has the names, and its last the shares. */
static tr_exhibit *rank_and_draw(tr_exhibit *exhibit)
{
    const tr_table *table = exhibit->table;
    tr_table_rank(exhibit->table, 0, "share", false, SIZE_MAX);
    exhibit->is_ranking = true;
    size_t rows = MIN(tr_table_rows(table), CHARTED_REGIONS);
    tr_chart *chart = tr_exhibit_draw(exhibit, TR_CHART_BAR, NULL, "Share of the GPUs' time");
    chart->y.percent = chart->no_legend = true;
    for (size_t row = 0; row < rows; row++)
        g_ptr_array_add(chart->x_labels, g_strdup(tr_table_cell(table, row, 0).text));
    tr_chart_series *series = rows > 0 ? tr_chart_add(chart, "share", TR_ROLE_PLAIN) : NULL;
    for (size_t row = 0; row < rows; row++)
        series->y[row] = 100 * tr_table_cell(table, row, table->headings->len - 1).number;
    return exhibit;
}

tr_exhibit *tr_gpu_kernels(const tr_gpu_profile *profile)
{
    static const tr_heading HEADINGS[] = {{"name", TR_CELL_TEXT},
                                          {"kind", TR_CELL_TEXT},
                                          {"calls"},
                                          {"time_s"},
                                          {"share", TR_CELL_SHARE}};
    tr_exhibit *exhibit =
        new_exhibit(profile, "Kernels and copies", HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (uint32_t r = 0; r < profile->region_count; r++) {
        const tr_trace_region *region = tr_trace_region_at(profile->excerpt.trace, r);
        tr_gpu_region own = profile->regions[r];
        if (own.calls == 0)
            continue;
        tr_table_text(exhibit->table, region->name);
        tr_table_text(exhibit->table, tr_region_kind_name(region->kind));
        tr_table_numbers(exhibit->table,
                         (double[]){(double)own.calls, tr_seconds(&profile->excerpt, own.running),
                                    share_of(&profile->total, own.running)},
                         3);
    }
    return rank_and_draw(exhibit);
}

static void add_host_row(tr_table *table, const tr_gpu_profile *profile, const char *name,
                         tr_ticks inclusive, tr_ticks exclusive)
{
    if (inclusive == 0)
        return;
    tr_table_text(table, name);
    tr_table_numbers(table,
                     (double[]){tr_seconds(&profile->excerpt, inclusive),
                                tr_seconds(&profile->excerpt, exclusive),
                                share_of(&profile->total, exclusive)},
                     3);
}

tr_exhibit *tr_gpu_host_waits(const tr_gpu_profile *profile)
{
    static const tr_heading HEADINGS[] = {
        {"name", TR_CELL_TEXT}, {"inclusive_s"}, {"exclusive_s"}, {"share", TR_CELL_SHARE}};
    tr_exhibit *exhibit = new_exhibit(profile, "Where the host is while a GPU waits for it",
                                      HEADINGS, G_N_ELEMENTS(HEADINGS));
    tr_ticks rest = profile->total.idle[TR_HOST_WAIT];
    for (uint32_t r = 0; r < profile->region_count; r++) {
        tr_gpu_region own = profile->regions[r];
        add_host_row(exhibit->table, profile, tr_trace_region_at(profile->excerpt.trace, r)->name,
                     own.inclusive, own.exclusive);
        rest -= MIN(own.exclusive, rest);
    }
    add_host_row(exhibit->table, profile, TR_NO_REGION_NAME, rest, rest);
    return rank_and_draw(exhibit);
}
