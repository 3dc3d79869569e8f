/* The options that all commands on profiles share, and the study that they describe. */
#pragma once

#include "cli/options.h"
#include "study/measure.h"

extern const cli_option cli_reading_options[], cli_run_options[], cli_metric_options[];

#define CLI_INPUT_SECTIONS                                                                         \
    {"Runs", cli_run_options},                                                                     \
    {                                                                                              \
        "Reading", cli_reading_options                                                             \
    }

typedef struct {
    GPtrArray *group_by;
    GPtrArray *metrics;
    /* A command may set these before it loads. */
    const char *ending; /* of the files to take from folders */
    bool keep_ranks;
    bool mostly_exclusive;   /* no inclusive values are used, unless the metric options ask */
    GPtrArray *only_metrics; /* see cli_read_only */
} cli_request;

extern cli_request cli;

/** Reads `paths` (strings) and applies every option that selects or changes runs and regions. */
tr_study *cli_load(const GPtrArray *paths, tr_notes *notes, GError **error);

/** Before loading: says that only the main time, those after --metric and `name` will be used.
 *  It may be called again with further names. NULL adds none. */
void cli_read_only(const char *name);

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
