/* Statistics that depend on the order of values. None of the values may be NaN. */
#pragma once

#include <stddef.h>

void tr_sort_values(double *values, size_t count);

/** The quantile `q`, from 0 to 1, of `values` together with `zeros` more that are 0, interpolated
 *  at position q * (n - 1) as NumPy does. Reorders `values`; linear time on average. */
double tr_quantile(double *values, size_t count, size_t zeros, double q);

typedef enum { TR_PEARSON, TR_SPEARMAN, TR_KENDALL } tr_correlation;

/** Kendall's is tau-b. NaN for fewer than two pairs, or if one side is constant. */
double tr_correlate(tr_correlation method, const double *x, const double *y, size_t count);
