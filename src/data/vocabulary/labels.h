/* Names that say what a column or a metadata key is for, and not what it measures. */
#pragma once

#include <stdbool.h>

typedef enum {
    /* Columns of a table. */
    TR_LABEL_PATH,   /* of calls */
    TR_LABEL_REGION, /* "function", "timer" */
    TR_LABEL_NAME,   /* which may be a region's, a benchmark's or a variant's */
    TR_LABEL_RANK,   /* which one, and not how many */
    TR_LABEL_THREAD,
    TR_LABEL_METRIC,
    TR_LABEL_UNIT,
    TR_LABEL_VALUE,
    TR_LABEL_MODULE,
    TR_LABEL_SOURCE_FILE,
    TR_LABEL_REMARK, /* or a row's number */
    TR_LABEL_STATUS, /* how a run ended, in a word */
    TR_LABEL_EXIT_CODE,
    /* Columns and keys alike. */
    TR_LABEL_COMMIT,
    TR_LABEL_DATE,
    TR_LABEL_BENCHMARK,
    TR_LABEL_MACHINE,
    TR_LABEL_STEPS, /* how many a run takes */
    /* Keys. */
    TR_LABEL_GRID_SIDE,    /* may count the processes along one side of their grid */
    TR_LABEL_CIRCUMSTANCE, /* differs between true repeats: when, where, by whom, which repeat */
    TR_LABEL_RESULT,       /* surely no setting, unlike "stop_time" or "memory" */
    TR_LABEL_CONSEQUENCE,  /* a record's environment, deck and build follow from its parameters */
    /* Metrics and regions. */
    TR_LABEL_INCLUSIVE,
    TR_LABEL_EXCLUSIVE,
    TR_LABEL_TOTAL, /* a row for the whole run */
    TR_LABELS,
} tr_label;

/** Letter case does not count. */
bool tr_name_is(tr_label label, const char *name);

/** True for a key whose value may differ between runs that are repeats of each other. */
static inline bool tr_name_is_incidental(const char *key)
{
    return tr_name_is(TR_LABEL_CIRCUMSTANCE, key) || tr_name_is(TR_LABEL_RESULT, key);
}
