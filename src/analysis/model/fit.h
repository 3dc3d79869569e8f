/* Gives kernels their formulas and forecasts, by either method. */
#pragma once

#include "analysis/model/extrap/options.h"
#include "data/model/model.h"

typedef struct {
    const tr_extrap_opts *extrap; /* NULL for the Bayesian method */
    size_t terms;                 /* at most, besides the constant; 0 for the method's usual */
    int threads;                  /* 0 for one on each core */
} tr_method;

/** Fits all kernels and forecasts the models' targets, with notes on those that lack points. A
 * kernel with fewer than three values of a parameter gets no piece, and its forecasts are NaN. */
void tr_fit_models(tr_models *models, const tr_method *method, tr_notes *notes);

/** Forecasts other targets (tr_coordinate) for fitted kernels: a new array with a row for each. */
tr_forecast *tr_forecast_kernels(const tr_models *models, tr_kernels kernels, const GArray *targets,
                                 const tr_method *method);
