/* From a study's runs to kernels: the repetitions of each region at each point, summed up. */
#pragma once

#include "analysis/runs/groups.h"
#include "data/model/model.h"

typedef enum { TR_USE_MEAN, TR_USE_MEDIAN, TR_USE_MINIMUM, TR_USE_MAXIMUM } tr_statistic;

typedef struct {
    tr_measure measure;
    const char *name; /* for the kernels; interned */
    tr_kind kind;     /* the same */
    tr_statistic statistic;
    bool reconciles; /* forecasts are to add up */
    bool robust;     /* a mean leaves out outliers */
    bool pool;       /* each rank and thread is a repetition, as in Extra-P */
    bool fill;       /* a region without a value has 0, even as a minimum */
    bool skip_idle;  /* those with the value 0 do not count */
} tr_observing;

/** Whether the measure's regions add up to their callers, in both views. */
bool tr_can_reconcile(const tr_measure *measure, const tr_study *study);

/** Appends a kernel for each region that has a value, and the metric's hidden kernels. `points` are
 *  the groups of runs behind the models' points. Pooling and skipping need runs that have kept
 * their ranks. */
bool tr_observe_regions(tr_models *models, const GPtrArray *points, const tr_observing *how,
                        GError **error);
