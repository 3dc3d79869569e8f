/* The questions that the library answers. Each is one file here, and one line in ops.c. */
#pragma once

#include "ops/core/op.h"

extern const tr_op tr_op_info, tr_op_tree, tr_op_table, tr_op_flat, tr_op_imbalance, tr_op_diff,
    tr_op_stats, tr_op_scaling, tr_op_analyze, tr_op_model, tr_op_flame, tr_op_export,
    tr_op_history, tr_op_machine, tr_op_assess, tr_op_roofline, tr_op_trace, tr_op_report,
    tr_op_hotspots, tr_op_lines, tr_op_patterns;

/* These have no command. */
extern const tr_op tr_op_read, tr_op_metadata, tr_op_metrics, tr_op_comparison;

/** The op of this full name, such as "trace waits". */
const tr_op *tr_find_op(const char *name, GError **error);

/** The study that an analysis of tr_op_read made, which the caller then frees; otherwise NULL. */
struct tr_study *tr_take_study(tr_analysis *analysis);
