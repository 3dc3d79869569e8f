/* What a metric's name tells, in formats that give little else. */
#pragma once

#include "data/profile/run.h"

/** A metric with the unit, the view and the meaning that `name` suggests, as in "CPUTIME (usec)
 *  (I)", "time_ms" or "bandwidth [GB/s]". `unit` is for one that the name lacks, and may be NULL.
 *  `usual` is its kind if the name suggests none. */
tr_metric tr_metric_in_unit(const char *name, const char *unit, tr_kind usual);

static inline tr_metric tr_metric_from_heading(const char *name, tr_kind usual)
{
    return tr_metric_in_unit(name, NULL, usual);
}

/** The view that a heading names in words, such as "self" or "cumulative"; or TR_KIND_OTHER. */
tr_kind tr_kind_in_heading(const char *name);

/** A count of calls or visits, which ranks below every time as the main metric. */
tr_metric tr_metric_of_calls(const char *name);

/** The same quantity in the other view, named with " (inc)" or " (exc)". */
tr_metric tr_metric_other_view(const tr_metric *metric);

typedef struct {
    tr_column *exclusive, *inclusive;
} tr_views;

/** Columns for an exclusive metric and its inclusive view, for a file that stores both. */
bool tr_run_views(tr_run *run, const tr_metric *metric, tr_views *views, GError **error);
