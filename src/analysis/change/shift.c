#include "analysis/change/shift.h"

#include "analysis/stats/inference.h"
#include "analysis/stats/order.h"

enum { MIN_FOR_T = 3, MAX_EXACT_DIFFERENCES = 2500 };

static tr_shift by_t(double size, double variance, double freedom, double alpha)
{
    double error = sqrt(variance), reach = error > 0 ? error * tr_t_critical(alpha, freedom) : 0;
    return (tr_shift){size, size - reach, size + reach,
                      error > 0 ? tr_t_two_sided(size / error, freedom) : size == 0};
}

static tr_tally tally_of(const double *values, size_t count)
{
    tr_tally tally = {0};
    for (size_t i = 0; i < count; i++)
        tr_tally_add(&tally, values[i]);
    return tally;
}

/* A new array: for each s up to the sum of `ranks`, the chance that a random subset of them sums to
 * at most s. */
static double *signed_rank_tails(const size_t *ranks, size_t count)
{
    size_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += ranks[i];
    double *chance = g_new0(double, sum + 1);
    chance[0] = 1;
    for (size_t i = 0, reach = 0; i < count; i++) {
        reach += ranks[i];
        for (size_t s = reach + 1; s-- > 0;)
            chance[s] = (chance[s] + (s >= ranks[i] ? chance[s - ranks[i]] : 0)) / 2;
    }
    for (size_t s = 1; s <= sum; s++)
        chance[s] += chance[s - 1];
    return chance;
}

/* Ranks are doubled, so that those which ties share are whole. */
static double signed_rank_p(const double *differences, size_t count)
{
    size_t ranks[TR_MAX_PAIRS], ranked = 0, sums[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        size_t rank = 1;
        double own = fabs(differences[i]);
        for (size_t j = 0; j < count; j++)
            if (differences[j] != 0)
                rank += fabs(differences[j]) < own ? 2 : fabs(differences[j]) == own;
        if (own > 0)
            sums[differences[i] > 0] += ranks[ranked++] = rank;
    }
    g_autofree double *tail = signed_rank_tails(ranks, ranked);
    return fmin(1, 2 * tail[MIN(sums[0], sums[1])]);
}

tr_shift tr_paired_shift(const double *differences, size_t count, double alpha)
{
    g_assert(count > 0 && count <= TR_MAX_PAIRS);
    size_t ranks[TR_MAX_PAIRS], all = 0, outside = 0;
    g_autofree double *means = g_new(double, count *(count + 1) / 2);
    for (size_t i = 0; i < count; i++) {
        ranks[i] = i + 1;
        for (size_t j = 0; j <= i; j++)
            means[all++] = (differences[i] + differences[j]) / 2;
    }
    tr_sort_values(means, all);
    double size = (means[(all - 1) / 2] + means[all / 2]) / 2;
    g_autofree double *tail = signed_rank_tails(ranks, count);
    while (tail[outside] <= alpha / 2)
        outside++;
    if (outside > 0)
        return (tr_shift){size, means[outside - 1], means[all - outside],
                          signed_rank_p(differences, count), true};
    tr_tally d = tally_of(differences, count);
    return count < MIN_FOR_T
               ? (tr_shift){size, -INFINITY, INFINITY, NAN}
               : by_t(d.mean, tr_tally_variance(&d) / (double)count, (double)count - 1, alpha);
}

/* All the differences b[j] - a[i] of two sorted samples, which are too many to list. */
typedef struct {
    const double *a, *b;
    size_t m, n;
} grid;

/* How many are at most `limit`. `nearest` gets the largest of those, and the smallest of the rest.
 */
static size_t count_up_to(grid g, double limit, double nearest[2])
{
    size_t count = 0;
    nearest[0] = -INFINITY;
    nearest[1] = INFINITY;
    for (size_t i = 0, j = 0; i < g.m; i++) {
        while (j < g.n && g.b[j] - g.a[i] <= limit)
            j++;
        count += j;
        nearest[0] = j > 0 ? fmax(nearest[0], g.b[j - 1] - g.a[i]) : nearest[0];
        nearest[1] = j < g.n ? fmin(nearest[1], g.b[j] - g.a[i]) : nearest[1];
    }
    return count;
}

/* `rank` counts from 1. */
static double nth_difference(grid g, size_t rank)
{
    double low = g.b[0] - g.a[g.m - 1], high = g.b[g.n - 1] - g.a[0], nearest[2];
    while (low < high) {
        double middle = fmin(low + (high - low) / 2, nextafter(high, low));
        if (count_up_to(g, middle, nearest) >= rank)
            high = nearest[0];
        else
            low = nearest[1];
    }
    return low;
}

/* A new array of P(U <= u), for u up to m n / 2. The chances of U are the coefficients of the
 * product over i of (1 - q^(n+i)) / (1 - q^i), here scaled to sum to 1. */
static double *rank_sum_tails(size_t m, size_t n)
{
    size_t half = m * n / 2;
    double *chance = g_new0(double, half + 1);
    chance[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t u = half; u >= n + i; u--)
            chance[u] -= chance[u - n - i];
        for (size_t u = i; u <= half; u++)
            chance[u] += chance[u - i];
        for (size_t u = 0; u <= half; u++)
            chance[u] *= (double)i / (double)(n + i);
    }
    for (size_t u = 1; u <= half; u++)
        chance[u] += chance[u - 1];
    return chance;
}

static double rank_sum_tail(grid g, const double *exact, size_t u)
{
    double all = (double)g.m * (double)g.n;
    return exact ? exact[u]
                 : erfc((all / 2 - (double)u - 0.5) / sqrt(all * (double)(g.m + g.n + 1) / 6)) / 2;
}

static tr_shift by_welch(grid g, double alpha)
{
    tr_tally a = tally_of(g.a, g.m), b = tally_of(g.b, g.n);
    double x = tr_tally_variance(&a) / (double)g.m, y = tr_tally_variance(&b) / (double)g.n;
    return by_t(b.mean - a.mean, x + y,
                (x + y) * (x + y) / (x * x / (double)(g.m - 1) + y * y / (double)(g.n - 1)), alpha);
}

tr_shift tr_unpaired_shift(double *a, size_t a_count, double *b, size_t b_count, double alpha)
{
    tr_sort_values(a, a_count);
    tr_sort_values(b, b_count);
    grid g = {a, b, a_count, b_count};
    size_t all = g.m * g.n, outside = 0;
    double size = (nth_difference(g, (all + 1) / 2) + nth_difference(g, all / 2 + 1)) / 2,
           nearest[2];
    g_autofree double *exact =
        all <= MAX_EXACT_DIFFERENCES ? rank_sum_tails(MIN(g.m, g.n), MAX(g.m, g.n)) : NULL;
    for (size_t inside = all / 2; outside < inside;) {
        size_t middle = outside + (inside - outside) / 2;
        if (rank_sum_tail(g, exact, middle) <= alpha / 2)
            outside = middle + 1;
        else
            inside = middle;
    }
    if (outside == 0)
        return MIN(g.m, g.n) < MIN_FOR_T ? (tr_shift){size, -INFINITY, INFINITY, NAN}
                                         : by_welch(g, alpha);
    /* A tie counts half for each side. */
    size_t twice = count_up_to(g, 0, nearest) + count_up_to(g, nextafter(0, -1), nearest);
    size_t u = MIN((MIN(twice, 2 * all - twice) + 1) / 2, all / 2);
    return (tr_shift){size, nth_difference(g, outside), nth_difference(g, all + 1 - outside),
                      fmin(1, 2 * rank_sum_tail(g, exact, u)), true};
}
