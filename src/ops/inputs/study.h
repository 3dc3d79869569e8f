/* From a request's inputs to its study: reading, and the options that choose runs. */
#pragma once

#include "data/history/ledger.h"
#include "ops/core/deliver.h"
#include "ops/inputs/regions.h"
#include "ops/inputs/values.h"

extern const tr_option tr_reading_section[], tr_format_section[], tr_run_section[];

// clang-format off
#define TR_PARTIAL_OPTION {"partial", NULL, "read what there is of a trace or a callgrind file that is cut off", TR_STUDY(partial)}
#define TR_DECIMAL_OPTION {"decimal", "point|comma", "tables: the decimal mark, where the numbers leave it open", TR_STUDY(decimal), .first = 1}
#define TR_LOG_PATTERNS_OPTION {"log-patterns", "FILE", "logs: how your program prints its timers (default: treering.patterns)", TR_STUDY(log_patterns)}
#define TR_READING_SECTIONS {"Reading", tr_reading_section}, {"Single formats", tr_format_section}
#define TR_INPUT_SECTIONS {"Runs", tr_run_section}, {"Regions", tr_region_section}, TR_READING_SECTIONS
#define TR_USUAL_SECTIONS {"Values", tr_metric_section}, TR_INPUT_SECTIONS, {"Output", tr_output_section}
// clang-format on

/** Reads `inputs`, and applies every option that selects or changes runs and regions. The study is
 *  the caller's, and shares nothing with the request's held studies. */
tr_study *tr_load_study(tr_request *r, const GPtrArray *inputs, GError **error);

/** The two halves of tr_load_study. The second takes over `runs`. */
GPtrArray *tr_read_runs(tr_request *r, const GPtrArray *inputs, GError **error);
tr_study *tr_make_study(tr_request *r, GPtrArray *runs, GError **error);

/** tr_load_study for an op that shows the mean of all runs, with a note if there are several. */
tr_study *tr_load_averaged(tr_request *r, GError **error);

/** Reads profiles into a ledger, for an op that has only TR_READING_SECTIONS. */
tr_profile_loader tr_request_loader(tr_request *r);

/** Makes two entries of "a,b", unless it is a key of one of `runs`, which may be NULL. */
void tr_split_keys(tr_request *r, GPtrArray *list, const GPtrArray *runs);

/** Fails if --group-by was given. */
bool tr_refuse_groups(const tr_request *r, GError **error);

/** '.' or ',' after --decimal; otherwise 0. */
char tr_decimal_mark(const tr_request *r);

/** What the options say on how to read a table. */
tr_table_opts tr_table_options(tr_request *r);

/** Before loading: says that only the main time, those after --metric and `name` will be used.
 *  It may be called again with further names. NULL adds none. */
void tr_read_only(tr_request *r, const char *name);
