/* Speedup and efficiency, and the regions that lose them: `treering scaling`. */
#ifndef TREERING_SCALING_H
#define TREERING_SCALING_H

#include <treering/analysis.h>
#include <treering/study.h>

typedef enum {
    TR_SCALING_UNKNOWN = 0,    /**< The runs' metadata has to say. */
    TR_SCALING_STRONG = 1,     /**< More resources, the same work. */
    TR_SCALING_WEAK = 2,       /**< Work in step with the resources. */
    TR_SCALING_THROUGHPUT = 3, /**< More work, the same resources. */
    TR_SCALING_COMPARE = 4,    /**< The same work on the same resources, done in another way. */
} tr_scaling_kind;

typedef struct {
    size_t size;
    tr_scaling_kind kind;
    const char *metric; /**< A metric or a key of the metadata; by default the main time. */
    tr_view view;
    tr_reduce reduce;
    const char *better;              /**< "lower" or "higher", if the metric does not say. */
    const char *const *x_keys;       /**< The metadata that varies; by default it is found. */
    const char *const *group_by;     /**< Each value of these keys gets a curve of its own. */
    const char *const *ignored_keys; /**< Runs that differ only in these are repeats. */
    const char *baseline;            /**< "KEY=VALUE"; by default the smallest x. */
    const char *resource;            /**< The key that counts the resources; by default x. */
    const char *work;  /**< "KEY" or "KEY^POWER", to which the work is proportional. */
    const char *ideal; /**< "constant" or "linear": what perfect scaling does to the metric. */
} tr_scaling_options;

/** A new analysis, which the caller frees. Its charts are "efficiency", "speedup", "value" and
 *  "loss". */
TR_API TR_MUST_USE tr_status tr_study_scaling(tr_analysis **out, tr_context *context,
                                              const tr_study *study,
                                              const tr_scaling_options *options, tr_error *err);

#endif
