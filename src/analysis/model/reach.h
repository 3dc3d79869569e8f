/* How far the measurements carry. */
#pragma once

#include "analysis/model/bayes/belief.h"

/** A forecast is within reach while the ends of its interval differ by at most this factor. */
enum { TR_WIDEST_INTERVAL = 4 };

/** The multiples of a parameter's largest value at which the intervals are sounded. */
enum { TR_RUNG_COUNT = 4 };
extern const double TR_RUNGS[TR_RUNG_COUNT];

/** The multiple of the largest value at which forecasts go out of reach, from the estimates at the
 *  rungs. It is 1 if they are out of reach from the start, and infinite if they never widen. */
double tr_find_reach(const tr_estimate rungs[TR_RUNG_COUNT]);

bool tr_is_within_reach(tr_forecast forecast);

/** A new sentence on how far the kernel's forecasts hold on the way to a target. NULL if the target
 *  lies among the measurements, or nothing limits the forecasts. */
char *tr_reach_text(const tr_models *models, const tr_kernel *kernel, size_t target);

/** A new sentence on the run that would carry them there. NULL unless the target is out of reach.
 */
char *tr_reach_remedy(const tr_models *models, const tr_kernel *kernel, size_t target);
