/* Getting numbers out of a study: a metric, in a view, reduced over ranks.
 *
 * Where ranks have threads, a mean or a minimum is over the ranks' values (ranks.h). A sum or a
 * maximum is over all threads. */
#pragma once

#include "data/profile/ranks.h"
#include "data/profile/study.h"

typedef struct {
    const tr_metric *metric;
    tr_view view;
    tr_reduce reduce;
    /* Keep the profiler's own means, which cover only the ranks that entered a region. Otherwise
     * they are spread over all ranks, so that regions add up to their caller. */
    bool over_entering_ranks;
    bool by_rank; /* every reduction, and tr_measure_samples, goes by the ranks' values */
} tr_measure;

/** A new array of the metrics' names. */
GPtrArray *tr_metric_names(const tr_study *study);

/** Finds a metric by alias or full name, or the main time if `name` is NULL. "X (exc)" and
 *  "X (inc)" name a view of X even where no file stores it. As in Hatchet, "time" is
 *  the main time, exclusive, unless a metric has that name. Sets the metric and the view. */
bool tr_measure_find(tr_measure *measure, const tr_study *study, const char *name, GError **error);

static inline tr_measure tr_measure_in_view(tr_measure measure, tr_view view)
{
    measure.view = view;
    return measure;
}

/** Whether its values are inclusive, exclusive or neither. */
tr_kind tr_measure_kind(const tr_measure *measure);

/** The name of its values, such as "Avg time/rank (exc)". Interned. */
const char *tr_measure_name(const tr_measure *measure, const tr_study *study);

/** Fails, saying why, if a run has the metric but cannot give this view: no arithmetic turns
 *  inclusive maxima into exclusive ones. */
bool tr_measure_check(const tr_measure *measure, const tr_study *study, GError **error);

/** Fails also if a run lacks the metric. */
bool tr_measure_require(const tr_measure *measure, const tr_study *study, GError **error);

/** True if the values of different regions may be added: in one column, or in every run. */
bool tr_column_adds_up(const tr_column *column, const tr_run *run);
bool tr_measure_adds_up(const tr_measure *measure, const tr_study *study);

/** True if the run has the metric, and a region for which it has no value cost nothing in it. */
bool tr_measure_counts_absence(const tr_measure *measure, const tr_run *run);

/** False for inclusive values in a run whose roots may lie inside each other. */
bool tr_measure_stacks(const tr_measure *measure, const tr_study *study);

/** How values that do not add up are combined: maxima by their maximum, and so on. */
tr_combine tr_measure_combine(const tr_measure *measure);

/** True if the run's values are totals over its ranks. */
bool tr_measure_is_total(const tr_measure *measure, const tr_run *run);

/** How many of the run's ranks or threads a value adds up. */
double tr_measure_summed_over(const tr_measure *measure, const tr_run *run);

/** Notes what would surprise a reader: means over all ranks that differ from those in the files,
 *  and derived exclusive values well below zero. */
void tr_measure_note_surprises(const tr_measure *measure, const tr_study *study, tr_notes *notes);

/** The column that the measure is read or derived from, or NULL. */
const tr_column *tr_measure_column(const tr_measure *measure, const tr_run *run);

/** A new array with a value for each row of the run, in the metric's unit; NaN where none. */
double *tr_measure_rows(const tr_measure *measure, const tr_run *run);

/** The part of a run's value that its GPUs have beside its threads, and so adds no wall time. */
double tr_measure_on_devices(const tr_measure *measure, const tr_run *run);

/** A new array with each row's spread over the threads of a rank; NULL if no rank has several. */
tr_thread_spread *tr_measure_thread_spreads(const tr_measure *measure, const tr_run *run);

/** A new array with each row's values by location, for tr_samples_free. A run of one location gives
 *  lists of one. The run must have kept its ranks. */
tr_samples *tr_measure_samples(const tr_measure *measure, const tr_run *run);
