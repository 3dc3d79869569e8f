/* Count, mean, extremes and deviation of values that arrive one by one (Welford's update). */
#pragma once

#include <glib.h>
#include <math.h>
#include <stddef.h>

/** Start from all zeros. */
typedef struct {
    size_t count;
    double mean, min, max;
    double squares; /* of the distances from the mean */
} tr_tally;

/** NaN is a missing value, and is skipped. */
static inline void tr_tally_add(tr_tally *tally, double value)
{
    if (isnan(value))
        return;
    if (tally->count++ == 0) {
        tally->mean = tally->min = tally->max = value;
        return;
    }
    double step = value - tally->mean;
    tally->mean += step / (double)tally->count;
    tally->squares += step * (value - tally->mean);
    tally->min = value < tally->min ? value : tally->min;
    tally->max = value > tally->max ? value : tally->max;
}

/* Each of these is NaN where there are too few values. */

static inline double tr_tally_mean(const tr_tally *tally)
{
    return tally->count ? tally->mean : NAN;
}

static inline double tr_tally_min(const tr_tally *tally)
{
    return tally->count ? tally->min : NAN;
}

static inline double tr_tally_max(const tr_tally *tally)
{
    return tally->count ? tally->max : NAN;
}

/** The sample form, which divides by count - 1. */
static inline double tr_tally_variance(const tr_tally *tally)
{
    return tally->count > 1 ? tally->squares / (double)(tally->count - 1) : NAN;
}

/** A sum in which a missing term counts for nothing; missing only if both terms are. */
static inline double tr_add_present(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

static inline double tr_or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/** A new array of `count` missing values. */
static inline double *tr_missing_values(size_t count)
{
    double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}
