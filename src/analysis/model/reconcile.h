/* Makes forecasts add up: a region's inclusive value is its own plus that of the regions it calls.
 */
#pragma once

#include "analysis/model/bayes/belief.h"

/** `kernels` are one metric's that have models: exclusive ones, inclusive ones, and the whole
 * run's. `estimates` has a row of the `targets` (tr_coordinate) for each. `reference` is the
 * measured point at which to look for time that belongs to none of the kernels. */
void tr_reconcile(const tr_tree *tree, const GPtrArray *kernels, const tr_coordinate *reference,
                  const GArray *targets, tr_estimate *estimates);
