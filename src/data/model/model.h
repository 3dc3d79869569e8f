/* Performance models of a study's regions: what was measured, the formula, and its forecasts. */
#pragma once

#include "data/profile/run.h"

/** The repetitions at one point. */
typedef struct {
    tr_coordinate at;
    tr_summary all;
    double margin; /* of the mean's 95% confidence interval; NaN for one repetition */
    double value;  /* what is modelled: one statistic of `all`, or a mean without the outliers */
    double relative_variance; /* of `value` */
} tr_observation;

/** How far a formula is from the values, by Extra-P's measures. SMAPE is in percent. */
typedef struct {
    double rss, relative_rss, normalised_rss, smape, relative_error, adjusted_r2;
} tr_quality;

typedef struct {
    tr_formula formula;
    tr_quality quality;
} tr_piece;

/** The interval is of 90%, and NaN where the method gives none. */
typedef struct {
    double value, low, high;
} tr_forecast;

/** One metric of one region. */
typedef struct {
    tr_node node; /* TR_NO_NODE for the whole run */
    const char *metric, *unit;
    tr_kind kind; /* TR_KIND_OTHER also if the regions' values do not add up */
    tr_category category;
    bool is_hidden; /* one of the models' `hidden` */
    bool is_sum;    /* of the whole run: the regions' forecasts have to add up to it */
    tr_observation *points;
    size_t count;
    size_t pieces; /* 0 if there are too few points, and 2 for a segmented model or a knee */
    tr_piece piece[2];
    double ends[2];         /* where the first segment ends, and the second starts */
    tr_quality quality;     /* of all pieces together */
    tr_forecast *forecasts; /* one for each target */
    tr_coordinate reach;    /* how far each parameter's forecasts hold; NaN without intervals */
} tr_kernel;

typedef struct {
    const tr_tree *tree; /* borrowed */
    char *group;         /* as in tr_group */
    size_t dimensions;
    const char *parameters[TR_MAX_PARAMETERS]; /* interned */
    GArray *points, *targets;                  /* of tr_coordinate: measured, and to be forecast */
    GArray *kernels;                           /* by metric, then in the order of the tree */
    /* For each metric: the callers' kernels in the other view, inclusive or exclusive, if forecasts
     * have to add up; and then the whole run's. */
    GArray *hidden;
    bool averaged; /* forecasts are of many formulas together, not of the one that is shown */
} tr_models;

/** The kernels from `first` up to `end`, which are of one metric. */
typedef struct {
    const tr_kernel *first, *end;
} tr_kernels;

tr_models *tr_models_new(const tr_tree *tree, const char *group);
void tr_models_free(tr_models *models);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_models, tr_models_free)

void tr_kernel_clear(tr_kernel *kernel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_kernel, tr_kernel_clear)

/** Steps through the metrics: start from all zeros. False after the last. */
bool tr_models_next_metric(const tr_models *models, tr_kernels *kernels);

/** The kernel of the whole run in these kernels' metric. */
const tr_kernel *tr_models_whole(const tr_models *models, tr_kernels kernels);

/** The formula that holds for the largest scales. The kernel must have one. */
static inline const tr_formula *tr_kernel_formula(const tr_kernel *kernel)
{
    return &kernel->piece[kernel->pieces - 1].formula;
}

/** The value of its formula. Between two segments, the nearer one's. */
double tr_kernel_at(const tr_kernel *kernel, const tr_coordinate *at);

/** Each parameter's largest measured value. */
tr_coordinate tr_models_largest(const tr_models *models);

/** "p=64, n=100", as a new string. */
char *tr_models_label(const tr_models *models, const tr_coordinate *at);
