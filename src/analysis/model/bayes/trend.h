/* A forecast for programs that follow no formula: the trend of the last few points along one
 * parameter, continued as real programs usually continue. */
#pragma once

#include "analysis/model/bayes/mixture.h"

typedef enum { TR_AXIS_UNKNOWN, TR_AXIS_RESOURCE, TR_AXIS_SIZE } tr_axis_kind;

typedef struct {
    size_t parameter;
    tr_axis_kind kind;
    bool is_rate; /* so it behaves like the inverse of a cost */
} tr_trend_axis;

typedef struct tr_trend tr_trend;

/** `line` has at least three points with values above 0, ascending in the parameter. Linear time.
 */
tr_trend *tr_follow_trend(const tr_observation *line, size_t count, tr_trend_axis axis);
void tr_trend_free(tr_trend *trend);

/** How well it explains all the points, on the scale of a posterior's log_evidence. */
double tr_trend_log_evidence(const tr_trend *trend);

/** The last point of its line. */
const tr_coordinate *tr_trend_end(const tr_trend *trend);

enum { TR_MAX_TREND_LAWS = 48 };

/** Fills in the laws at `x`, whose weights add up to 1, and returns their number, which is the same
 *  for every x. `other` is NaN if there is no second point. */
size_t tr_trend_laws(const tr_trend *trend, double x, double other, tr_law *laws);

/** The chance that it grows faster than `bound`. */
double tr_trend_faster(const tr_trend *trend, tr_growth bound);

/** Of a random walk of the slope, between two distances from where it starts. */
static inline double tr_slope_walk_covariance(double a, double b)
{
    double near = MAX(MIN(a, b), 0), far = MAX(a, b);
    return near * near * (3 * far - near) / 6;
}
