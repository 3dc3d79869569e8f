#include "analysis/model/bayes/agree.h"

#include "analysis/model/bayes/formulas.h"

/* As differences of exponents. The first is a factor of 2 at 64 times the scale. */
static const double TOLERANCE = 1. / 6, FORECAST_SLACK = 0.04, PAST_SLACK = 0.05;
static const double MIN_SLACK = 0.05; /* as a relative deviation */

/* In e-folds. */
static double distance(const tr_coordinate *a, const tr_coordinate *largest)
{
    double sum = 0;
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        if (a->x[k] != largest->x[k])
            sum += fabs(log(fmax(a->x[k] / largest->x[k], 1e-9)));
    return sum;
}

static bool agrees(const tr_kernel *kernel, const tr_outlook *o)
{
    for (size_t i = 0; i < o->count; i++) {
        double off = log(tr_kernel_at(kernel, &o->at[i]) / o->estimates[i].forecast.value);
        if (!(fabs(off) <= TOLERANCE * distance(&o->at[i], &o->largest)))
            return false;
    }
    return true;
}

/* Values on both sides of 0 have no ratios to compare. */
static bool is_positive(const tr_kernel *kernel, const tr_outlook *o)
{
    bool is_above = true;
    for (size_t i = 0; i < kernel->count; i++)
        is_above &= kernel->points[i].value >= 0;
    for (size_t i = 0; i < o->count; i++)
        is_above &= o->estimates[i].forecast.value > 0 && isfinite(o->estimates[i].forecast.value);
    return is_above;
}

/* The mean square of the values' logarithms about the formula's, each held to 1. */
static double scatter_of(const tr_kernel *kernel)
{
    double sum = 0;
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++)
        sum += fmin(pow(log(p->value / tr_kernel_at(kernel, &p->at)), 2), 1);
    return sum / (double)kernel->count;
}

/* Loosened by their scatter and their distance, and so that many count like five. */
static void add_measurements(GArray *points, const tr_kernel *kernel, const tr_outlook *o)
{
    double crowding = fmax((double)kernel->count / 5, 1), scatter = scatter_of(kernel);
    for (size_t i = 0; i < kernel->count; i++) {
        tr_observation point = kernel->points[i];
        double slack = MIN_SLACK + PAST_SLACK * distance(&point.at, &o->largest);
        point.relative_variance += crowding * (scatter + slack * slack);
        g_array_append_val(points, point);
    }
}

/* As if it had been measured. */
static void add_forecast(GArray *points, const tr_outlook *o, const tr_coordinate *at, double value)
{
    double slack = fmax(FORECAST_SLACK * distance(at, &o->largest), MIN_SLACK);
    g_array_append_vals(
        points, &(tr_observation){.at = *at, .value = value, .relative_variance = slack * slack},
        1);
}

static void refit(tr_kernel *kernel, const GArray *points, const tr_prior *prior)
{
    g_auto(tr_values) values = tr_prepare_values(
        &(tr_kernel){.points = (tr_observation *)(void *)points->data, .count = points->len},
        prior->dimensions);
    if (values.count == 0)
        return;
    tr_evidence e = {values.points, values.count, prior->dimensions, .holds_forecasts = true};
    g_auto(tr_formulas) formulas = tr_weigh_formulas(&e, prior->space, prior->terms);
    tr_choose_formula(&formulas, &values, kernel);
}

void tr_make_formula_agree(tr_kernel *kernel, const tr_outlook *o, const tr_prior *prior)
{
    if (!is_positive(kernel, o) || agrees(kernel, o))
        return;
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(tr_observation));
    for (size_t i = 0; i < o->count; i++)
        add_forecast(points, o, &o->at[i], o->estimates[i].forecast.value);
    add_measurements(points, kernel, o);
    refit(kernel, points, prior);
    if (agrees(kernel, o) || !(o->now > 0))
        return;
    /* Values that scatter by orders of magnitude pull any fit down to the least of them. */
    add_forecast(g_array_set_size(points, (guint)o->count), o, &o->largest, o->now);
    refit(kernel, points, prior);
}
