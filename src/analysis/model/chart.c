#include "analysis/model/ranking.h"
#include "analysis/model/views.h"
#include "analysis/runs/keys.h"
#include "analysis/scaling/quantity.h"
#include "analysis/stats/order.h"
#include "base/number.h"
#include "data/model/formula_text.h"
#include "data/model/points.h"
#include "data/profile/labels.h"

enum { STEPS = 48 };

typedef struct {
    const tr_models *models;
    tr_chart *chart;
    size_t axis;     /* the parameter that varies */
    GArray *targets; /* one for each x */
    double unit;
} drawing;

/* The measured values and the target get labels, and so do the doublings between them. */
static void lay_axis(drawing *d, tr_coordinate target)
{
    const GArray *points = d->models->points;
    g_autoptr(GArray) named =
        tr_distinct_values(points->data, points->len, sizeof(tr_coordinate), d->axis);
    double end = target.x[d->axis], last = g_array_index(named, double, named->len - 1);
    double low = fmin(g_array_index(named, double, 0), end), high = fmax(last, end);
    for (int doublings = 1; ldexp(last, doublings) < end / 1.5;
         doublings += 1 + (int)(log2(end / last) / 6))
        g_array_append_vals(named, &(double){ldexp(last, doublings)}, 1);
    g_array_append_val(named, end);
    d->chart->x.log_base = low > 0 && high >= 16 * low ? 2 : 0;
    size_t count = named->len + STEPS - 1, kept = 0;
    double *x = d->chart->x_values = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        double along = ((double)i - named->len + 1) / STEPS;
        x[i] = i < named->len         ? g_array_index(named, double, i)
               : d->chart->x.log_base ? low * pow(high / low, along)
                                      : low + (high - low) * along;
    }
    tr_sort_values(x, count);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && x[i] == x[kept - 1])
            continue;
        bool is_named = false;
        for (size_t n = 0; n < named->len; n++)
            is_named |= g_array_index(named, double, n) == x[i];
        target.x[d->axis] = x[kept++] = x[i];
        g_array_append_val(d->targets, target);
        g_ptr_array_add(d->chart->x_labels,
                        g_strdup(is_named ? (x[i] == floor(x[i]) ? tr_number_fixed(x[i], 0, true)
                                                                 : tr_number_short(x[i], 4))
                                                .text
                                          : ""));
    }
}

static void add_kernel(const drawing *d, const tr_kernel *kernel, const tr_forecast *forecasts,
                       char *context)
{
    tr_chart_series *line =
        tr_chart_add(d->chart, d->models->tree->name[kernel->node], TR_ROLE_PLAIN);
    tr_chart_series *marks = tr_chart_add(d->chart, NULL, TR_ROLE_MARKS);
    line->context = context;
    line->banded = true;
    marks->like = line;
    for (size_t x = 0; x < d->targets->len; x++) {
        tr_forecast f = forecasts[x];
        double at = d->chart->x_values[x];
        bool is_between = !d->models->averaged && kernel->pieces == 2 && at > kernel->ends[0] &&
                          (at < kernel->ends[1] || (kernel->ends[0] == kernel->ends[1] &&
                                                    d->chart->x_values[x - 1] == kernel->ends[0]));
        if (!is_between && isfinite(f.value + tr_or_zero(f.high))) {
            line->y[x] = f.value * d->unit;
            line->low[x] = f.low * d->unit;
            line->high[x] = f.high * d->unit;
        }
        for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
            if (!tr_same_point(&p->at, &g_array_index(d->targets, tr_coordinate, x)))
                continue;
            marks->y[x] = p->all.mean * d->unit;
            marks->low[x] =
                fmax(p->all.mean - tr_or_zero(p->margin), fmin(p->all.min, p->all.mean / 2)) *
                d->unit;
            marks->high[x] = (p->all.mean + tr_or_zero(p->margin)) * d->unit;
        }
    }
    if (kernel->pieces == 2)
        tr_chart_guide(d->chart,
                       (tr_guide){true, (kernel->ends[0] + kernel->ends[1]) / 2, .like = line});
}

/* A logarithmic axis, if the lines or their bands need one and nothing would fall off it. */
static int choose_y_base(const tr_chart *chart)
{
    double least = INFINITY, most = 0, highest = 0;
    for (size_t s = 0; s < chart->series->len; s++) {
        const tr_chart_series *series = chart->series->pdata[s];
        for (size_t x = 0; x < chart->x_labels->len; x++) {
            least = fmin(least, series->y[x]);
            most = fmax(most, series->y[x]);
            highest = fmax(highest, series->high[x]);
        }
    }
    return least > 0 && (most > 30 * least || highest > 4 * most) ? 10 : 0;
}

static void mark_reach(const drawing *d, const tr_kernel *chief)
{
    double reach = chief ? chief->reach.x[d->axis] : NAN;
    if (reach < d->chart->x_values[d->targets->len - 1])
        tr_chart_guide(d->chart, (tr_guide){true, reach, g_strdup("reach of the runs")});
}

static void add_titles(const drawing *d, const tr_kernel *first, size_t count)
{
    const tr_models *models = d->models;
    g_autofree char *formula =
        count == 1 ? tr_kernel_text(first, models->parameters, TR_NOTATION_SHORT) : NULL;
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s against %s", *first->metric ? first->metric : "Value",
                    models->parameters[d->axis]);
    for (size_t k = 0; k < models->dimensions; k++)
        if (k != d->axis)
            g_string_append_printf(
                title, ", at %s=%s", models->parameters[k],
                tr_number_exact(g_array_index(d->targets, tr_coordinate, 0).x[k]).text);
    d->chart->title = g_string_free(title, false);
    d->chart->subtitle =
        g_strconcat("Marks: measured, with 95% confidence intervals. ",
                    models->averaged ? "Lines: forecasts, with 90% intervals." : "Lines: formulas.",
                    formula ? "\nFormula: " : NULL, formula, NULL);
    d->chart->x.label = g_strdup(tr_key_label(models->parameters[d->axis]));
}

tr_chart *tr_model_chart(const tr_models *models, tr_kernels kernels, size_t horizon, size_t top,
                         const tr_method *method)
{
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(tr_coordinate));
    drawing d = {.models = models, .chart = tr_chart_new(TR_CHART_LINE), .targets = targets};
    tr_coordinate target = g_array_index(models->targets, tr_coordinate, horizon),
                  largest = tr_models_largest(models);
    for (size_t k = 1; k < models->dimensions; k++)
        d.axis = target.x[k] / largest.x[k] > target.x[d.axis] / largest.x[d.axis] ? k : d.axis;
    for (size_t k = 0; k < models->dimensions; k++) /* or no measurement would be in the picture */
        target.x[k] = k == d.axis ? target.x[k] : fmin(target.x[k], largest.x[k]);
    lay_axis(&d, target);
    d.unit = tr_chart_unit(kernels.first->metric, kernels.first->unit, &d.chart->y.label);

    g_autoptr(GArray) standings = tr_rank_kernels(models, kernels, horizon);
    size_t count = MIN(standings->len, top);
    g_autofree tr_node *nodes = g_new(tr_node, count + 1);
    for (size_t i = 0; i < count; i++)
        nodes[i] = g_array_index(standings, tr_standing, i).kernel->node;
    g_autofree tr_forecast *forecasts = tr_forecast_kernels(models, kernels, targets, method);
    g_autoptr(GPtrArray) contexts = tr_node_contexts(models->tree, nodes, count);
    for (size_t i = 0; i < count; i++) {
        const tr_kernel *kernel = g_array_index(standings, tr_standing, i).kernel;
        add_kernel(&d, kernel, forecasts + (size_t)(kernel - kernels.first) * targets->len,
                   g_steal_pointer(&contexts->pdata[i]));
    }
    mark_reach(&d, tr_main_kernel(models, kernels, horizon));
    d.chart->y.log_base = choose_y_base(d.chart);
    add_titles(&d, count > 0 ? g_array_index(standings, tr_standing, 0).kernel : kernels.first,
               count);
    return d.chart;
}
