/* The options with which all of `history` chooses from a store. */
#pragma once

#include "analysis/history/history.h"
#include "ops/core/deliver.h"
#include "ops/core/parse.h"

typedef struct {
    const char *branch;
    GPtrArray *benchmarks, *regions, *metrics, *where, *ignored_keys, *better;
    bool whole_only, provisional;
} tr_query_options;

extern const tr_option tr_history_section[];

// clang-format off
#define TR_BRANCH_OPTION(...) {"branch", "NAME", "the store is this branch of its repository", __VA_ARGS__}
#define TR_BENCHMARK_OPTION(...) {"benchmark", "PATTERN", "only these benchmarks: 'solver*'; repeatable", __VA_ARGS__}
#define TR_MIN_CHANGE_OPTION_IN(member) {"min-change", "PERCENT", "hide steps that are smaller: 3%", TR_OWN(member)}
#define TR_MIN_CHANGE_OPTION TR_MIN_CHANGE_OPTION_IN(min_change)
#define TR_HISTORY_SECTION {"Selection", tr_history_section, offsetof(options, query)}
// clang-format on

/** Reads the stores and files among the request's inputs. The analysis keeps the history. */
tr_history *tr_load_history(tr_analysis *a, const tr_query_options *o, bool keep_repeats,
                            GError **error);

/** The same for some of them. */
tr_history *tr_load_history_from(tr_analysis *a, const GPtrArray *inputs, const tr_query_options *o,
                                 bool keep_repeats, GError **error);
