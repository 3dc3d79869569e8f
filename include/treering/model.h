/* A formula for each region, and forecasts: `treering model`. */
#ifndef TREERING_MODEL_H
#define TREERING_MODEL_H

#include <treering/analysis.h>
#include <treering/study.h>

typedef struct {
    size_t size;
    /** By default, text and charts show the main time, and CSV and JSON every metric. */
    const char *const *metrics;
    tr_view view;
    tr_reduce reduce;
    const char *const *parameters;   /**< Keys of the metadata; by default the numbers that vary. */
    const char *const *group_by;     /**< Each value of these keys gets models of its own. */
    const char *const *ignored_keys; /**< Runs that differ only in these are repeats. */
    const char *const *predict;      /**< The points to forecast: "ranks=4096,size=100". */
    bool as_extrap;     /**< Choose one formula as Extra-P does, and give no interval. */
    int terms;          /**< At most this many, from 1 to 3, besides the constant. */
    const char *expect; /**< The gate fails if a region grows faster than this: "log ranks". */
    bool advise;        /**< Name the measurement that would narrow the forecast most. */
} tr_model_options;

/** A new analysis, which the caller frees. */
TR_API TR_MUST_USE tr_status tr_study_model(tr_analysis **out, tr_context *context,
                                            const tr_study *study, const tr_model_options *options,
                                            tr_error *err);

#endif
