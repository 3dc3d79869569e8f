#include "analysis/trace/sums.h"
#include "analysis/trace/views.h"

typedef struct {
    int64_t calls, inclusive, exclusive;
} totals;

static void on_call(void *data, const tr_visit *call)
{
    totals *own = (totals *)data + call->region;
    own->calls++;
    tr_accumulate(&own->inclusive, call->covered);
    tr_accumulate(&own->exclusive, call->exclusive);
}

enum { NAME, EXCLUSIVE = 3, CHARTED = 8 };

static void draw(tr_exhibit *exhibit)
{
    size_t rows = MIN(tr_table_rows(exhibit->table), CHARTED);
    tr_chart *chart =
        tr_exhibit_draw(exhibit, TR_CHART_BAR, NULL, "Exclusive time over all ranks [s]");
    chart->no_legend = true;
    for (size_t row = 0; row < rows; row++)
        g_ptr_array_add(chart->x_labels, g_strdup(tr_table_cell(exhibit->table, row, NAME).text));
    if (rows == 0)
        return;
    tr_chart_series *series = tr_chart_add(chart, "exclusive", TR_ROLE_PLAIN);
    for (size_t row = 0; row < rows; row++)
        series->y[row] = tr_table_cell(exhibit->table, row, EXCLUSIVE).number;
}

tr_exhibit *tr_trace_flat(const tr_excerpt *excerpt, tr_play_counts *counts, GError **error)
{
    static const tr_heading HEADINGS[] = {{"name", TR_CELL_TEXT},
                                          {"calls"},
                                          {"inclusive_s"},
                                          {"exclusive_s"},
                                          {"share", TR_CELL_SHARE}};
    size_t regions = excerpt->trace->regions->len;
    g_autofree totals *sums = g_new0(totals, regions);
    if (!tr_excerpt_play(excerpt, &(tr_listener){sums, .call = on_call}, counts, error))
        return NULL;
    tr_team_reduce(excerpt->team, sums, regions * sizeof *sums, TR_TEAM_SUM);
    double all = 0;
    for (size_t r = 0; r < regions; r++)
        all += (double)sums[r].exclusive;

    tr_exhibit *exhibit = tr_exhibit_new(excerpt, "Time by region, summed over ranks and threads",
                                         HEADINGS, G_N_ELEMENTS(HEADINGS));
    exhibit->is_ranking = true;
    for (uint32_t r = 0; r < regions; r++) {
        if (sums[r].calls == 0)
            continue;
        tr_table_text(exhibit->table, tr_trace_region_at(excerpt->trace, r)->name);
        tr_table_numbers(exhibit->table,
                         (double[]){(double)sums[r].calls, tr_seconds(excerpt, sums[r].inclusive),
                                    tr_seconds(excerpt, sums[r].exclusive),
                                    (double)sums[r].exclusive / all},
                         4);
    }
    tr_table_rank(exhibit->table, 0, "exclusive_s", false, SIZE_MAX);
    draw(exhibit);
    return exhibit;
}
