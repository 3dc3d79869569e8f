/* How well predictions fit, by Extra-P's measures. */
#pragma once

#include "data/model/model.h"

/** `factors` counts the formula's factors in all its terms. With none, the adjusted R^2 is 1, as in
 *  Extra-P; with no points to spare, it is NaN. */
tr_quality tr_quality_of(const double *predicted, const double *actual, size_t count,
                         size_t factors);

/** The same for a formula and the points' values. */
tr_quality tr_formula_quality(const tr_formula *formula, const tr_observation *points,
                              size_t count);

/** Sets the quality of a kernel whose pieces have their formulas. Each piece gets that of all. */
void tr_rate_kernel(tr_kernel *kernel);
