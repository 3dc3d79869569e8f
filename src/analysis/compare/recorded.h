/* A comparison of two sets of results that exist already. */
#pragma once

#include "analysis/history/history.h"
#include "data/history/comparison.h"

/** `inputs` are as tr_read_results in read.h takes them. Runs are matched by all settings but those
 *  that tell the two sets apart. Of the query, the benchmarks, metrics, conditions and ignored keys
 * count. */
tr_comparison *tr_compare_recorded(const char *const inputs[TR_SIDES],
                                   tr_profile_loader *load_profiles, const tr_history_query *query,
                                   double threshold, tr_notes *notes, GError **error);
