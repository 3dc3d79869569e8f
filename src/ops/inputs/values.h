/* The options that say which numbers of a study an op shows: metric, view and reduction. */
#pragma once

#include "data/profile/measure.h"
#include "ops/core/request.h"

extern const tr_option tr_metric_section[], tr_reduce_section[];

/** True for --inclusive or --exclusive. */
bool tr_names_view(const tr_request *r);

/** What --reduce says; the mean for `none`. */
tr_reduce tr_reduction(const tr_request *r);

/** True for `--reduce none`. */
bool tr_each_rank(const tr_request *r);

/** Fails for `--reduce none`. */
bool tr_refuse_each_rank(const tr_request *r, GError **error);

/** What the metric options ask for. Fails for several metrics, or for each rank. */
bool tr_one_metric(const tr_request *r, const char **name, tr_view *view, tr_reduce *reduce,
                   GError **error);

/** The one measure that the options name: by default the main time, in `usual` view if it has it.
 */
bool tr_chosen_measure(const tr_request *r, const tr_study *study, tr_view usual,
                       tr_measure *measure, GError **error);

/** A new array of tr_measure for the metrics named; if none is, for all, or just the main time. */
GArray *tr_chosen_measures(const tr_request *r, const tr_study *study, bool all, tr_view usual,
                           GError **error);

/** Appends `measure`, unless one with the same values is there. */
void tr_add_measure(GArray *measures, const tr_measure *measure, const tr_study *study);
