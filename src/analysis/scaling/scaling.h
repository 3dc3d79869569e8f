/* Speedup and efficiency against a baseline, and the regions that lose the efficiency.
 *
 * Every kind of study is one formula. With work w on resources p, the ideal time at a point is
 * t0 * (w / w0) / (p / p0), the ideal rate is r0 * p / p0, and efficiency compares the measured
 * value with that. ideal.c knows the exceptions, such as a rate for each rank.
 * A region loses (its time - its ideal time) / (the whole run's time) of the
 * efficiency, so the losses of all regions add up to 1 - efficiency. */
#pragma once

#include "analysis/scaling/experiment.h"
#include "analysis/scaling/quantity.h"
#include "data/result/chart.h"

typedef struct {
    tr_quantity quantity;
    tr_scaling_kind kind; /* unknown to take it from the metadata */
    tr_better better;     /* unknown to take it from the metric */
    tr_ideal ideal;       /* unstated to do the same */
    tr_sweep_opts sweep;
    const char *baseline; /* a condition on metadata; NULL for the smallest x */
    const char *resource; /* a key, or a product of keys; NULL to go by the x axis */
    const char *work;     /* "KEY" or "KEY^POWER"; NULL to go by the kind */
} tr_scaling_opts;

typedef struct {
    const tr_group *runs;
    tr_tally whole;
    double work, resources; /* relative to the baseline */
    double shares; /* the same, of what a cost is summed over or a rate is for each of; else 1 */
} tr_scaling_point;

typedef struct {
    const tr_group *group;
    GArray *points; /* of tr_scaling_point, in the order of x */
    tr_scaling_point baseline;
    size_t focus; /* the point farthest from the baseline, where regions are ranked */
} tr_scaling_curve;

typedef struct {
    const tr_study *study;
    tr_scaling_opts opts; /* with the kind and the direction settled */
    GPtrArray *runs;      /* those that have the quantity */
    tr_sweep *sweep;
    const char *resource; /* the key, or NULL if the resources count as constant */
    bool adds_up;
    bool has_regions;     /* more than one has a value */
    bool depends_on_work; /* as a time does, and steps per second; but not cells per second */
    GArray *curves;       /* of tr_scaling_curve, one for each group */
} tr_scaling;

tr_scaling *tr_scaling_new(const tr_study *study, const tr_scaling_opts *opts, tr_notes *notes,
                           GError **error);
void tr_scaling_free(tr_scaling *scaling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_scaling, tr_scaling_free)

static inline bool tr_scaling_is_of_table(const tr_scaling *scaling)
{
    const tr_metric *metric = scaling->opts.quantity.measure.metric;
    return metric && metric->has_rivals;
}

/** How the whole run, or one region, does at one point. NaN where that is not defined. */
typedef struct {
    tr_node node; /* TR_NO_NODE for the whole run */
    tr_tally value;
    double ideal;
    double speedup;
    double scaled_speedup; /* the speedup times the growth of the work */
    double efficiency, efficiency_low,
        efficiency_high; /* for the mean, and for the extreme repeats */
    double lost;         /* of the whole run's efficiency */
} tr_score;

tr_score tr_score_whole(const tr_scaling *scaling, const tr_scaling_curve *curve, size_t index);

/** A new array of tr_score for the regions at a point or at its baseline, the largest loss first.
 */
GArray *tr_score_regions(const tr_scaling *scaling, const tr_scaling_curve *curve, size_t index);

static inline const tr_scaling_point *tr_curve_point(const tr_scaling_curve *curve, size_t index)
{
    return &g_array_index(curve->points, tr_scaling_point, index);
}
