/* The views that read each track by itself, and so need little memory and can share the work out.
 * All but the flat profile need an excerpt that comes from a survey. */
#pragma once

#include "analysis/trace/exhibit.h"
#include "analysis/trace/survey.h"
#include "data/result/timeline.h"

/** One record. */
tr_exhibit *tr_trace_info(const tr_excerpt *excerpt, const tr_survey *survey, GError **error);

/** By exclusive time. `counts` may be NULL. */
tr_exhibit *tr_trace_flat(const tr_excerpt *excerpt, tr_play_counts *counts, GError **error);

tr_exhibit *tr_trace_time_profile(const tr_excerpt *excerpt, size_t intervals, GError **error);
tr_exhibit *tr_trace_usage(const tr_excerpt *excerpt, GError **error);

typedef enum {
    TR_HISTOGRAM_DURATIONS,
    TR_HISTOGRAM_TIME,
    TR_HISTOGRAM_SIZES,
    TR_HISTOGRAM_IDLE,
} tr_histogram_kind;

typedef struct {
    tr_histogram_kind kind;
    double least, width; /* in seconds, bytes or percent; a width of 0 makes the bins grow */
    size_t bins;         /* of that width, before the one for all that is larger */
} tr_histogram_opts;

tr_exhibit *tr_trace_histogram(const tr_excerpt *excerpt, tr_histogram_opts opts, GError **error);

typedef enum {
    TR_OUTLIERS_LEAST_IDLE,
    TR_OUTLIERS_MOST_IDLE,
    TR_OUTLIERS_OVERHEAD,
    TR_OUTLIERS_REGIONS,
    TR_OUTLIERS_GRAIN,
    TR_OUTLIERS_CLUSTERS,
} tr_outlier_criterion;

typedef struct {
    tr_outlier_criterion by;
    size_t count; /* 0 for a tenth of the tracks, or 20 of more than 256 */
    size_t clusters;
    uint32_t seed;
} tr_outlier_opts;

tr_exhibit *tr_trace_outliers(const tr_excerpt *excerpt, tr_outlier_opts opts, GError **error);

/** The messages that the chosen ranks send or receive. The picture is `matrix`, of at most
 *  `max_rows` rows. */
tr_exhibit *tr_trace_messages(const tr_excerpt *excerpt, size_t max_rows, GError **error);
tr_exhibit *tr_trace_traffic(const tr_excerpt *excerpt, size_t intervals, GError **error);

typedef struct {
    size_t columns, max_rows, max_arrows;
} tr_timeline_size;

/** The picture is `timeline`. */
tr_exhibit *tr_trace_timeline(const tr_excerpt *excerpt, tr_timeline_size size, GError **error);

/** A new array of tr_arrow whose rows are tracks: the messages between the chosen ranks that touch
 *  the span, or an even sample of at most `most`. */
GArray *tr_trace_arrows(const tr_excerpt *excerpt, size_t most, bool *is_sample, GError **error);
