/* The options that say what `run` and `compare` measure. */
#pragma once

#include "measure/plan.h"
#include "ops/core/op.h"

enum {
    CLI_PARAM,
    CLI_DERIVE,
    CLI_ENV,
    CLI_LAUNCHER,
    CLI_WARMUP,
    CLI_TIMEOUT,
    CLI_FIGURE,
    CLI_PROFILE,
    CLI_INPUT,
    CLI_CMAKE_CACHE,
    CLI_KEEP_ENV,
    CLI_SETTINGS
};

typedef struct {
    GPtrArray *settings[CLI_SETTINGS], *only;
    const char *campaign, *name;
    bool probe, sample, count, no_pin;
    int seed;
} cli_measuring;

extern const tr_option cli_benchmark_options[], cli_campaign_options[];

/** A new array of tr_benchmark: those of --campaign, or else the one of `command`, which ends in
 * NULL. */
GPtrArray *cli_list_benchmarks(const cli_measuring *o, char *const *command, GError **error);

/** A new array of the cases that --only chooses. */
GPtrArray *cli_list_cases(const cli_measuring *o, const GPtrArray *benchmarks, GError **error);

/** True if every benchmark counts instructions, by --count or by its campaign. */
bool cli_only_counts(const cli_measuring *o);

/** That of --seed, or a random one. */
guint32 cli_seed(const cli_measuring *o);
