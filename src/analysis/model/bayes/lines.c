#include "analysis/model/bayes/lines.h"

#include "data/model/points.h"

tr_lines tr_follow_lines(const tr_evidence *e, const tr_axis_kind *kinds, bool is_rate)
{
    tr_lines lines = {e->dimensions};
    g_autofree tr_observation *points = g_memdup2(e->points, e->count * sizeof *points);
    for (size_t k = 0; k < e->dimensions; k++) {
        lines.trends[k] = g_ptr_array_new_with_free_func((GDestroyNotify)tr_trend_free);
        tr_sort_into_lines(points, e->count, k);
        for (size_t first = 0, length = 0; first < e->count; first += length) {
            length = tr_line_length(points + first, e->count - first, k);
            if (length < TR_SHORTEST_LINE)
                continue;
            tr_trend *trend =
                tr_follow_trend(points + first, length, (tr_trend_axis){k, kinds[k], is_rate});
            g_ptr_array_add(lines.trends[k], trend);
            lines.log_evidence[k] += tr_trend_log_evidence(trend);
            lines.covered[k] += length;
        }
    }
    return lines;
}

void tr_lines_clear(tr_lines *lines)
{
    for (size_t k = 0; k < lines->dimensions; k++)
        g_ptr_array_unref(lines->trends[k]);
}

static double factor_between(double a, double b)
{
    return a == b ? 1 : fmax(a, b) / fmax(fmin(a, b), 1e-30);
}

/* The factor by which the trend's line passes by a point. */
static double miss(const tr_trend *trend, size_t parameter, const tr_coordinate *at)
{
    double factor = 1;
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        factor *= k == parameter ? 1 : factor_between(at->x[k], tr_trend_end(trend)->x[k]);
    return factor;
}

/* The factor by which a point lies beyond the trend's end; below 1 if it does not. */
static double beyond(const tr_trend *trend, size_t parameter, const tr_coordinate *at)
{
    return at->x[parameter] / tr_trend_end(trend)->x[parameter];
}

const tr_trend *tr_nearest_trend(const tr_lines *lines, size_t parameter, const tr_coordinate *at)
{
    const GPtrArray *trends = lines->trends[parameter];
    const tr_trend *nearest = trends->pdata[0];
    double least = INFINITY;
    for (size_t i = 0; i < trends->len; i++) {
        const tr_trend *trend = trends->pdata[i];
        double distance = miss(trend, parameter, at) * fmax(beyond(trend, parameter, at), 1);
        nearest = distance < least ? trend : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

size_t tr_leading_parameter(const tr_lines *lines, const tr_coordinate *at)
{
    size_t farthest = 0, nearest = 0;
    double most = 1, least_miss = INFINITY, its_beyond = 0;
    for (size_t k = 0; k < lines->dimensions; k++) {
        const tr_trend *trend = tr_nearest_trend(lines, k, at);
        double own = beyond(trend, k, at), own_miss = miss(trend, k, at);
        farthest = own > most ? k : farthest;
        most = fmax(most, own);
        if (own_miss < least_miss || (own_miss == least_miss && own < its_beyond)) {
            nearest = k;
            least_miss = own_miss;
            its_beyond = own;
        }
    }
    return most > 1 ? farthest : nearest;
}

/* The logarithm of the factor by which the formula changes; 0 where it has none. */
static double formula_change(const tr_formula *formula, const tr_coordinate *from,
                             const tr_coordinate *to)
{
    double change = log(tr_formula_at(formula, to)) - log(tr_formula_at(formula, from));
    return isfinite(change) ? change : 0;
}

/* A trend's laws as one. */
static tr_law merged_law(const tr_trend *trend, double x)
{
    tr_law laws[TR_MAX_TREND_LAWS];
    size_t count = tr_trend_laws(trend, x, NAN, laws);
    return (tr_law){1, log(tr_mixture_forecast(laws, count).value),
                    tr_mixture_moments(laws, laws, count).variance};
}

void tr_carry_laws(const tr_lines *lines, const tr_trend *trend, size_t parameter,
                   const tr_formula *formula, const tr_coordinate *at, tr_law *laws, size_t count)
{
    tr_coordinate on_line = *tr_trend_end(trend);
    on_line.x[parameter] = at->x[parameter];
    if (tr_same_point(&on_line, at))
        return;
    double shift = formula_change(formula, &on_line, at), variance = 0;
    for (size_t k = 0; k < lines->dimensions; k++) {
        const tr_trend *across = tr_nearest_trend(lines, k, at);
        tr_coordinate end = *tr_trend_end(across), beyond = end;
        beyond.x[k] = at->x[k];
        if (k == parameter || at->x[k] == on_line.x[k])
            continue;
        tr_law there = merged_law(across, at->x[k]);
        variance += there.variance;
        if (at->x[k] > end.x[k])
            shift += there.mean - merged_law(across, end.x[k]).mean -
                     formula_change(formula, &end, &beyond);
    }
    for (size_t i = 0; i < count; i++) {
        laws[i].mean += shift;
        laws[i].variance += variance;
    }
}
