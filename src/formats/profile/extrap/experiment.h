/* What all of Extra-P's formats describe: repeated measurements of kernels at points. The nth
 * repetitions of all kernels at one point make a run. */
#pragma once

#include "data/profile/formula.h"
#include "formats/profile/shared_tree.h"
#include "formats/source.h"

/** Two regions without callers, of which the first is indented below the second. */
typedef struct {
    tr_node inner, outer;
} tr_indented;

typedef struct {
    tr_source *source;
    GPtrArray *parameters; /* their names, interned */
    tr_shared_tree *paths;
    tr_tree *points;    /* only roots, named like "p=8,n=100" */
    GPtrArray *runs_at; /* by point: an array of the places of its runs among the source's */
    GPtrArray *metrics; /* of tr_metric, in the file's order */
    GHashTable *metrics_by_name;
    GArray *indented;   /* of tr_indented; a region that is inner comes after its outer one */
    GHashTable *counts; /* of the repetitions so far, by point, path and metric */
} tr_experiment;

typedef struct {
    tr_node path;
    const tr_metric *metric;
} tr_kernel_id;

tr_experiment *tr_experiment_new(tr_source *source);
void tr_experiment_free(tr_experiment *e);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_experiment, tr_experiment_free)

/** All parameters come before the first point. */
bool tr_experiment_add_parameter(tr_experiment *e, tr_str name, GError **error);

/** The kernel of a call path, "main->solve", and a metric. */
bool tr_experiment_kernel(tr_experiment *e, const char *path, const char *metric,
                          tr_kernel_id *kernel, GError **error);

/** Adds further repetitions. */
bool tr_experiment_add(tr_experiment *e, tr_kernel_id kernel, const tr_coordinate *at,
                       const double *values, size_t count, GError **error);

/** Adds a mean as one repetition, with what else is known of those that it was taken over. */
bool tr_experiment_add_summary(tr_experiment *e, tr_kernel_id kernel, const tr_coordinate *at,
                               tr_summary summary, GError **error);

/** Fails if there was no measurement. */
bool tr_experiment_finish(const tr_experiment *e, GError **error);
