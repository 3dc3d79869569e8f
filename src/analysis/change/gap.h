/* How the gap between two versions, new minus old, goes on from a few small scales to a large one.
 */
#pragma once

#include <stddef.h>

typedef struct {
    double x;                  /* the scale, above 0 */
    double old, gap, variance; /* of the gap; above 0 */
} tr_gap;

enum { TR_GAP_SHAPES = 22 };

/** Each shape's weight, and its normal law for the gap at the target. */
typedef struct {
    struct {
        double weight, mean, variance;
    } laws[TR_GAP_SHAPES];
    double reshaped; /* the chance that the new version is not just the old one times a factor near
                        1 */
} tr_gap_forecast;

/** `gaps` are ascending in x. `old` is the old version's forecast at the target, and `change_prior`
 *  the chance beforehand that the versions differ at all. */
tr_gap_forecast tr_forecast_gap(const tr_gap *gaps, size_t count, double target, double old,
                                double change_prior);

/** The chance that the gap at the target is below `limit`, with further normal noise. */
double tr_gap_below(const tr_gap_forecast *forecast, double limit, double variance);

/** The inverse of that. */
double tr_gap_quantile(const tr_gap_forecast *forecast, double share, double variance);

/** The deviation at the target of a cost in proportion to the scale that the noise may hide. */
double tr_hidden_gap(const tr_gap *gaps, size_t count, double target);
