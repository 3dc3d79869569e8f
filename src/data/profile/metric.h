/* What a column of numbers means, and so what may be done with it. */
#pragma once

#include <math.h>
#include <treering/study.h>

#include "base/error.h"
#include "data/vocabulary/meaning.h"
#include "data/vocabulary/units.h"

typedef enum {
    TR_KIND_OTHER, /* a ratio, a setting: says nothing about callers or callees */
    TR_KIND_INCLUSIVE = TR_VIEW_INCLUSIVE,
    TR_KIND_EXCLUSIVE = TR_VIEW_EXCLUSIVE,
} tr_kind;

/** How two values become one when records, or regions, are merged. */
typedef enum {
    TR_COMBINE_SUM,
    TR_COMBINE_MIN,
    TR_COMBINE_MAX,
    TR_COMBINE_MEAN, /* through the total and the weight that are kept beside each value */
    TR_COMBINE_NONE, /* equal values stay; others leave no value */
} tr_combine;

/** What a value does under perfect scaling: it stays, or it improves in step with the resources. */
typedef enum { TR_IDEAL_UNSTATED, TR_IDEAL_CONSTANT, TR_IDEAL_LINEAR } tr_ideal;
static const char *const TR_BETTER_WORDS[] = {"unknown", "lower", "higher", NULL};

/** The strings are interned for good (g_intern_string), so equal ones are the same pointer. */
typedef struct {
    const char *name;      /* what users call it: the file's alias, if it has one */
    const char *full_name; /* the file's own name for it */
    const char *family;    /* shared by the inclusive and exclusive forms of one quantity */
    const char *unit;      /* for a time, as tr_time_unit spells it; "" if the file does not say */
    tr_kind kind;
    tr_combine combine;
    tr_better better;
    tr_ideal ideal; /* if the file states it */
    bool is_time;
    bool over_ranks;  /* in a run without ranks, `combine` is how the profiler reduced them */
    bool omits_zeros; /* the file does, so a region without a value has 0 */
    bool has_rivals; /* the file leaves open which of the metrics of its priority is the main one */
    bool has_gaps;   /* a run without a value for a region did not measure it, but did run it */
    bool kind_is_open; /* the file does not settle whether its values are inclusive */
    int priority;      /* the highest is the main time */
    unsigned place; /* among the columns of the first run that has it; likely the same in others */
} tr_metric;

/** An exclusive sum with these names, for a reader to adjust. `alias` and `unit` may be NULL. */
tr_metric tr_metric_named(const char *full_name, const char *alias, const char *unit);

/** `name` without an ending such as " (exc)" or " (inc)", which `view` reports. Interned. */
const char *tr_metric_stem(const char *name, tr_view *view);

/** True if both are one quantity, though perhaps in other views or units. */
bool tr_metrics_are_twins(const tr_metric *a, const tr_metric *b);

const char *tr_kind_name(tr_kind kind);

/** An exclusive value below this share of the inclusive one is the rounding of a subtraction. */
#define TR_ROUNDING 1e-14

/** Stands in for values that were merged and have no simple result. Files hold no infinities. */
#define TR_MERGED INFINITY

static inline double tr_combine_values(tr_combine combine, double old, double value)
{
    if (isnan(old))
        return value;
    switch (combine) {
    case TR_COMBINE_SUM:
        return old + value;
    case TR_COMBINE_MIN:
        return MIN(old, value);
    case TR_COMBINE_MAX:
        return MAX(old, value);
    case TR_COMBINE_NONE:
        return old == value ? old : TR_MERGED;
    default:
        return TR_MERGED;
    }
}
