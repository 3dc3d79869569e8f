/* Runs over the union of their call trees. Each run keeps its own rows, so a study costs what its
 * runs hold, not runs x nodes. */
#pragma once

#include "data/profile/run.h"

struct tr_study {
    tr_tree *tree;            /* in preorder */
    GPtrArray *runs;          /* of tr_run */
    GPtrArray *metrics;       /* of tr_metric, in the order of their first use */
    GHashTable *metric_index; /* the same by name */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_study, tr_study_free)

/** Joins finished runs, in their order. It takes over `runs`, even when it fails. */
tr_study *tr_study_new(GPtrArray *runs, GError **error);

/** Lists the metric of a column. If its name means something else in another run, it is renamed. */
void tr_study_register(tr_study *study, tr_column *column);

static inline const tr_run *tr_study_run(const tr_study *study, size_t index)
{
    return study->runs->pdata[index];
}

/** The rows of `run` in the order of the tree, in an array that the caller frees. */
tr_node *tr_run_rows_in_order(const tr_run *run);
