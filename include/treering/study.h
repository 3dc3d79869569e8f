/* A study: any number of runs over the union of their call trees.
 *
 * A study never changes once it is read, so threads may share one. Strings that these functions
 * return are borrowed until it is freed. An index out of range gives NULL or TR_NO_NODE. */
#ifndef TREERING_STUDY_H
#define TREERING_STUDY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <treering/context.h>

typedef struct tr_study tr_study;

/** A call path. Nodes are numbered from 0 in preorder, so a parent comes before its children. */
typedef uint32_t tr_node;
#define TR_NO_NODE UINT32_MAX

typedef enum {
    TR_VIEW_STORED = 0,    /**< As the file has it. */
    TR_VIEW_INCLUSIVE = 1, /**< A region with all that it calls. */
    TR_VIEW_EXCLUSIVE = 2, /**< A region less all that it calls. */
} tr_view;

/** How the values of the ranks become one. A rank that never entered a region counts as 0.
 *  A mean or a minimum is over the ranks, and a sum or a maximum over all their threads.
 *  A file that is already reduced has one value, which every choice returns. */
typedef enum {
    TR_REDUCE_MEAN = 0,
    TR_REDUCE_SUM = 1,
    TR_REDUCE_MIN = 2,
    TR_REDUCE_MAX = 3,
} tr_reduce;

/** Flags for reading. */
enum {
    /** Keep each rank's values, which arithmetic, filters, `flat` and `imbalance` need. */
    TR_READ_KEEP_RANKS = 1,
};

/** Reads `count` files or folders, on all cores, into a new study that the caller frees.
 *  Runs are in the order of their paths. On failure `*out` is NULL. The task "read" of
 *  <treering/task.h> has the options of single formats. */
TR_API TR_MUST_USE tr_status tr_study_read(tr_study **out, const char *const *paths, size_t count,
                                           unsigned flags, tr_error *err);
/** The same in a context, which gets the notes and the progress. */
TR_API TR_MUST_USE tr_status tr_study_load(tr_study **out, tr_context *context,
                                           const char *const *paths, size_t count, unsigned flags,
                                           tr_error *err);
TR_API void tr_study_free(tr_study *study); /**< Accepts NULL. */

/** False if some run had values for each rank, and was read without TR_READ_KEEP_RANKS. */
TR_API bool tr_study_has_ranks(const tr_study *study);

TR_API size_t tr_study_node_count(const tr_study *study);
TR_API const char *tr_study_node_name(const tr_study *study, tr_node node);
TR_API tr_node tr_study_node_parent(const tr_study *study, tr_node node); /**< None at a root. */

TR_API size_t tr_study_run_count(const tr_study *study);
TR_API const char *tr_study_run_name(const tr_study *study, size_t run);
/** The text of one metadata value, or NULL if the run lacks the key. */
TR_API const char *tr_study_run_metadata(const tr_study *study, size_t run, const char *key);

TR_API size_t tr_study_metric_count(const tr_study *study);
TR_API const char *tr_study_metric_name(const tr_study *study, size_t metric);
TR_API const char *tr_study_metric_unit(const tr_study *study,
                                        size_t metric); /**< "" if unknown. */

/** Fills `values`, one for each node, with what `treering table` shows for one run. A node that
 *  the run lacks gets NaN. A NULL `metric` means the main time. */
TR_API TR_MUST_USE tr_status tr_study_values(const tr_study *study, size_t run, const char *metric,
                                             tr_view view, tr_reduce reduce, double *values,
                                             tr_error *err);

typedef enum { TR_ADD = 0, TR_SUBTRACT = 1, TR_MULTIPLY = 2, TR_DIVIDE = 3 } tr_operator;

/** A new study of `left` op `right` over the union of their trees, cell by cell: for each run of
 *  `left` and its counterpart (or the only run) of `right`, each metric of `left`, and each rank.
 *
 *  In a sum or difference a value that one side lacks counts as 0; a product or quotient then has
 *  none, nor has x / 0. Maxima are never added: their sum is the larger one, and likewise minima.
 */
TR_API TR_MUST_USE tr_status tr_study_combine(tr_study **out, const tr_study *left, tr_operator op,
                                              const tr_study *right, tr_error *err);

/** A new study of each value op `number`, or with `number_first` of `number` op each value. What
 *  is missing stays so. The unit stays too, except where the number is divided by the values. */
TR_API TR_MUST_USE tr_status tr_study_combine_number(tr_study **out, const tr_study *study,
                                                     tr_operator op, double number,
                                                     bool number_first, tr_error *err);

#endif
