/* An axis: from data to positions, and the ticks that people can read. */
#pragma once

#include "base/number.h"
#include "data/result/chart.h"

typedef struct {
    int log_base;
    double min, max; /* in the data */
    double from, to; /* on the canvas */
} tr_scale;

typedef struct {
    double value;
    tr_digits label;
} tr_tick;

/** A scale that covers [lowest, highest], rounded outwards to ticks where `axis` sets no limit.
 *  Appends at most about `wanted` ticks to `ticks`. For a log axis both must be above 0. */
tr_scale tr_scale_fit(const tr_axis *axis, double lowest, double highest, int wanted,
                      GArray *ticks);

/** A value far off the scale, as 0 is on a log scale, lands off the canvas at a finite place. */
double tr_scale_place(const tr_scale *scale, double value);
