#include "analysis/stats/order.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/tally.h"

/* Compares arrays of doubles by their first. */
static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void tr_sort_values(double *values, size_t count)
{
    enum { FEW = 12 };
    if (count > FEW)
        qsort(values, count, sizeof *values, ascending);
    for (size_t i = 1; count <= FEW && i < count; i++) {
        double value = values[i];
        size_t place = i;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

/* Moves the values of [low, high) that are below `pivot`, or at most that, to the front. */
static size_t partition(double *values, size_t low, size_t high, double pivot, bool or_equal)
{
    for (size_t i = low; i < high; i++) { /* no branch on the data, which would be mispredicted */
        double value = values[i];
        values[i] = values[low];
        values[low] = value;
        low += or_equal ? value <= pivot : value < pivot;
    }
    return low;
}

static double select_value(double *values, size_t count, size_t k)
{
    size_t low = 0, high = count;
    for (uint64_t random = 1; high - low > 1;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        double pivot = values[low + (random >> 33) % (high - low)];
        size_t below = partition(values, low, high, pivot, false);
        if (k < below) {
            high = below;
        } else if (below > low) {
            low = below;
        } else if ((low = partition(values, low, high, pivot, true)) > k) {
            return pivot;
        }
    }
    return values[low];
}

static double select_with_zeros(double *values, size_t count, size_t zeros, size_t k)
{
    size_t negative = zeros > 0 ? partition(values, 0, count, 0, false) : count;
    return k < negative           ? select_value(values, count, k)
           : k < negative + zeros ? 0
                                  : select_value(values, count, k - zeros);
}

double tr_quantile(double *values, size_t count, size_t zeros, double q)
{
    if (count + zeros == 0)
        return NAN;
    double position = q * (double)(count + zeros - 1), fraction = position - floor(position);
    double lower = select_with_zeros(values, count, zeros, (size_t)position);
    return fraction == 0
               ? lower
               : lower + fraction * (select_with_zeros(values, count, zeros, (size_t)position + 1) -
                                     lower);
}

static double pearson(const double *x, const double *y, size_t count)
{
    tr_tally a = {0}, b = {0};
    for (size_t i = 0; i < count; i++) {
        tr_tally_add(&a, x[i]);
        tr_tally_add(&b, y[i]);
    }
    double products = 0;
    for (size_t i = 0; i < count; i++)
        products += (x[i] - a.mean) * (y[i] - b.mean);
    double r = products / sqrt(a.squares * b.squares);
    return isfinite(r) ? CLAMP(r, -1, 1) : NAN;
}

/* Ranks from 0; equal values share the mean of theirs. Adds their pairs to `*tied_pairs`. */
static double *ranks_of(const double *values, size_t count, double *tied_pairs)
{
    g_autofree double *sorted = g_new0(double, 2 * count); /* each value, then where it came from */
    for (size_t i = 0; i < count; i++) {
        sorted[2 * i] = values[i];
        sorted[2 * i + 1] = (double)i;
    }
    qsort(sorted, count, 2 * sizeof *sorted, ascending);
    double *ranks = g_new0(double, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[2 * end] == sorted[2 * first])
            end++;
        for (size_t i = first; i < end; i++)
            ranks[(size_t)sorted[2 * i + 1]] = (double)(first + end - 1) / 2;
        *tied_pairs += (double)(end - first) * (double)(end - first - 1) / 2;
    }
    return ranks;
}

/* A Fenwick tree counts the earlier ranks of y below any rank, in logarithmic time. */
static double count_below(const size_t *tree, size_t place)
{
    size_t count = 0;
    for (; place > 0; place &= place - 1)
        count += tree[place];
    return (double)count;
}

/* Concordant less discordant pairs. Going up in x, each y is compared with those of smaller x. */
static double kendall_score(const double *x_ranks, const double *y_ranks, size_t count)
{
    g_autofree double *pairs = g_new(double, 2 * count);
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = x_ranks[i];
        pairs[2 * i + 1] = y_ranks[i];
    }
    qsort(pairs, count, 2 * sizeof *pairs, ascending);
    g_autofree size_t *tree = g_new0(size_t, count + 1);
    double score = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && pairs[2 * end] == pairs[2 * first]; end++) {
            size_t rank = (size_t)pairs[2 * end + 1];
            score += count_below(tree, rank) - ((double)first - count_below(tree, rank + 1));
        }
        for (size_t i = first; i < end; i++)
            for (size_t place = (size_t)pairs[2 * i + 1] + 1; place <= count;
                 place += place & -place)
                tree[place]++;
    }
    return score;
}

double tr_correlate(tr_correlation method, const double *x, const double *y, size_t count)
{
    if (count < 2)
        return NAN;
    if (method == TR_PEARSON)
        return pearson(x, y, count);
    double x_ties = 0, y_ties = 0, pairs = (double)count * (double)(count - 1) / 2;
    g_autofree double *x_ranks = ranks_of(x, count, &x_ties);
    g_autofree double *y_ranks = ranks_of(y, count, &y_ties);
    return method == TR_SPEARMAN
               ? pearson(x_ranks, y_ranks, count)
               : kendall_score(x_ranks, y_ranks, count) / sqrt((pairs - x_ties) * (pairs - y_ties));
}
