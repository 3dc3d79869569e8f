/* Models as tables and as a chart. */
#pragma once

#include "analysis/model/fit.h"
#include "data/result/chart.h"
#include "data/result/table.h"

/** The call tree with each region's formula. */
tr_table *tr_formula_table(const tr_models *models, tr_kernels kernels);

/** One kernel's measurements, with their confidence intervals and the formula's values. */
tr_table *tr_measurement_table(const tr_models *models, const tr_kernel *kernel);

/** The first `top` of what tr_rank_kernels gives for this `target`. */
tr_table *tr_ranking_table(const tr_models *models, tr_kernels kernels, size_t target, size_t top);

/** A row for each kernel and target. */
tr_table *tr_forecast_table(const tr_models *models);

/** The `top` regions at the target `horizon`: measurements, and forecasts out to there along the
 *  parameter that goes farthest. */
tr_chart *tr_model_chart(const tr_models *models, tr_kernels kernels, size_t horizon, size_t top,
                         const tr_method *method);

/** The formula for people, or the range of the values if it does not fit; NULL without a model. */
char *tr_describe_kernel(const tr_models *models, const tr_kernel *kernel);

/** Its leading term, or "constant", or "unclear" if the formula does not fit. A new string. */
char *tr_describe_growth(const tr_models *models, const tr_kernel *kernel);
