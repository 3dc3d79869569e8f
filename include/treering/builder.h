/* A study made from your own numbers: a table with a row for each run, call path and rank.
 *
 * Add runs and nodes, set the rows, add the metrics, and finish. Everything is copied. The first
 * mistake is remembered, and tr_builder_finish reports it. */
#ifndef TREERING_BUILDER_H
#define TREERING_BUILDER_H

#include <treering/study.h>

typedef struct tr_builder tr_builder;

/** `like` is the study that the numbers came from, or NULL; it must outlive the builder. A run or
 *  metric with a name that it has keeps its metadata or meaning. `reduced` says how the values of
 *  rows without ranks were made from that study's ranks. */
TR_API tr_builder *tr_builder_new(const tr_study *like, tr_reduce reduced);

/** Returns the run's index, from 0. */
TR_API size_t tr_builder_add_run(tr_builder *builder, const char *name);
TR_API void tr_builder_set_metadata(tr_builder *builder, size_t run, const char *key,
                                    const char *text);

/** The child of `parent` (TR_NO_NODE for a root) with this name, which is added if it is new. */
TR_API tr_node tr_builder_add_node(tr_builder *builder, tr_node parent, const char *name);

/** Says where each of `count` rows belongs. `ranks` and `threads` may be NULL, and a rank of -1 is
 *  the whole run. No two rows may have the same place. */
TR_API void tr_builder_set_rows(tr_builder *builder, size_t count, const size_t *runs,
                                const tr_node *nodes, const int64_t *ranks, const int64_t *threads);

/** Adds a value for each row; NaN is none. With TR_VIEW_STORED, a metric that `like` lacks is added
 *  up along the tree only if its name ends in "(inc)" or "(exc)". Without `like`, its name is
 *  understood as the heading of a CSV column is. */
TR_API void tr_builder_add_metric(tr_builder *builder, const char *name, tr_view view,
                                  const double *values);

/** Frees the builder, and makes a study that the caller frees. On failure `*out` is NULL. */
TR_API TR_MUST_USE tr_status tr_builder_finish(tr_study **out, tr_builder *builder, tr_error *err);

#endif
