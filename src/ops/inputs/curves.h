/* The options that say how runs form the curves of a scaling study. */
#pragma once

#include "analysis/scaling/scaling.h"
#include "ops/core/request.h"

typedef struct {
    tr_scaling_kind kind;
    tr_better better;
    tr_ideal ideal;
    GPtrArray *x_keys, *ignored;
    const char *baseline, *resource, *work;
} tr_curve_options;

extern const tr_option tr_curve_section[];

/** What they and --group-by ask for. The quantity is left to the caller. */
tr_scaling_opts tr_curves_of(tr_request *r, const tr_curve_options *o, const tr_study *study);
