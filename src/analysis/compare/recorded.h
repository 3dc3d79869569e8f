/* A comparison of two sets of results that exist already. */
#pragma once

#include "analysis/compare/predict.h"

/** What came from the ledger's sources before `first_new_source` is the old set, and the rest the
 * new one; `inputs` name them. Runs are matched by all settings but those that tell the two sets
 * apart. Of the query, the benchmarks, metrics, conditions and ignored keys count. */
tr_comparison *tr_compare_recorded(const tr_ledger *ledger, size_t first_new_source,
                                   const char *const inputs[TR_SIDES],
                                   const tr_history_query *query, double threshold,
                                   tr_scale_target target, tr_notes *notes, GError **error);

/** Adds the judgements at a target for a ledger of pairs, each with its old run first. */
bool tr_judge_pairs_at_target(tr_comparison *comparison, const tr_ledger *ledger,
                              const tr_history_query *query, tr_scale_target target,
                              tr_notes *notes, GError **error);
