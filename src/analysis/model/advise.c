#include "analysis/model/advise.h"

#include "analysis/model/bayes/belief.h"
#include "data/model/points.h"

/* Goes on as the last three values do: by their difference, as cubes or squares, or by their ratio.
 */
static double next_value(const double *x, size_t count)
{
    double a = x[count - 3], b = x[count - 2], c = x[count - 1];
    for (int degree = 1; degree <= 3; degree++) {
        double roots[] = {pow(a, 1. / degree), pow(b, 1. / degree), pow(c, 1. / degree)};
        if (fabs(roots[0] + roots[2] - 2 * roots[1]) < 1e-9 * roots[2]) {
            double next = pow(2 * roots[2] - roots[1], degree);
            return c == floor(c) && b == floor(b) ? round(next) : next;
        }
    }
    return c == floor(c) && b == floor(b) ? round(c * c / b) : c * c / b;
}

/* The largest few values and the smallest, and those that would follow them short of the target. */
static GArray *list_values(const tr_models *models, size_t k, double target)
{
    GArray *values =
        tr_distinct_values(models->points->data, models->points->len, sizeof(tr_coordinate), k);
    guint measured = values->len, further = models->dimensions < 3 ? 6 : 2,
          kept = models->dimensions < 3 ? 4 : 1;
    for (double next = 0;
         values->len < measured + further &&
         (next = next_value((double *)(void *)values->data, values->len)) < target;)
        g_array_append_val(values, next);
    return measured > kept + 1 ? g_array_remove_range(values, 1, measured - kept - 1) : values;
}

static GArray *list_points(const tr_models *models, const tr_coordinate *target)
{
    GArray *points = g_array_append_vals(g_array_new(false, false, sizeof *target), target, 1);
    for (size_t k = 0; k < models->dimensions; k++) {
        g_autoptr(GArray) values = list_values(models, k, target->x[k]);
        guint before = points->len;
        for (size_t i = 0; i < (size_t)before * values->len; i++) {
            tr_coordinate at = g_array_index(points, tr_coordinate, i / values->len);
            at.x[k] = g_array_index(values, double, i % values->len);
            g_array_append_val(points, at);
        }
        g_array_remove_range(points, 0, before);
    }
    return points;
}

static double processes_at(const tr_models *models, const tr_coordinate *at)
{
    for (size_t k = 0; k < models->dimensions; k++)
        if (tr_meaning_of(models->parameters[k], NULL).category == TR_CATEGORY_COUNT)
            return fmax(at->x[k], 1);
    return 1;
}

tr_table *tr_advise_runs(const tr_models *models, const tr_kernel *kernel,
                         const tr_coordinate *target, const tr_method *method, size_t top)
{
    const tr_heading headings[] = {{"forecast", .unit = kernel->unit},
                                   {"cost"},
                                   {"narrowing", TR_CELL_SHARE},
                                   {"narrowing_per_cost", .detail = true}};
    g_autoptr(GArray) points = list_points(models, target);
    g_auto(tr_prior) prior = tr_prior_for(models, method->terms);
    g_autoptr(tr_belief) belief = tr_believe(kernel, &prior);
    g_autofree double *narrowing = g_new0(double, points->len);
    double most = 0;
    for (size_t i = 0; i < points->len; i++) {
        narrowing[i] =
            tr_belief_narrowing(belief, &g_array_index(points, tr_coordinate, i), target);
        most = fmax(most, narrowing[i]);
    }

    tr_table *table = tr_table_new(NULL);
    for (size_t k = 0; k < models->dimensions; k++)
        tr_table_column(table, (tr_heading){.name = models->parameters[k], .group = "at"});
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < points->len; i++) {
        const tr_coordinate *at = &g_array_index(points, tr_coordinate, i);
        double value = narrowing[i] > most / 4 ? fabs(tr_belief_estimate(belief, at).forecast.value)
                                               : 0,
               cost = value * processes_at(models, at);
        if (!(cost > 0))
            continue;
        tr_table_numbers(table, at->x, models->dimensions);
        tr_table_numbers(table, (double[]){value, cost, narrowing[i], narrowing[i] / cost}, 4);
    }
    tr_table_rank(table, 0, "narrowing_per_cost", false, top);
    return table;
}
