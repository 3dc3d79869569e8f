/* Whether a new version will be slower than an old one at a scale that neither has run at. */
#pragma once

#include "analysis/change/shift.h"
#include "data/history/comparison.h"

/** The costs at one scale. Each run is a row: the whole run's, and then each region's own. */
typedef struct {
    double x;
    size_t runs[TR_SIDES];
    double *rows[TR_SIDES];
} tr_scale_runs;

typedef struct {
    const char *parameter;
    double target;
    const tr_scale_runs *scales; /* three or more, ascending, each with three or more runs a side */
    size_t count, regions;
    bool is_paired; /* the sides' rows correspond */
} tr_scale_study;

typedef struct {
    size_t region;   /* counted from 0 */
    double old, gap; /* at the target */
} tr_region_outlook;

typedef struct {
    tr_verdict verdict;
    double old;               /* the whole run's forecast */
    double change, low, high; /* new / old - 1 at the target, and its interval */
    double p;                 /* twice the chance that the change has the other sign */
    GArray *regions;          /* of tr_region_outlook: those that scale differently now */
} tr_scale_verdict;

/** The interval leaves out a chance of `alpha`. The caller frees the regions. */
tr_scale_verdict tr_judge_at_scale(const tr_scale_study *study, double threshold, double alpha);
