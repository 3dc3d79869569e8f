#include "report/trace/gpu.h"

#include "analysis/trace/gpu/views.h"
#include "report/trace/exhibits.h"
#include "report/trace/links.h"

/* The tracks of a breakdown's rows. A first row for all GPUs has that of the longest gap. */
typedef struct {
    const tr_excerpt *excerpt;
    const tr_gpu_time *times; /* by track */
    GArray *tracks;
} breakdown;

static breakdown breakdown_of(const tr_gpu_profile *profile, bool by_stream)
{
    breakdown b = {&profile->excerpt, by_stream ? profile->streams : profile->gpus,
                   g_array_new(false, false, sizeof(size_t))};
    size_t worst = 0;
    for (size_t t = 0; t < profile->excerpt.trace->tracks->len; t++) {
        if (b.times[t].activities == 0)
            continue;
        if (b.tracks->len == 0 ||
            tr_window_length(b.times[t].longest_gap) > tr_window_length(b.times[worst].longest_gap))
            worst = t;
        g_array_append_val(b.tracks, t);
    }
    if (!by_stream && profile->gpu_count > 1)
        g_array_prepend_val(b.tracks, worst);
    return b;
}

static char *link_gap(const void *data, const tr_table *table G_GNUC_UNUSED, size_t row)
{
    const breakdown *b = data;
    size_t track = g_array_index(b->tracks, size_t, row);
    tr_window gap = b->times[track].longest_gap;
    return gap.to > gap.from ? tr_gap_link(b->excerpt, track, gap) : NULL;
}

/* The table of kernels also has the time that others hide, so this one says that it has not. */
static void say_exposed(tr_table *brief)
{
    for (size_t c = 0; c < brief->headings->len; c++) {
        tr_heading *heading = &g_array_index(brief->headings, tr_heading, c);
        if (strcmp(heading->name, "communication") == 0)
            heading->name = tr_gpu_part_name(TR_PART_EXPOSED_COMMUNICATION);
        else if (strcmp(heading->name, "copy") == 0)
            heading->name = tr_gpu_part_name(TR_PART_EXPOSED_COPY);
    }
}

static char *link_name(const void *index, const tr_table *table, size_t row)
{
    return tr_longest_call_link(index, tr_table_cell(table, row, 0).text);
}

/* To the longest call of the largest communication or copy, if the loss is that. */
static char *link_exposed(const tr_trace_index *index, const char *loss, const tr_table *kernels)
{
    const char *kind = g_strcmp0(loss, tr_gpu_part_name(TR_PART_EXPOSED_COMMUNICATION)) == 0
                           ? tr_region_kind_name(TR_REGION_COMMUNICATION)
                       : g_strcmp0(loss, tr_gpu_part_name(TR_PART_EXPOSED_COPY)) == 0
                           ? tr_region_kind_name(TR_REGION_COPY)
                           : NULL;
    for (size_t row = 0; kind && row < tr_table_rows(kernels); row++)
        if (strcmp(tr_table_get(kernels, row, "kind").text, kind) == 0)
            return link_name(index, kernels, row);
    return NULL;
}

void tr_put_gpus(tr_page *page, const tr_trace_index *index, const tr_gpu_profile *profile)
{
    g_autoptr(tr_exhibit) finding = tr_gpu_finding(profile), kernels = tr_gpu_kernels(profile),
                          host = tr_gpu_host_waits(profile),
                          efficiency = tr_gpu_efficiency(profile);
    const char *loss = tr_table_get(finding->table, 0, "state").text;
    g_autofree char *link = link_exposed(index, loss, kernels->table);
    tr_json_open(&page->json, "gpu", '{');
    for (int by_stream = 0; by_stream <= 1; by_stream++) {
        g_autoptr(tr_exhibit) exhibit = tr_gpu_breakdown(profile, by_stream);
        breakdown b = breakdown_of(profile, by_stream);
        say_exposed(exhibit->brief);
        tr_put_exhibit(page, by_stream ? "streams" : "gpus", exhibit, link_gap, &b);
        if (!link && !by_stream)
            link = link_gap(&b, NULL, 0);
        g_array_unref(b.tracks);
    }
    tr_put_finding(page, "GPU", finding, NULL, link);
    tr_put_exhibit(page, "kernels", kernels, link_name, index);
    if (tr_table_rows(host->table) > 0)
        tr_put_exhibit(page, "host", host, link_name, index);
    if (profile->gpu_count > 1)
        tr_put_efficiency(page, efficiency);
    tr_json_close(&page->json, '}');
}
