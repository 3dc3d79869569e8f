/* Some of a study's runs and regions, as a new study. docs/selecting.md has the syntax of the
 * texts, and analysis.h the rules for structs of options. */
#ifndef TREERING_SELECT_H
#define TREERING_SELECT_H

#include <stdbool.h>

#include <treering/context.h>
#include <treering/study.h>

/** What becomes of the values of a region that is left out. */
typedef enum {
    TR_DROPPED_HIDE = 0, /**< They go, but inclusive values that a file stores stay as measured. */
    TR_DROPPED_DISCARD = 1, /**< They go from those too. */
    TR_DROPPED_PARENT = 2,  /**< They count as its nearest kept caller's own. */
} tr_dropped;

typedef struct {
    size_t size;
    const char *const *where;   /**< Conditions on a run's metadata: "ranks>=64". */
    const char *const *renames; /**< "OLD=NEW" */
    const char *const *roots;   /**< Only the regions of these names, and all below them. */
    const char *const *derive;  /**< Further metrics: "rate=flops / time". */
    const char *const *filters; /**< Conditions on a region: "time > 1". */
    const char *const *queries; /**< Hatchet's queries, in either dialect. */
    tr_reduce reduce;           /**< Which value of the ranks a condition tests. */
    tr_dropped dropped;
    const bool *runs, *nodes; /**< A flag for each of the study's, to say which count. */
} tr_select_options;

/** A new study, which the caller frees. Changing regions needs a study that has kept its ranks. */
TR_API TR_MUST_USE tr_status tr_study_select(tr_study **out, tr_context *context,
                                             const tr_study *study,
                                             const tr_select_options *options, tr_error *err);

#endif
