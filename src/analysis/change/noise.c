/* Everything here is taken from differences between neighbours, which steps and wander hardly
 * touch. */
#include "analysis/change/noise.h"

#include <glib.h>
#include <math.h>

#include "analysis/stats/order.h"

enum { WINDOW = 2 * TR_SHORTEST_LEVEL - 1, SHORTEST_REGIME = 10 };

static const double SPIKE_SIGMAS = 2.2;

/* A mean square in which no difference counts for more than 2.5 deviations. Rounded values differ
 * by their last digit or not at all, so a third of that digit is the least deviation. A single move
 * among equal values is no such flicker: it is a step, in data without noise. */
static double robust_variance(const double *squares, size_t count, double *scratch)
{
    const double median_of_normal = 0.455, cap = 2.5 * 2.5, kept_of_normal = 0.978;
    double least = INFINITY, sum = 0;
    size_t moves = 0;
    for (size_t i = 0; i < count; i++) {
        scratch[i] = squares[i];
        moves += squares[i] > 0;
        least = squares[i] > 0 && squares[i] < least ? squares[i] : least;
    }
    if (moves == 1)
        return least / 1000;
    double variance =
        MAX(tr_quantile(scratch, count, 0, 0.5) / median_of_normal, moves > 0 ? least : 0);
    for (size_t i = 0; i < count; i++)
        sum += MIN(squares[i], cap * variance);
    return moves == 0 ? 0 : MAX(sum / (double)count / kept_of_normal, least / 9) / 2;
}

/* The place at which the differences get larger or smaller beyond doubt, or 0. It is a rank test,
 * so that spikes and steps do not sway it. */
static size_t find_regime_change(const double *squares, size_t count, double variance)
{
    const double least_z_squared = 3.3 * log((double)count); /* more places need more proof */
    double total = 0, all_squares = 0, before = 0, best = 0;
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        double score = squares[i] / (squares[i] + variance);
        total += score;
        all_squares += score * score;
    }
    double n = (double)count, mean = total / n;
    for (size_t i = 1; i + SHORTEST_REGIME <= count; i++) {
        before += squares[i - 1] / (squares[i - 1] + variance) - mean;
        double gain = before * before * n / ((double)i * (n - (double)i));
        if (i >= SHORTEST_REGIME && gain > best) {
            best = gain;
            place = i;
        }
    }
    return best > least_z_squared * (all_squares / n - mean * mean) ? place : 0;
}

static void estimate_usual(double *usual, const double *squares, size_t count, double *scratch)
{
    enum { MAX_LEVELS = 12 };
    size_t ends[MAX_LEVELS] = {count}, pending = 1;
    double overall = 0;
    for (size_t start = 0; pending > 0;) {
        size_t size = ends[pending - 1] - start;
        double variance = robust_variance(squares + start, size, scratch);
        overall = size == count ? variance : overall;
        size_t place = variance > 0 && pending < MAX_LEVELS
                           ? find_regime_change(squares + start, size, variance)
                           : 0;
        if (place > 0)
            ends[pending++] = start + place;
        for (pending -= place == 0; place == 0 && size > 0; size--)
            usual[start++] = variance > 0 ? variance : overall > 0 ? overall : 1;
    }
    usual[count] = usual[count - 1];
}

static void order(double *a, double *b)
{
    double low = MIN(*a, *b);
    *b = MAX(*a, *b);
    *a = low;
}

static double median_of_window(const double *at)
{
    static const int NETWORK[][2] = {{0, 5}, {0, 3}, {1, 6}, {2, 4}, {0, 1}, {3, 5}, {2, 6},
                                     {2, 3}, {3, 6}, {4, 5}, {1, 4}, {1, 3}, {3, 4}};
    G_STATIC_ASSERT(WINDOW == 7);
    double v[] = {at[0], at[1], at[2], at[3], at[4], at[5], at[6]};
#pragma GCC unroll 13
    for (size_t i = 0; i < G_N_ELEMENTS(NETWORK); i++)
        order(&v[NETWORK[i][0]], &v[NETWORK[i][1]]);
    return v[3];
}

static double median_of_three(const double *at)
{
    return MAX(MIN(at[0], at[1]), MIN(MAX(at[0], at[1]), at[2]));
}

/* How far a point lies from the nearer level if it is on its way from one to another; else 0. */
static double off_both_sides(const double *values, size_t count, size_t i)
{
    if (i < 3 || i + 3 >= count)
        return 0;
    double rise = values[i] - median_of_three(values + i - 3),
           rest = median_of_three(values + i + 1) - values[i];
    return rise * rest > 0 ? MIN(fabs(rise), fabs(rest)) : 0;
}

void tr_estimate_noise(tr_noise *noise, const double *values, size_t count)
{
    g_autofree double *squares = g_new(double, count);
    for (size_t i = 0; i + 1 < count; i++)
        squares[i] = (values[i + 1] - values[i]) * (values[i + 1] - values[i]);
    estimate_usual(noise->usual, squares, count - 1, noise->variance);
    for (size_t i = 0; i < count; i++) {
        size_t first = MIN(i - MIN(i, WINDOW / 2), count - WINDOW);
        double off = fmax(fabs(values[i] - median_of_window(values + first)),
                          off_both_sides(values, count, i));
        double excess = MAX(off * off / (SPIKE_SIGMAS * SPIKE_SIGMAS * noise->usual[i]), 1);
        noise->variance[i] = noise->usual[i] * excess * excess;
    }
}
