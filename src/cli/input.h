/* The options that all commands on profiles share, and the study that they describe. */
#pragma once

#include "cli/host.h"
#include "cli/regions.h"
#include "cli/values.h"

extern const cli_option cli_reading_options[], cli_format_options[], cli_run_options[];

// clang-format off
#define CLI_PARTIAL_OPTION {"partial", NULL, "read what there is of a trace that is cut off", .flag = &cli.partial}
#define CLI_READING_SECTIONS {"Reading", cli_reading_options}, {"Single formats", cli_format_options}
#define CLI_INPUT_SECTIONS {"Runs", cli_run_options}, {"Regions", cli_region_options}, CLI_READING_SECTIONS
// clang-format on

typedef struct {
    GPtrArray *group_by;
    int threads;
    bool partial;
    /* A command may set these before it loads. */
    const char *ending; /* of the files to take from folders */
    bool keep_ranks;
    bool function_totals;    /* no call paths are used, unless the region options do */
    bool mostly_exclusive;   /* no inclusive values are used, unless the metric options ask */
    GPtrArray *only_metrics; /* see cli_read_only */
} cli_request;

extern cli_request cli;

/** Reads `paths` (strings) and applies every option that selects or changes runs and regions. */
tr_study *cli_load(const GPtrArray *paths, tr_notes *notes, GError **error);

/** The two halves of cli_load. The second takes over `runs`. */
GPtrArray *cli_read_runs(const GPtrArray *paths, tr_notes *notes, GError **error);
tr_study *cli_make_study(GPtrArray *runs, tr_notes *notes, GError **error);

/** cli_read_runs for a command that has only CLI_READING_SECTIONS. */
GPtrArray *cli_read_all_runs(const GPtrArray *paths, tr_notes *notes, GError **error);

/** cli_load for a command that shows the mean of all runs, with a note if there are several. */
tr_study *cli_load_averaged(const GPtrArray *paths, tr_notes *notes, GError **error);

/** Makes two entries of "a,b", unless it is a key of one of `runs`, which may be NULL. */
void cli_split_keys(GPtrArray *list, const GPtrArray *runs);

/** Fails if --group-by was given. */
bool cli_refuse_groups(GError **error);

/** '.' or ',' after --decimal; otherwise 0. */
char cli_decimal_mark(void);

/** The "KEY=VALUE" after each --meta. */
const GPtrArray *cli_given_metadata(void);

/** Before loading: says that only the main time, those after --metric and `name` will be used.
 *  It may be called again with further names. NULL adds none. */
void cli_read_only(const char *name);
