/* Tries every growth of the search space against the constant; on request, sums of them too. */
#include "analysis/model/extrap/least_squares.h"
#include "analysis/model/extrap/line.h"
#include "base/bounds.h"
#include "data/model/quality.h"

tr_piece tr_fit_constant(tr_line line)
{
    double sum = 0, predicted[TR_MAX_MODEL_POINTS];
    bool all_equal = true;
    for (size_t i = 0; i < line.count; i++) {
        sum += line.y[i];
        all_equal &= line.y[i] == line.y[0];
    }
    tr_piece piece = {.formula.constant = all_equal ? line.y[0] : sum / (double)line.count};
    for (size_t i = 0; i < line.count; i++)
        predicted[i] = piece.formula.constant;
    piece.quality = tr_quality_of(predicted, line.y, line.count, 0);
    return piece;
}

/* A constant that is next to nothing beside the values becomes 0. */
static double cleaned(double constant, tr_line line, size_t skipped, double share)
{
    double least = INFINITY;
    for (size_t i = 0; i < line.count; i++)
        least = i != skipped && line.y[i] < least ? line.y[i] : least;
    return fabs(least == 0 ? constant : constant / least) < share ? 0 : constant;
}

/* Extra-P takes the root of the sum so far at every step; its segmented modeler depends on that. */
static double running_normalised_rss(const double *predicted, tr_line line)
{
    double n = (double)line.count, total = 0, rss = 0, sum = 0;
    for (size_t i = 0; i < line.count; i++)
        total += line.y[i];
    for (size_t i = 0; i < line.count; i++) {
        rss += (predicted[i] - line.y[i]) * (predicted[i] - line.y[i]);
        sum += sqrt(rss) / ((total - line.y[i]) / (n - 1)) / n;
    }
    return sum;
}

static void predict(const tr_extrap_opts *opts, tr_line line, const double *t, double c[2],
                    double *predicted)
{
    for (size_t i = 0; opts->cross_validate && i < line.count; i++) {
        tr_fit_line(t, line.y, line.count, i, c);
        predicted[i] = cleaned(c[0], line, i, 0.0005) + c[1] * t[i];
    }
    tr_fit_line(t, line.y, line.count, SIZE_MAX, c);
    c[0] = opts->cross_validate ? c[0] : cleaned(c[0], line, SIZE_MAX, 0.001);
    for (size_t i = 0; !opts->cross_validate && i < line.count; i++)
        predicted[i] = c[0] + c[1] * t[i];
}

tr_piece tr_fit_growth(const tr_extrap_opts *opts, tr_line line, tr_growth growth, const double *t)
{
    double c[2], predicted[TR_MAX_MODEL_POINTS];
    predict(opts, line, t, c, predicted);
    tr_piece piece = {{c[0], 1, {{c[1], {growth}}}},
                      tr_quality_of(predicted, line.y, line.count, 1)};
    if (opts->cross_validate)
        piece.quality.normalised_rss = running_normalised_rss(predicted, line);
    return piece;
}

bool tr_contributes(double coefficient, const double *t, const double *y, size_t count,
                    double least)
{
    for (size_t i = 0; coefficient != 0 && i < count; i++)
        if (!(fabs(coefficient * t[i] / y[i]) < least))
            return true;
    return false;
}

bool tr_line_takes_logs(tr_line line, bool negative_exponents)
{
    for (size_t i = 0; i < line.count; i++)
        if (line.x[i] < 1 || (negative_exponents && line.x[i] == 1))
            return false;
    return true;
}

void tr_line_modeler_clear(tr_line_modeler *modeler)
{
    g_clear_pointer(&modeler->x, g_array_unref);
    g_clear_pointer(&modeler->values, g_array_unref);
}

/* Growth after growth. One that cannot be used here starts with NaN. */
static const double *tabulate(tr_line_modeler *m, tr_line line)
{
    const GArray *growths = m->opts->growths;
    if (m->x && m->x->len == line.count &&
        memcmp(m->x->data, line.x, line.count * sizeof *line.x) == 0)
        return (double *)(void *)m->values->data;
    tr_line_modeler_clear(m);
    m->x =
        g_array_append_vals(g_array_new(false, false, sizeof(double)), line.x, (guint)line.count);
    m->values = g_array_set_size(g_array_new(false, false, sizeof(double)),
                                 growths->len * (guint)line.count + 1);
    bool takes_logs = tr_line_takes_logs(line, m->opts->allow_negative);
    for (size_t g = 0; g < growths->len; g++) {
        tr_growth growth = g_array_index(growths, tr_growth, g);
        double *t = &g_array_index(m->values, double, g *line.count);
        bool usable = takes_logs || growth.log == 0;
        for (size_t i = 0; i < line.count; i++)
            usable &= isfinite(t[i] = tr_growth_at(growth, line.x[i])) != 0;
        t[0] = usable ? t[0] : NAN;
    }
    return (double *)(void *)m->values->data;
}

/* `chosen` are places in the search space. Round `count` of the loop leaves out no point. */
static bool fit_sum(const tr_line_modeler *m, tr_line line, const size_t *chosen, size_t terms,
                    tr_piece *piece)
{
    const double *values = (double *)(void *)m->values->data;
    double columns[TR_MAX_TERMS * TR_MAX_MODEL_POINTS], y[TR_MAX_MODEL_POINTS],
        predicted[TR_MAX_MODEL_POINTS], c[TR_MAX_TERMS];
    for (size_t skipped = 0; skipped <= line.count; skipped++) {
        size_t rows = line.count - (skipped < line.count);
        for (size_t row = 0; row < rows; row++) {
            size_t i = row + (row >= skipped);
            y[row] = line.y[i];
            for (size_t t = 0; t <= terms; t++)
                columns[t * rows + row] = t == 0 ? 1 : values[chosen[t - 1] * line.count + i];
        }
        tr_least_squares(columns, terms + 1, y, rows, 0, c);
        for (size_t t = 0; skipped < line.count && t <= terms; t++)
            predicted[skipped] =
                t == 0 ? c[0]
                       : predicted[skipped] + c[t] * values[chosen[t - 1] * line.count + skipped];
    }
    *piece = (tr_piece){{c[0], terms}, tr_quality_of(predicted, line.y, line.count, terms)};
    bool all_count = true;
    for (size_t t = 0; t < terms; t++) {
        piece->formula.terms[t] =
            (tr_term){c[t + 1], {g_array_index(m->opts->growths, tr_growth, chosen[t])}};
        all_count &=
            c[t + 1] > 0 && tr_contributes(c[t + 1], values + chosen[t] * line.count, line.y,
                                           line.count, m->opts->least_contribution);
    }
    return all_count && isfinite(piece->quality.rss);
}

/* Among so many sums one always fits the noise, so another term has to halve the error. */
static tr_piece try_sums(const tr_line_modeler *m, tr_line line, size_t terms, tr_piece best)
{
    size_t chosen[TR_MAX_TERMS] = {0, 1, 2, 3}, growths = m->opts->growths->len;
    double bar = best.quality.smape > 1e-6 ? tr_cost_of(m->opts, &best) / 2 : 0;
    while (bar > 0 && chosen[terms - 1] < growths) {
        tr_piece piece;
        if (fit_sum(m, line, chosen, terms, &piece) && tr_cost_of(m->opts, &piece) < bar) {
            best = piece;
            bar = tr_cost_of(m->opts, &best);
        }
        size_t t = 0;
        for (; t + 1 < terms && chosen[t] + 1 == chosen[t + 1]; t++)
            chosen[t] = t;
        chosen[t]++;
    }
    return best;
}

/* Most growths have lost after the first point or two that are left out. */
static bool is_hopeless(const tr_extrap_opts *opts, tr_line line, const double *t, double bar)
{
    double c[2], cost = 0;
    for (size_t i = 0; opts->cross_validate && i < line.count && cost <= bar * (1 + 1e-9); i++) {
        tr_fit_line(t, line.y, line.count, i, c);
        double predicted = cleaned(c[0], line, i, 0.0005) + c[1] * t[i],
               error = predicted - line.y[i];
        cost += opts->compare_rss
                    ? error * error
                    : 200 * fabs(error) / (fabs(predicted) + fabs(line.y[i])) / (double)line.count;
    }
    return cost > bar * (1 + 1e-9);
}

tr_piece tr_model_basic(tr_line_modeler *m, tr_line line)
{
    const tr_extrap_opts *opts = m->opts;
    tr_piece best = tr_fit_constant(line);
    if (best.quality.rss == 0)
        return best;
    const double *t = tabulate(m, line);
    for (size_t g = 0; g < opts->growths->len; g++, t += line.count) {
        if (isnan(*t) || is_hopeless(opts, line, t, tr_cost_of(opts, &best)))
            continue;
        tr_piece piece = tr_fit_growth(opts, line, g_array_index(opts->growths, tr_growth, g), t);
        if (isfinite(piece.quality.rss) && tr_cost_of(opts, &piece) < tr_cost_of(opts, &best) &&
            tr_contributes(piece.formula.terms[0].coefficient, t, line.y, line.count,
                           opts->least_contribution))
            best = piece;
    }
    for (size_t terms = 2; terms <= MIN(opts->terms, TR_MAX_TERMS - 1) && terms + 3 <= line.count;
         terms++)
        best = try_sums(m, line, terms, best);
    return best;
}
