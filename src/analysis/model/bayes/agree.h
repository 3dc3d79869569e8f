/* A formula that agrees with the forecasts that are printed beside it. */
#pragma once

#include "analysis/model/bayes/belief.h"

/** The forecasts at some points beyond `largest`, each along one parameter. */
typedef struct {
    tr_coordinate largest;
    double now; /* the forecast there */
    const tr_coordinate *at;
    const tr_estimate *estimates;
    size_t count;
} tr_outlook;

/** Leaves the kernel's formula if it comes near those forecasts. Otherwise replaces it by the
 *  likeliest that passes through them, and near the largest measurements. */
void tr_make_formula_agree(tr_kernel *kernel, const tr_outlook *outlook, const tr_prior *prior);
