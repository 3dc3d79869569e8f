#include "analysis/scaling/scaling_views.h"
#include "data/profile/labels.h"

typedef struct {
    const tr_scaling *scaling;
    tr_scaling_plot plot;
    tr_chart *chart;
    GPtrArray *axis; /* of tr_group: the points of all curves together */
    double unit;     /* from the metric's to the chart's */
} drawing;

/* A new array with the place on the axis of each of the curve's points. Both are in order. */
static size_t *places_of(const drawing *d, const tr_scaling_curve *curve)
{
    size_t *places = g_new(size_t, curve->points->len);
    for (size_t x = 0, place = 0; x < curve->points->len; x++) {
        while (strcmp(((tr_group *)d->axis->pdata[place])->label,
                      tr_curve_point(curve, x)->runs->label) != 0)
            place++;
        places[x] = place;
    }
    return places;
}

static void set_score(const drawing *d, tr_chart_series *series, size_t place,
                      const tr_score *score)
{
    tr_tally efficiency = {.count = 1,
                           .mean = score->efficiency,
                           .min = score->efficiency_low,
                           .max = score->efficiency_high};
    if (d->plot == TR_PLOT_VALUE)
        tr_chart_set(series, place, &score->value, d->unit);
    else if (d->plot == TR_PLOT_LOSS)
        series->y[place] = isfinite(score->lost) ? 100 * score->lost : NAN;
    else
        tr_chart_set(series, place, &efficiency,
                     d->plot == TR_PLOT_SPEEDUP ? score->scaled_speedup / score->efficiency : 100);
}

static void add_whole(const drawing *d, const tr_scaling_curve *curve, const char *name,
                      tr_series_role role)
{
    g_autofree size_t *places = places_of(d, curve);
    tr_chart_series *series = tr_chart_add(d->chart, name, role);
    for (size_t x = 0; x < curve->points->len; x++) {
        tr_score whole = tr_score_whole(d->scaling, curve, x);
        set_score(d, series, places[x], &whole);
    }
}

/* Curves share one ideal line if theirs agree wherever both have a point. */
static void add_ideal(const drawing *d, size_t index)
{
    const tr_scaling_curve *curve = &g_array_index(d->scaling->curves, tr_scaling_curve, index);
    g_autofree size_t *places = places_of(d, curve);
    GPtrArray *all = d->chart->series;
    tr_chart_series *previous = all->pdata[all->len - 1];
    tr_chart_series *series = tr_chart_add(d->chart, "ideal", TR_ROLE_IDEAL);
    bool same = previous->role == TR_ROLE_IDEAL;
    for (size_t x = 0; x < curve->points->len; x++) {
        double y = d->plot == TR_PLOT_EFFICIENCY ? 100
                   : d->plot == TR_PLOT_SPEEDUP
                       ? tr_curve_point(curve, x)->resources
                       : tr_score_whole(d->scaling, curve, x).ideal * d->unit;
        series->y[places[x]] = isfinite(y) ? y : NAN;
        same &= isnan(previous->y[places[x]]) || previous->y[places[x]] == y;
    }
    if (same) {
        for (size_t x = 0; x < curve->points->len; x++)
            previous->y[places[x]] = series->y[places[x]];
        g_ptr_array_set_size(all, (int)all->len - 1);
    } else if (d->plot == TR_PLOT_VALUE && d->scaling->curves->len > 1) {
        series->suffix = g_strdup(curve->group->label);
        series->like = all->pdata[index];
    }
}

static void add_regions(const drawing *d, const tr_scaling_curve *curve, size_t top)
{
    g_autoptr(GArray) worst = tr_score_regions(d->scaling, curve, curve->focus);
    g_autofree tr_node *nodes = g_new(tr_node, worst->len);
    g_autoptr(GHashTable) series_of = g_hash_table_new(NULL, NULL);
    size_t count = 0;
    for (size_t i = 0; i < worst->len && count < top; i++) {
        const tr_score *score = &g_array_index(worst, tr_score, i);
        if (d->plot == TR_PLOT_LOSS || d->plot == TR_PLOT_VALUE || !isnan(score->efficiency))
            nodes[count++] = score->node;
    }
    g_autoptr(GPtrArray) contexts = tr_node_contexts(d->scaling->study->tree, nodes, count);
    for (size_t i = 0; i < count; i++) {
        tr_chart_series *series =
            tr_chart_add(d->chart, d->scaling->study->tree->name[nodes[i]], TR_ROLE_PLAIN);
        series->context = g_steal_pointer(&contexts->pdata[i]);
        g_hash_table_insert(series_of, GUINT_TO_POINTER(nodes[i]), series);
    }
    tr_chart_series *rest = d->plot == TR_PLOT_LOSS && count < worst->len
                                ? tr_chart_add(d->chart, "other regions", TR_ROLE_REST)
                                : NULL;
    for (size_t x = 0; count > 0 && x < curve->points->len; x++) {
        g_autoptr(GArray) scores = tr_score_regions(d->scaling, curve, x);
        for (size_t i = 0; i < scores->len; i++) {
            const tr_score *score = &g_array_index(scores, tr_score, i);
            tr_chart_series *series = g_hash_table_lookup(series_of, GUINT_TO_POINTER(score->node));
            if (series)
                set_score(d, series, x, score);
            else if (rest && isfinite(score->lost))
                rest->y[x] = tr_add_present(rest->y[x], 100 * score->lost);
        }
    }
}

static void lay_axes(drawing *d)
{
    const tr_scaling *s = d->scaling;
    tr_chart *chart = d->chart;
    const char *key = s->sweep->x_keys->pdata[0];
    bool numeric = s->sweep->x_keys->len == 1 && tr_require_numbers(s->study->runs, key, NULL);
    chart->x.label = tr_sweep_axis_label(s->sweep);
    chart->x_values = numeric ? g_new(double, d->axis->len) : NULL;
    for (size_t x = 0; x < d->axis->len; x++) {
        g_ptr_array_add(chart->x_labels, tr_sweep_point_label(s->sweep, d->axis->pdata[x], true));
        if (numeric)
            chart->x_values[x] = tr_group_meta(d->axis->pdata[x], key)->number;
    }
    bool wide = numeric && chart->x_values[0] > 0 &&
                chart->x_values[d->axis->len - 1] >= 8 * chart->x_values[0];
    chart->x.log_base = wide ? 2 : 0;
    chart->stacked = d->plot == TR_PLOT_LOSS;
    chart->kind = !numeric || chart->stacked ? TR_CHART_BAR : TR_CHART_LINE;
    chart->y.percent = d->plot == TR_PLOT_EFFICIENCY || d->plot == TR_PLOT_LOSS;
    if (d->plot == TR_PLOT_VALUE) {
        d->unit = tr_chart_unit(tr_quantity_name(&s->opts.quantity, s->study),
                                tr_quantity_unit(&s->opts.quantity), &chart->y.label);
        bool flat = s->opts.kind == TR_SCALING_COMPARE ||
                    (s->opts.kind == TR_SCALING_WEAK && s->opts.better == TR_BETTER_LOWER);
        chart->y.log_base = wide && !flat ? 10 : 0;
    } else if (d->plot == TR_PLOT_SPEEDUP) {
        chart->y.label =
            g_strdup(s->opts.kind == TR_SCALING_STRONG || s->opts.kind == TR_SCALING_COMPARE
                         ? "Speedup"
                         : "Scaled speedup");
        chart->y.log_base = wide && s->opts.kind != TR_SCALING_COMPARE ? 2 : 0;
    } else {
        chart->y.label = g_strdup(d->plot == TR_PLOT_LOSS ? "Efficiency lost" : "Efficiency");
    }
}

tr_chart *tr_scaling_chart(const tr_scaling *s, tr_scaling_plot plot, size_t top, GError **error)
{
    const tr_scaling_curve *curves = (tr_scaling_curve *)(void *)s->curves->data;
    bool lone = s->curves->len == 1;
    if (plot == TR_PLOT_LOSS &&
        (!lone || !s->adds_up || tr_measure_kind(&s->opts.quantity.measure) != TR_KIND_EXCLUSIVE)) {
        g_set_error(
            error, TR_ERROR, TR_ERROR_USAGE,
            "a chart of the loss needs one group of runs, and an exclusive metric that adds up");
        return NULL;
    }
    g_autoptr(GPtrArray) axis = tr_group_runs(s->runs, s->sweep->x_keys, NULL);
    drawing d = {.scaling = s, .plot = plot, .chart = tr_chart_new(TR_CHART_LINE), .axis = axis};
    lay_axes(&d);
    d.chart->title = tr_experiment_title(&(tr_group){.runs = s->study->runs}, s->opts.kind);
    d.chart->subtitle = lone ? tr_scaling_verdict(s, curves) : NULL;

    for (size_t c = 0; plot != TR_PLOT_LOSS && c < s->curves->len; c++)
        add_whole(&d, &curves[c], lone ? "whole run" : curves[c].group->label,
                  lone ? TR_ROLE_WHOLE : TR_ROLE_PLAIN);
    if (lone && (s->has_regions || plot == TR_PLOT_LOSS))
        add_regions(&d, curves, top);
    for (size_t c = 0; plot != TR_PLOT_LOSS && c < s->curves->len; c++)
        add_ideal(&d, c);
    return d.chart;
}
