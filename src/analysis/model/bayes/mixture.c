#include "analysis/model/bayes/mixture.h"

#include "analysis/model/bayes/normal.h"

typedef struct {
    double weight, mean, inverse_deviation;
} component;

static const tr_law *law_of(const tr_posterior *p, size_t candidate, size_t target)
{
    return &g_array_index(p->laws, tr_law,
                          candidate * (p->laws->len / p->candidates->len) + target);
}

static double log_weight_of(const tr_posterior *p, size_t candidate)
{
    return g_array_index(p->candidates, tr_candidate, candidate).log_weight;
}

/* Newton's method, kept inside a bracket that it narrows. */
static double quantile(const component *all, size_t count, double share, double guess, double step)
{
    const tr_normal *table = tr_normal_table();
    double low = -INFINITY, high = INFINITY, x = guess;
    for (int round = 0; round < 100; round++) {
        double below = 0, density = 0;
        for (const component *c = all; c < all + count; c++) {
            tr_normal n = tr_normal_at(table, (x - c->mean) * c->inverse_deviation);
            below += c->weight * n.below;
            density += c->weight * c->inverse_deviation * n.density;
        }
        *(below < share ? &low : &high) = x;
        double next = x + CLAMP((share - below) / fmax(density, 1e-300), -step, step);
        if (fabs(share - below) < 1e-3 && next >= low && next <= high)
            return next;
        x = next > low && next < high ? next : (low + high) / 2;
        step *= 2;
    }
    return x;
}

tr_forecast tr_mixture_forecast(const tr_posterior *p, size_t target)
{
    g_autofree component *all = g_new(component, p->candidates->len);
    size_t count = 0;
    double top = -INFINITY, total = 0, mean = 0, spread = 0;
    for (size_t i = 0; i < p->candidates->len; i++)
        top = isnan(law_of(p, i, target)->mean) ? top : MAX(top, log_weight_of(p, i));
    for (size_t i = 0; i < p->candidates->len; i++) {
        const tr_law *law = law_of(p, i, target);
        if (isnan(law->mean) || log_weight_of(p, i) < top - TR_NEGLIGIBLE)
            continue;
        all[count] =
            (component){exp(log_weight_of(p, i) - top), law->mean, 1 / sqrt(law->variance + 1e-20)};
        total += all[count++].weight;
    }
    if (count == 0)
        return (tr_forecast){0};
    for (component *c = all; c < all + count; c++)
        mean += (c->weight /= total) * c->mean;
    for (const component *c = all; c < all + count; c++)
        spread += c->weight * (fabs(c->mean - mean) + 1 / c->inverse_deviation);
    double median = quantile(all, count, 0.5, mean, spread / 4);
    return (tr_forecast){exp(median), exp(quantile(all, count, 0.05, median - spread, spread)),
                         exp(quantile(all, count, 0.95, median + spread, spread))};
}

/* As for a normal law with the mixture's moments: the squared correlation. */
double tr_mixture_gain(const tr_posterior *p, size_t target, double noise)
{
    double total = 0, sums[2] = {0}, squares[2] = {0}, products = 0;
    for (size_t i = 0; i < p->candidates->len; i++) {
        const tr_law *laws[] = {law_of(p, i, 0), law_of(p, i, target)};
        double weight = exp(log_weight_of(p, i) - p->best_log_weight);
        if (isnan(laws[0]->mean + laws[1]->mean))
            continue;
        total += weight;
        products += weight * (laws[1]->covariance + laws[0]->mean * laws[1]->mean);
        for (size_t side = 0; side < 2; side++) {
            sums[side] += weight * laws[side]->mean;
            squares[side] += weight * (laws[side]->variance + laws[side]->mean * laws[side]->mean);
        }
    }
    double covariance = products - sums[0] * sums[1] / total;
    double gain = covariance * covariance /
                  ((squares[0] - sums[0] * sums[0] / total) *
                   (squares[1] - sums[1] * sums[1] / total + noise * total));
    return gain > 0 ? fmin(gain, 1) : 0;
}
