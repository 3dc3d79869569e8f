#include "analysis/stats/inference.h"

#include <glib.h>

static double log_gamma(double x)
{
    int sign = 0;
    return lgamma_r(x, &sign);
}

/* The continued fraction of the incomplete beta function, by Lentz's method. */
static double beta_fraction(double a, double b, double x)
{
    const double tiny = 1e-300;
    double c = 1, d = 0, value = 1;
    for (int i = 1; i < 10000; i++) {
        int half = i / 2;
        double m = half;
        double term = i % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                            : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        d = 1 + term * d;
        d = 1 / (fabs(d) < tiny ? tiny : d);
        c = 1 + term / c;
        c = fabs(c) < tiny ? tiny : c;
        value *= c * d;
        if (fabs(c * d - 1) < 1e-15)
            break;
    }
    return 1 / value;
}

double tr_t_two_sided(double t, double freedom)
{
    if (isnan(t) || !(freedom > 0))
        return NAN;
    double a = freedom / 2, b = 0.5, x = freedom / (freedom + t * t),
           y = 1 / (1 + freedom / (t * t));
    double front = exp(log_gamma(a + b) - log_gamma(a) - log_gamma(b) + a * log(x) + b * log(y));
    return x < (a + 1) / (a + b + 2) ? front * beta_fraction(a, b, x) / a
                                     : 1 - front * beta_fraction(b, a, y) / b;
}

double tr_t_critical(double alpha, double freedom)
{
    double low = 0, high = 1;
    if (!(freedom > 0))
        return NAN;
    while (tr_t_two_sided(high, freedom) > alpha && high < 1e150)
        high *= 2;
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2;
        *(tr_t_two_sided(middle, freedom) > alpha ? &low : &high) = middle;
    }
    return high;
}

tr_test_result tr_welch_test(const tr_tally *a, const tr_tally *b)
{
    double va = tr_tally_variance(a) / (double)a->count,
           vb = tr_tally_variance(b) / (double)b->count;
    double t = (a->mean - b->mean) / sqrt(va + vb);
    double freedom = (va + vb) * (va + vb) /
                     (va * va / (double)(a->count - 1) + vb * vb / (double)(b->count - 1));
    return (tr_test_result){.statistic = t, .p = isinf(t) ? 0 : tr_t_two_sided(t, freedom)};
}

static double normal_above(double z)
{
    return erfc(z / G_SQRT2) / 2;
}

/* For p up to a half. Newton's method on the logarithm of the tail, which is concave, converges
 * from any start to its right. */
static double upper_normal_quantile(double p)
{
    double z = sqrt(-2 * log(p));
    for (int i = 0; i < 50; i++) {
        double tail = normal_above(z),
               step = log(tail / p) * tail / (exp(-z * z / 2) / sqrt(2 * G_PI));
        z += step;
        if (fabs(step) < 1e-13)
            break;
    }
    return z;
}

#define POLYNOMIAL(x, ...)                                                                         \
    polynomial(x, (const double[]){__VA_ARGS__},                                                   \
               sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static double polynomial(double x, const double *coefficients, size_t count)
{
    double value = 0;
    while (count-- > 0)
        value = value * x + coefficients[count];
    return value;
}

/* The weights of the differences between the largest and smallest values, from the outside in. */
static double *shapiro_weights(size_t count)
{
    size_t half = count / 2, corrected = count > 5 ? 2 : 1;
    double n = (double)count, squares = 0, u = 1 / sqrt(n);
    double *weights = g_new0(double, half + 1);
    for (size_t i = 0; i < half; i++) {
        weights[i] = upper_normal_quantile(((double)i + 0.625) / (n + 0.25));
        squares += 2 * weights[i] * weights[i];
    }
    double ends[] = {
        weights[0] / sqrt(squares) +
            POLYNOMIAL(u, 0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
        weights[1] / sqrt(squares) +
            POLYNOMIAL(u, 0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
    };
    double rest = 1;
    for (size_t i = 0; i < corrected; i++) {
        squares -= 2 * weights[i] * weights[i];
        rest -= 2 * ends[i] * ends[i];
    }
    for (size_t i = 0; i < half; i++)
        weights[i] = count == 3      ? 1 / G_SQRT2
                     : i < corrected ? ends[i]
                                     : weights[i] * sqrt(rest / squares);
    return weights;
}

tr_test_result tr_shapiro_wilk(const double *sorted, size_t count)
{
    enum { FEWEST = 3, SMALL = 11, MOST = 5000 };
    if (count < FEWEST || count > MOST || sorted[0] == sorted[count - 1])
        return (tr_test_result){NAN, NAN};
    g_autofree double *weights = shapiro_weights(count);
    tr_tally all = {0};
    double slope = 0, n = (double)count;
    for (size_t i = 0; i < count; i++)
        tr_tally_add(&all, sorted[i]);
    for (size_t i = 0; i < count / 2; i++)
        slope += weights[i] * (sorted[count - 1 - i] - sorted[i]);
    double w = MIN(slope * slope / all.squares, 1), y = log(1 - w), p = 0;
    if (count == FEWEST) {
        p = MAX(6 / G_PI * (asin(sqrt(w)) - G_PI / 3), 0);
    } else if (count > SMALL) {
        p = normal_above((y - POLYNOMIAL(log(n), -1.5861, -0.31082, -0.083751, 0.0038915)) /
                         exp(POLYNOMIAL(log(n), -0.4803, -0.082676, 0.0030302)));
    } else if (y < POLYNOMIAL(n, -2.273, 0.459)) {
        p = normal_above((-log(POLYNOMIAL(n, -2.273, 0.459) - y) -
                          POLYNOMIAL(n, 0.544, -0.39978, 0.025054, -6.714e-4)) /
                         exp(POLYNOMIAL(n, 1.3822, -0.77857, 0.062767, -0.0020322)));
    }
    return (tr_test_result){.statistic = w, .p = p};
}
