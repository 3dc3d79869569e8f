#include "analysis/assess/roofline.h"

#include "analysis/assess/verdict.h"

/* The triad counts 32 bytes for each 40 that it moves, since a store first fetches its line. So a
 * loop that only reads may beat it by this much. */
static const double BANDWIDTH_SLACK = 1.25, PEAK_SLACK = 1.05;

double tr_roof_rate(const tr_roofline *r, const tr_ceiling *ceiling, double cores)
{
    return r->is_fixed && ceiling ? ceiling->one_core : tr_ceiling_on(r->hardware, ceiling, cores);
}

tr_placement tr_place(const tr_roofline *r, const tr_work *w)
{
    const tr_hardware *h = r->hardware;
    const tr_ceiling *peak = NULL, *enough = NULL, *fastest = NULL;
    for (const tr_ceiling *c = h->ceilings; c < h->ceilings + h->count; c++) {
        double rate = tr_roof_rate(r, c, w->cores);
        const tr_ceiling **best = c->is_bandwidth ? &fastest : &peak;
        if (rate > 0 && !(rate <= tr_roof_rate(r, *best, w->cores)))
            *best = c;
        if (c->is_bandwidth && BANDWIDTH_SLACK * rate >= w->bytes_per_s &&
            !(rate >= tr_roof_rate(r, enough, w->cores)))
            enough = c;
    }
    if (!peak || !fastest || !(w->flops_per_s + w->bytes_per_s > 0))
        return (tr_placement){NULL, NAN};
    const tr_ceiling *level = enough ? enough : fastest;
    double of_peak = w->flops_per_s / tr_roof_rate(r, peak, w->cores),
           of_level = w->bytes_per_s / tr_roof_rate(r, level, w->cores);
    return (tr_placement){of_level > of_peak ? level : peak, fmax(of_level, of_peak),
                          !enough || of_peak > PEAK_SLACK};
}

static int by_time(const void *left, const void *right)
{
    const tr_work *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

GArray *tr_longest_work(const GArray *work)
{
    GArray *sorted = g_array_copy((GArray *)work);
    g_array_sort(sorted, by_time);
    return sorted;
}

tr_table *tr_roofline_table(const tr_roofline *r, size_t top, tr_notes *notes)
{
    static const tr_heading HEADINGS[] = {{"name", TR_CELL_TEXT},
                                          {"time_s"},
                                          {"cores", .optional = true},
                                          {"gflops_per_s", .title = "GFLOP/s"},
                                          {"gbytes_per_s", .title = "GB/s"},
                                          {"intensity", .unit = "FLOP/B"},
                                          {"bound", TR_CELL_TEXT, .optional = true},
                                          {"ceiling", TR_CELL_TEXT},
                                          {"reached", TR_CELL_SHARE}};
    g_autoptr(GArray) work = tr_longest_work(r->work);
    tr_table *table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    size_t above = 0;
    for (size_t i = 0; i < work->len; i++) {
        const tr_work *w = &g_array_index(work, tr_work, i);
        tr_placement p = tr_place(r, w);
        above += p.is_above;
        if (i >= top)
            continue;
        tr_table_text(table, tr_table_keep(table, w->name));
        tr_table_numbers(table,
                         (double[]){w->seconds, w->cores, w->flops_per_s / 1e9,
                                    w->bytes_per_s / 1e9,
                                    w->bytes_per_s > 0 ? w->flops_per_s / w->bytes_per_s : NAN},
                         5);
        tr_table_text(table, !p.roof ? NULL : p.roof->is_bandwidth ? "bandwidth" : "compute");
        tr_table_text(table, p.roof ? p.roof->name : NULL);
        tr_table_number(table, p.share);
    }
    if (above > 0)
        tr_note(
            notes,
            "%zu of %u points are above all ceilings: these are another machine's, or the counts "
            "include data that never left a cache",
            above, work->len);
    return table;
}

char *tr_roofline_verdict(const tr_roofline *r)
{
    const tr_hardware *h = r->hardware;
    double seconds[TR_MAX_CEILINGS] = {0}, reached[TR_MAX_CEILINGS] = {0}, all = 0, above = 0;
    size_t main = 0;
    for (size_t i = 0; i < r->work->len; i++) {
        const tr_work *w = &g_array_index(r->work, tr_work, i);
        tr_placement p = tr_place(r, w);
        if (!p.roof)
            continue;
        size_t c = (size_t)(p.roof - h->ceilings);
        all += w->seconds;
        above += p.is_above ? w->seconds : 0;
        seconds[c] += w->seconds;
        reached[c] += w->seconds * p.share;
        main = seconds[c] > seconds[main] ? c : main;
    }
    if (!(all > 0))
        return g_strdup("To tell which ceiling binds takes both counts, a peak and a bandwidth.");
    if (above > all / 2)
        return g_strdup(
            "Most of the counted time is above all ceilings, so none of these binds it.");
    return g_strdup_printf("The %s %s binds %s of the counted time, which reaches %s of it.",
                           h->ceilings[main].name,
                           h->ceilings[main].is_bandwidth ? "bandwidth" : "peak",
                           tr_quantity_text(seconds[main] / all, "%").text,
                           tr_quantity_text(reached[main] / seconds[main], "%").text);
}
