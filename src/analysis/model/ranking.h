/* Which regions will matter at a larger scale. */
#pragma once

#include "data/model/model.h"

typedef struct {
    const tr_kernel *kernel;
    tr_growth growths[TR_MAX_PARAMETERS];
    double now, share_now; /* at the largest measured scale */
    double then, share_then;
    bool overtakes;   /* the region that is the largest now */
    size_t parameter; /* along which it does so, */
    double crossing;  /* and where, by the formulas; NaN if they do not cross */
} tr_standing;

/** A new array of tr_standing: by the forecasts for `target`, or by growth if that is SIZE_MAX. In
 *  the second case, regions that stay below 0.1% up to 64 times the scale are left out. */
GArray *tr_rank_kernels(const tr_models *models, tr_kernels kernels, size_t target);

/** The kernel that stands for the run at this target: the whole run's, or where the regions have no
 *  sum, the largest one. NULL if none has a model. */
const tr_kernel *tr_main_kernel(const tr_models *models, tr_kernels kernels, size_t target);

/** False if the measurements lie too far from the formula for it to describe them. Such a region's
 *  growth counts as unknown. Its forecasts stand, since their intervals allow for the scatter. */
bool tr_formula_fits(const tr_kernel *kernel);
