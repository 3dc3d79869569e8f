/* A benchmark harness's results as runs, for the commands that take profiles. */
#pragma once

#include "formats/results/importers.h"

/** The setting that tells a benchmark from what it was before its code changed. */
#define TR_BENCHMARK_VERSION "benchmark_version"

/** For a harness that puts parameters into its benchmarks' names: a new name for the benchmark
 *  without them. It adds those that are no settings yet to `parameters`. */
typedef char *tr_benchmark_namer(const tr_ledger *ledger, const tr_setup *setup,
                                 tr_metadata *parameters);

/** Imports the open file, and adds a run for each setting of the parameters. Its regions are the
 *  benchmarks, with the means of their repetitions. `namer` may be NULL. */
bool tr_read_harness(tr_source *source, bool (*import)(tr_ledger *, tr_source *, GError **),
                     tr_benchmark_namer *namer, GError **error);
