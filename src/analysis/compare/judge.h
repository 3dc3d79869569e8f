/* From the runs of two versions to judgements. */
#pragma once

#include "analysis/change/gate.h"
#include "analysis/history/history.h"
#include "data/history/comparison.h"

/** Adds a judgement for each quantity of the whole run that the old side has, and for each of
 * the query's held regions that has it too. The `commit` of the
 * tracks' points is their side. In a paired comparison, entries 2i and 2i + 1 are a pair.
 *
 *  `alpha` is the level of each test; 0 shares TR_FALSE_ALARM_CHANCE among these. A quantity of
 * which it is not known whether less is better is an error, unless it has not changed and is one of
 * several that were not named. */
bool tr_judge_tracks(tr_comparison *comparison, const tr_tree *tree, const GPtrArray *tracks,
                     const tr_history_query *query, double alpha, tr_notes *notes, GError **error);

/** The same for a ledger that holds nothing but the pairs of one case, each with its old run first.
 */
bool tr_judge_pairs(tr_comparison *comparison, const tr_ledger *ledger, const char *name,
                    const tr_history_query *query, double alpha, tr_notes *notes, GError **error);
