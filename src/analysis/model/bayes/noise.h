/* How measurements stray from a formula, since none is exactly true.
 *
 * The logarithm of a value strays by its repetitions' variance, by white noise, and by a drift: a
 * random walk of the level or of the slope along each parameter's logarithm, which starts at its
 * largest measured value. So a fit is pinned to the largest scale, and doubt grows with distance.
 */
#pragma once

#include "data/model/model.h"

typedef enum { TR_DRIFT_NONE, TR_DRIFT_LEVEL, TR_DRIFT_SLOPE } tr_drift;

typedef struct {
    tr_drift drift;
    double drift_variance, white_variance, log_prior;
} tr_noise;

/** The steady settings, which have no drift, come first. */
enum { TR_NOISE_COUNT = 49 };
tr_noise tr_noise_setting(size_t index);

/** A point as doublings from the largest values. `least` stands in for a value of 0. */
tr_coordinate tr_doublings(const tr_coordinate *at, const tr_coordinate *least,
                           const tr_coordinate *largest, size_t dimensions);

/** The covariance of a drift of variance 1 at two such points. */
double tr_drift_between(tr_drift drift, const tr_coordinate *a, const tr_coordinate *b);

/** Replaces the lower triangle of a symmetric matrix by its Cholesky factor L, with the diagonal
 *  inverted. Returns the logarithm of the determinant; NaN unless it is positive definite. */
double tr_cholesky(double *matrix, size_t size);

/** Replaces the `width` columns of a matrix, row after row, by L^-1 times them. */
void tr_whiten(const double *factor, size_t size, double *rows, size_t width);
