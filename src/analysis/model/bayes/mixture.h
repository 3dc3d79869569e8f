/* What all candidates together say of one point, each by its weight. */
#pragma once

#include "data/model/model.h"

/** One candidate's normal law for the logarithm of the value. */
typedef struct {
    double weight;
    double mean; /* NaN if the candidate is not above 0 there */
    double variance;
    double covariance; /* with the value at a second point, where one was named */
} tr_law;

/** A law is held to this variance, with which it already says next to nothing. */
enum { TR_MAX_VARIANCE = 4 };

/** The median and the 90% interval of the value. All 0 if no candidate is above 0 there. */
tr_forecast tr_mixture_forecast(const tr_law *laws, size_t count);

typedef struct {
    double variance, other_variance, covariance;
} tr_moments;

/** Of the logarithms at two points. `laws` hold the covariances, and both are in the same order. */
tr_moments tr_mixture_moments(const tr_law *laws, const tr_law *others, size_t count);
