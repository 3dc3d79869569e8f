/* The names that the writer and the reader of a saved study share. They are a stored format, so
 * none of them may change. */
#pragma once

#include "data/profile/run.h"

typedef struct {
    const char *key;
    size_t offset; /* of a bool */
} tr_saved_flag;

static const tr_saved_flag TR_SAVED_RUN_FLAGS[] = {
    {"reduced", offsetof(tr_run, reduced)},
    {"roots_overlap", offsetof(tr_run, overlaps)},
    {"root_is_process", offsetof(tr_run, root_is_process)},
    {"sums_threads", offsetof(tr_run, sums_threads)},
    {"keys_in_any_case", offsetof(tr_run, metadata.lower_case)},
    {0},
};

static const tr_saved_flag TR_SAVED_COLUMN_FLAGS[] = {
    {"is_time", offsetof(tr_column, metric.is_time)},
    {"over_ranks", offsetof(tr_column, metric.over_ranks)},
    {"omits_zeros", offsetof(tr_column, metric.omits_zeros)},
    {"has_rivals", offsetof(tr_column, metric.has_rivals)},
    {"has_gaps", offsetof(tr_column, metric.has_gaps)},
    {"kind_is_open", offsetof(tr_column, metric.kind_is_open)},
    {"from_other_view", offsetof(tr_column, skipped)},
    {"unlisted", offsetof(tr_column, unlisted)},
    {0},
};

/* In the order of their enums. */
static const char *const TR_SAVED_KINDS[] = {"other", "inclusive", "exclusive", NULL};
static const char *const TR_SAVED_COMBINES[] = {"sum", "min", "max", "mean", "none", NULL};
static const char *const TR_SAVED_IDEALS[] = {"unstated", "constant", "linear", NULL};

/** A table of numbers is an object with one array for each of its headings. */
typedef struct {
    const char *key;
    const char *headings[8]; /* the first is the region */
} tr_saved_table;

/* Only means have totals and weights. A value of the whole run has no location. */
static const tr_saved_table TR_SAVED_VALUES = {"values", {"region", "location", "value"}};
static const tr_saved_table TR_SAVED_MEANS = {"means",
                                              {"region", "location", "value", "total", "weight"}};
static const tr_saved_table TR_SAVED_SUMMARIES = {
    "summaries", {"region", "mean", "median", "min", "max", "deviation", "count"}};
static const tr_saved_table TR_SAVED_ON_DEVICE = {"on_device", {"region", "value"}};

/* Of a run that has not kept its ranks: in the stored view, and in the other. */
static const tr_saved_table TR_SAVED_FOLDS[] = {
    {"folded", {"region", "sum", "min", "max", "count"}},
    {"folded_other_view", {"region", "sum", "min", "max", "count"}},
};
static const tr_saved_table TR_SAVED_SPREADS[] = {
    {"threads", {"region", "slowest", "mean"}},
    {"threads_other_view", {"region", "slowest", "mean"}},
};

static inline size_t tr_saved_width(const tr_saved_table *table)
{
    return g_strv_length((char **)table->headings);
}
