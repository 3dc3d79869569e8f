/* What the parts of `treering analyze` share. */
#pragma once

#include "analysis/scaling/breakdown.h"
#include "analysis/scaling/experiment.h"
#include "ops/inputs/study.h"

typedef struct {
    const char *workspace, *name_match, *folder, *stem, *archive;
    const char *y_metric, *tree_metric, *divisor;
    GPtrArray *x_keys, *ignored, *excluded, *subtrees, *prefixes, *old_prefixes;
    int intersection, percentage, image, top;
    tr_chart_kind kind;
    tr_scaling_kind scaling;
    bool no_mpi, group_by_name, keep_inclusive, dry_run;
} options;

typedef enum { CHART, CLEAN, ARCHIVE } action;

/* All that is shown of one group of runs. */
typedef struct {
    const tr_group *group;
    const tr_chart *chart;
    const tr_table *table, *tree;
} sheet;

typedef struct {
    action action;
    const char *folder; /* for the files */
    tr_study *study;
    tr_scaling_kind scaling;
    tr_breakdown_opts opts;
    const tr_sweep *sweep;
    sheet *sheets; /* for each of the sweep's groups */
} result;

bool tr_write_analyzed(const tr_analysis *a, tr_output *out, GError **error);
bool tr_draw_analyzed(const tr_analysis *a, tr_output *out, GError **error);
bool tr_deliver_analyzed(const tr_analysis *a, GError **error);
