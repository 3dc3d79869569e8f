#include "analysis/model/bayes/shortlist.h"

#include "analysis/model/extrap/least_squares.h"
#include "data/model/points.h"

/* Adds each growth's log weight on one line. One that was passed over counts as just negligible,
 * less a little for its distance from the best, so that the best's neighbours are kept beside it.
 * Returns the line's log evidence. */
static double score_line(const tr_evidence *line, const tr_space *singles, double *scores)
{
    g_auto(tr_posterior) posterior = tr_weigh(line, singles);
    double weights[TR_GROWTH_COUNT + 1] = {0};
    size_t best = 1;
    for (size_t i = 0; i < posterior.candidates->len; i++) {
        const tr_candidate *c = &g_array_index(posterior.candidates, tr_candidate, i);
        weights[c->hypothesis->family] += exp(c->log_weight - posterior.best_log_weight);
    }
    for (size_t family = 1; family <= TR_GROWTH_COUNT; family++)
        best = weights[family] > weights[best] ? family : best;
    for (size_t g = 0; g < TR_GROWTH_COUNT; g++) {
        tr_growth own = tr_growth_number(g), top = tr_growth_number(best - 1);
        scores[g] +=
            log(weights[g + 1] +
                exp(-TR_NEGLIGIBLE - fabs(own.power - top.power + (own.log - top.log) / 4)));
    }
    return posterior.log_evidence;
}

/* Scattered points have no lines. The other parameters' effects are divided out as power laws. */
static void score_scattered(const tr_evidence *e, size_t parameter, const tr_space *singles,
                            double *scores)
{
    size_t n = e->count;
    g_autofree double *columns = g_new(double, (e->dimensions + 2) * n);
    double *logs = columns + (e->dimensions + 1) * n, powers[TR_MAX_PARAMETERS + 1];
    for (size_t i = 0; i < n; i++) {
        logs[i] = log(e->points[i].value);
        for (size_t k = 0; k <= e->dimensions; k++)
            columns[k * n + i] = k < e->dimensions ? log1p(e->points[i].at.x[k]) : 1;
    }
    tr_least_squares(columns, e->dimensions + 1, logs, n, 1e-8, powers);
    g_autofree tr_observation *line = g_memdup2(e->points, n * sizeof *line);
    for (size_t i = 0; i < n; i++) {
        for (size_t k = 0; k < e->dimensions; k++)
            line[i].value /= k == parameter
                                 ? 1
                                 : pow((1 + line[i].at.x[k]) / (1 + e->points[0].at.x[k]),
                                       CLAMP(powers[k], -2, 2));
        line[i].at = (tr_coordinate){{line[i].at.x[parameter]}};
    }
    score_line(&(tr_evidence){line, n, 1, e->holds_forecasts}, singles, scores);
}

tr_shortlist tr_shortlist_growths(const tr_evidence *e, size_t parameter, const tr_space *singles,
                                  double *log_evidence)
{
    g_autofree tr_observation *points = g_memdup2(e->points, e->count * sizeof *points);
    double scores[TR_GROWTH_COUNT] = {0};
    size_t scored = 0;
    tr_sort_into_lines(points, e->count, parameter);
    *log_evidence = 0;
    for (size_t first = 0, length = 0; first < e->count; first += length) {
        tr_observation *line = points + first;
        length = tr_line_length(line, e->count - first, parameter);
        if (length < TR_SHORTEST_LINE)
            continue;
        for (size_t i = 0; i < length; i++)
            line[i].at = (tr_coordinate){{line[i].at.x[parameter]}};
        *log_evidence +=
            score_line(&(tr_evidence){line, length, 1, e->holds_forecasts}, singles, scores);
        scored++;
    }
    if (scored == 0)
        score_scattered(e, parameter, singles, scores);
    tr_shortlist list = {.count = e->dimensions == 2 ? 6 : e->dimensions == 3 ? 4 : 3};
    for (size_t place = 0; place < list.count; place++) {
        size_t *best = &list.growths[place];
        for (size_t g = 0; g < TR_GROWTH_COUNT; g++)
            *best = scores[g] > scores[*best] ? g : *best;
        scores[*best] = -INFINITY;
    }
    return list;
}
