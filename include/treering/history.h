/* Results over commits: `treering history`. */
#ifndef TREERING_HISTORY_H
#define TREERING_HISTORY_H

#include <treering/analysis.h>

typedef enum {
    TR_HISTORY_CHANGES = 0, /**< The commits at which something stepped. */
    TR_HISTORY_VALUES = 1,  /**< A row for each value. */
    TR_HISTORY_CHART = 2,
    TR_HISTORY_PAGE = 3,
} tr_history_view;

typedef struct {
    size_t size;
    tr_history_view view;
    const char *branch;              /**< The store is this branch of its repository. */
    const char *const *benchmarks;   /**< Patterns with * and ?. */
    const char *const *regions;      /**< The same. */
    const char *const *metrics;      /**< By default the main time and the figures of merit. */
    const char *const *where;        /**< Conditions on a run's machine, branch or settings. */
    const char *const *ignored_keys; /**< Runs that differ only in these form one history. */
    bool no_regions;                 /**< Only whole runs. */
    bool provisional;                /**< Take runs of pull requests and uncommitted changes too. */
    double min_change;               /**< Hide smaller steps: 0.03 for 3%. */
} tr_history_options;

/** A new analysis, which the caller frees, of these `count` stores or files of results. */
TR_API TR_MUST_USE tr_status tr_history_analyse(tr_analysis **out, tr_context *context,
                                                const char *const *sources, size_t count,
                                                const tr_history_options *options, tr_error *err);

#endif
