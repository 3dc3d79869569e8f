/* Distributions and tests. Each gives NaN where it is not defined. */
#pragma once

#include "base/tally.h"

/** The chance that Student's t with `freedom` degrees of freedom is farther from 0 than `t`. */
double tr_t_two_sided(double t, double freedom);

/** The t at which that chance is `alpha`. */
double tr_t_critical(double alpha, double freedom);

typedef struct {
    double statistic, p;
} tr_test_result;

/** Welch's test that two samples have the same mean. The statistic is above 0 if `a`'s is larger.
 */
tr_test_result tr_welch_test(const tr_tally *a, const tr_tally *b);

/** The Shapiro-Wilk test that 3 to 5,000 sorted values are normal, by Royston's approximations. */
tr_test_result tr_shapiro_wilk(const double *sorted, size_t count);
