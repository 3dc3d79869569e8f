/* The options that say what `run` and `compare` measure. */
#pragma once

#include "cli/options.h"
#include "measure/plan.h"

extern const cli_option cli_benchmark_options[], cli_campaign_options[];

/** A new array of tr_benchmark: those of --campaign, or else the one of `command`, which ends in
 * NULL. */
GPtrArray *cli_list_benchmarks(char *const *command, GError **error);

/** A new array of the cases that --only chooses. */
GPtrArray *cli_list_cases(const GPtrArray *benchmarks, GError **error);

/** That of --seed, or a random one. */
guint32 cli_seed(void);
