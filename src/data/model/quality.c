#include "data/model/quality.h"

tr_quality tr_quality_of(const double *predicted, const double *actual, size_t count,
                         size_t factors)
{
    tr_quality q = {0};
    double n = (double)count, mean = 0, total = 0;
    for (size_t i = 0; i < count; i++)
        mean += actual[i] / n;
    for (size_t i = 0; i < count; i++) {
        double error = predicted[i] - actual[i], size = fabs(predicted[i]) + fabs(actual[i]);
        double relative = actual[i] != 0 ? error / actual[i] : 0;
        total += (actual[i] - mean) * (actual[i] - mean);
        q.rss += error * error;
        q.relative_rss += relative * relative;
        q.relative_error += fabs(relative) / n;
        q.smape += size != 0 ? 200 * fabs(error) / size / n : 0;
    }
    q.normalised_rss = mean != 0 ? sqrt(q.rss) / mean : 0;
    q.adjusted_r2 = factors == 0 || q.rss + total == 0 ? 1
                    : count > factors + 1 && total > 0
                        ? 1 - q.rss / total * (n - 1) / (n - (double)factors - 1)
                        : NAN;
    return q;
}

static tr_quality quality_of_kernel(const tr_kernel *kernel)
{
    size_t count = kernel->count, factors = 0;
    g_autofree double *predicted = g_new(double, 2 * count);
    for (size_t i = 0; i < count; i++) {
        predicted[i] = tr_kernel_at(kernel, &kernel->points[i].at);
        predicted[count + i] = kernel->points[i].value;
    }
    for (const tr_piece *piece = kernel->piece; piece < kernel->piece + kernel->pieces; piece++)
        for (size_t t = 0; t < piece->formula.count; t++)
            for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
                factors += tr_grows(piece->formula.terms[t].factors[k]);
    return tr_quality_of(predicted, predicted + count, count, factors);
}

tr_quality tr_formula_quality(const tr_formula *formula, const tr_observation *points, size_t count)
{
    return quality_of_kernel(&(tr_kernel){
        .points = (tr_observation *)points, .count = count, .pieces = 1, .piece = {{*formula}}});
}

void tr_rate_kernel(tr_kernel *kernel)
{
    kernel->quality = kernel->piece[0].quality = kernel->piece[1].quality =
        quality_of_kernel(kernel);
}
