/* The options that all questions on profiles share. Their tables, and what they do, are in
 * ops/inputs. A list is NULL if the op does not take its option. */
#pragma once

#include "analysis/select/expr.h"
#include "analysis/tree/prune.h"
#include "formats/source.h"

enum { TR_EACH_RANK = TR_REDUCE_MAX + 1 };

typedef struct {
    /* How to read the files. */
    GPtrArray *metadata, *path_attributes, *parameter_columns, *value_columns, *headings;
    const char *pattern, *log_patterns, *split_by, *region_column, *table;
    int time_unit, decimal, threads;
    tr_detail detail;
    tr_kind stored;
    tr_columns_are columns;
    bool skip_bad, files_as_ranks, partial;

    /* Which runs. */
    GPtrArray *where, *group_by;

    /* Which regions. */
    GPtrArray *filters, *queries, *formulas, *renames, *roots;
    tr_rows rows;
    tr_dropped dropped;
    int intersection;

    /* Which values. */
    GPtrArray *metrics;
    int reduce; /* a tr_reduce, or TR_EACH_RANK */
    bool inclusive, exclusive;

    /* What the op needs of the files. It may set these before it loads. */
    const char *ending; /* of the files to take from folders */
    bool keep_ranks;
    bool function_totals;    /* no call paths are used, unless the region options do */
    bool mostly_exclusive;   /* no inclusive values are used, unless the metric options ask */
    GPtrArray *only_metrics; /* see tr_read_only */
} tr_study_options;
