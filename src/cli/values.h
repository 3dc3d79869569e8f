/* The options that say which numbers of a study a command shows: metric, view and reduction. */
#pragma once

#include "cli/options.h"
#include "data/profile/measure.h"

extern const cli_option cli_metric_options[], cli_reduce_options[];

/** The names after --metric. */
extern GPtrArray *cli_metrics;

/** True for --inclusive or --exclusive. */
bool cli_names_view(void);

/** True for --inclusive. */
bool cli_asks_inclusive(void);

/** What --reduce says; the mean for `none`. */
tr_reduce cli_reduction(void);

/** Fails for `--reduce none`. */
bool cli_refuse_each_rank(GError **error);

/** True for `--reduce none`. */
bool cli_each_rank(void);

/** What the metric options ask for. Fails for several metrics, or for each rank. */
bool cli_one_metric(const char **name, tr_view *view, tr_reduce *reduce, GError **error);

/** The one measure that the options name: by default the main time, in `usual` view if it has it.
 */
bool cli_measure(const tr_study *study, tr_view usual, tr_measure *measure, tr_notes *notes,
                 GError **error);

/** A new array of tr_measure for the metrics named; if none is, for all, or just the main time. */
GArray *cli_measures(const tr_study *study, bool all, tr_view usual, tr_notes *notes,
                     GError **error);

/** Appends `measure`, unless one with the same values is there. */
void cli_add_measure(GArray *measures, const tr_measure *measure, const tr_study *study);
