#include "analysis/trace/pop.h"

static const tr_heading HEADINGS[] = {{"parallel", TR_CELL_SHARE},
                                      {"load_balance", TR_CELL_SHARE},
                                      {"communication", TR_CELL_SHARE},
                                      {"serialisation", TR_CELL_SHARE},
                                      {"transfer", TR_CELL_SHARE},
                                      {"from_s"},
                                      {"to_s"},
                                      {"mean_useful_s"},
                                      {"max_useful_s"},
                                      {"ideal_s"},
                                      {"busiest_rank"}};

static void draw(tr_exhibit *exhibit)
{
    enum { METRICS = 5 };
    const double acceptable = 80;
    tr_chart *chart =
        tr_exhibit_draw(exhibit, TR_CHART_BAR, NULL, "Efficiency (above the line is acceptable)");
    chart->y.percent = chart->no_legend = true;
    /* Missing metrics come last. They get no bar, since an empty place would look like 0. */
    for (size_t m = 0; m < METRICS && !isnan(tr_table_cell(exhibit->table, 0, m).number); m++)
        g_ptr_array_add(chart->x_labels, g_strdelimit(g_strdup(HEADINGS[m].name), "_", ' '));
    if (chart->x_labels->len == 0)
        return;
    tr_chart_series *series = tr_chart_add(chart, "efficiency", TR_ROLE_PLAIN);
    for (size_t m = 0; m < chart->x_labels->len; m++)
        series->y[m] = 100 * tr_table_cell(exhibit->table, 0, m).number;
    tr_chart_guide(chart, (tr_guide){.at = acceptable});
}

tr_exhibit *tr_pop_exhibit(const tr_excerpt *excerpt, const char *title, tr_pop_times times)
{
    double mean = times.mean_useful, most = times.max_useful, second = excerpt->trace->ticks_per_s;
    tr_exhibit *exhibit = tr_exhibit_new(excerpt, title, HEADINGS, G_N_ELEMENTS(HEADINGS));
    exhibit->is_record = true;
    tr_table_numbers(exhibit->table,
                     (double[]){mean / times.length, mean / most, most / times.length,
                                most / times.ideal, times.ideal / times.length,
                                tr_instant(excerpt, times.span.from),
                                tr_instant(excerpt, times.span.to), mean / second, most / second,
                                times.ideal / second, times.busiest_rank},
                     G_N_ELEMENTS(HEADINGS));
    draw(exhibit);
    return exhibit;
}
