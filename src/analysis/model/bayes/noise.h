/* How far a value may stray from a formula that is true: by the variance of its repetitions, and by
 * white noise of unknown size. All variances are relative, so they are those of the logarithm. */
#pragma once

#include "data/model/model.h"

typedef struct {
    const tr_observation *points; /* whose values are above 0 */
    size_t count, dimensions;
    /* Some points are forecasts. Then the variances are all the noise there is, and no knee is
     * looked for, since none was measured there. */
    bool holds_forecasts;
} tr_evidence;

typedef struct {
    double variance, log_prior;
} tr_white_noise;

enum { TR_MAX_NOISES = 7 };

/** Fills in the sizes of white noise that are worth trying, and returns their number. */
size_t tr_list_noises(const tr_evidence *evidence, tr_white_noise noises[TR_MAX_NOISES]);

/** Sets each point's weight to its inverse variance. Returns the part of the log weight that all
 *  formulas share under this noise. */
double tr_weigh_points(const tr_evidence *evidence, tr_white_noise noise, double *weights);

/** Candidates that weigh less than e^-TR_NEGLIGIBLE times the best are left out. */
enum { TR_NEGLIGIBLE = 8 };
