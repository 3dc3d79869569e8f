#include "data/result/chart.h"

#include <math.h>

static void free_series(void *data)
{
    tr_chart_series *series = data;
    g_free(series->name);
    g_free(series->context);
    g_free(series->suffix);
    g_free(series->y);
    g_free(series);
}

tr_chart *tr_chart_new(tr_chart_kind kind)
{
    tr_chart *chart = g_new(tr_chart, 1);
    *chart = (tr_chart){
        .kind = kind,
        .x = {.min = NAN, .max = NAN},
        .y = {.min = NAN, .max = NAN},
        .x_labels = g_ptr_array_new_with_free_func(g_free),
        .series = g_ptr_array_new_with_free_func(free_series),
        .guides = g_array_new(false, false, sizeof(tr_guide)),
        .width_in = 12,
        .height_in = 7,
    };
    return chart;
}

void tr_chart_free(tr_chart *chart)
{
    g_free(chart->title);
    g_free(chart->subtitle);
    g_free(chart->legend_title);
    g_free(chart->x.label);
    g_free(chart->y.label);
    g_ptr_array_unref(chart->x_labels);
    g_free(chart->x_values);
    g_ptr_array_unref(chart->series);
    for (size_t i = 0; i < chart->guides->len; i++)
        g_free(g_array_index(chart->guides, tr_guide, i).label);
    g_array_unref(chart->guides);
    g_free(chart);
}

tr_chart_series *tr_chart_add(tr_chart *chart, const char *name, tr_series_role role)
{
    size_t count = chart->x_labels->len;
    double *values = tr_missing_values(3 * count);
    tr_chart_series *series = g_new(tr_chart_series, 1);
    *series = (tr_chart_series){.name = g_strdup(name),
                                .role = role,

                                .y = values,
                                .low = values + count,
                                .high = values + 2 * count};
    g_ptr_array_add(chart->series, series);
    return series;
}

void tr_chart_guide(tr_chart *chart, tr_guide guide)
{
    g_array_append_val(chart->guides, guide);
}

void tr_chart_set(tr_chart_series *series, size_t x, const tr_tally *repeats, double factor)
{
    if (repeats->count == 0 || !isfinite(repeats->min * factor) || !isfinite(repeats->max * factor))
        return;
    series->y[x] = repeats->mean * factor;
    series->low[x] = MIN(repeats->min * factor, repeats->max * factor);
    series->high[x] = MAX(repeats->min * factor, repeats->max * factor);
}
