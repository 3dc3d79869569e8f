/* Extra-P's method: the one formula with the least error, by unweighted least squares. */
#pragma once

#include "analysis/model/extrap/options.h"
#include "data/model/model.h"

/** Gives each of the kernels that has a piece its formula. */
void tr_extrap_fit(tr_kernel *kernels, size_t count, size_t dimensions, const tr_extrap_opts *opts);
