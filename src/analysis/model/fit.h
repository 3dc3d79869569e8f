/* Gives kernels their formulas and forecasts, by either method. */
#pragma once

#include "analysis/model/extrap/options.h"
#include "data/model/model.h"

typedef struct {
    const tr_extrap_opts *extrap; /* NULL for the Bayesian method */
    size_t terms;                 /* at most, besides the constant; 0 for the method's usual */
    int threads;                  /* 0 for one on each core */
} tr_method;

/** Fits `count` kernels of the models' parameters, and forecasts `targets` (tr_coordinate). A
 * kernel with fewer than three values of a parameter gets no piece, and its forecasts are NaN. */
void tr_fit_kernels(tr_kernel *kernels, size_t count, size_t dimensions, const GArray *targets,
                    const tr_method *method);

/** The same for all of the models' own, with notes on those that lack points. */
void tr_fit_models(tr_models *models, const tr_method *method, tr_notes *notes);
