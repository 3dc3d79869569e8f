#include "analysis/model/bayes/mixture.h"

#include "analysis/model/bayes/normal.h"

typedef struct {
    double weight, mean, inverse_deviation;
} component;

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

tr_forecast tr_mixture_forecast(const tr_law *laws, size_t law_count)
{
    g_autofree component *all = g_new(component, law_count);
    size_t count = 0;
    const double negligible = 3e-4;
    double top = 0, total = 0, mean = 0, spread = 0;
    for (const tr_law *law = laws; law < laws + law_count; law++)
        if (!isnan(law->mean))
            top = MAX(top, law->weight);
    for (const tr_law *law = laws; law < laws + law_count; law++) {
        if (isnan(law->mean) || !(law->weight > negligible * top))
            continue;
        all[count++] = (component){law->weight, law->mean, 1 / sqrt(law->variance + 1e-20)};
        total += law->weight;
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

tr_moments tr_mixture_moments(const tr_law *laws, const tr_law *others, size_t count)
{
    double total = 0, sum = 0, other_sum = 0;
    tr_moments m = {0};
    for (size_t i = 0; i < count; i++) {
        const tr_law *a = &laws[i], *b = &others[i];
        if (isnan(a->mean + b->mean))
            continue;
        total += a->weight;
        sum += a->weight * a->mean;
        other_sum += a->weight * b->mean;
        m.variance += a->weight * (a->variance + a->mean * a->mean);
        m.other_variance += a->weight * (b->variance + b->mean * b->mean);
        m.covariance += a->weight * (a->covariance + a->mean * b->mean);
    }
    return (tr_moments){(m.variance - sum * sum / total) / total,
                        (m.other_variance - other_sum * other_sum / total) / total,
                        (m.covariance - sum * other_sum / total) / total};
}
