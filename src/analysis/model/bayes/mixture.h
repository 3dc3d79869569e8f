/* All candidates' laws for one target together, each by its weight. */
#pragma once

#include "analysis/model/bayes/posterior.h"

/** The median and the 90% interval of the value. All 0 if no candidate is above 0 there. */
tr_forecast tr_mixture_forecast(const tr_posterior *posterior, size_t target);

/** The share of the variance at the first target that a measurement at this one should remove.
 *  `noise` is that measurement's relative variance. */
double tr_mixture_gain(const tr_posterior *posterior, size_t target, double noise);
