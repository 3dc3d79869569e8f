/* A campaign file: settings for all benchmarks, then a [section] of them for each. */
#pragma once

#include "measure/benchmark.h"

/** A new array of tr_benchmark, never empty. */
GPtrArray *tr_read_campaign(const char *path, GError **error);
