/* What to measure next. */
#pragma once

#include "analysis/model/fit.h"
#include "data/result/table.h"

/** Up to `top` points, the best first: by how much a run there should narrow the kernel's forecast
 *  at `target`, for its cost. The cost is its forecast value, times the processes if a parameter
 *  counts those. Points that gain less than a quarter of the most are not worth a run. */
tr_table *tr_advise_runs(const tr_models *models, const tr_kernel *kernel,
                         const tr_coordinate *target, const tr_method *method, size_t top);
