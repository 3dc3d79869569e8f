/* The planner that runs two versions in pairs, until each case has a verdict or the time is up. */
#pragma once

#include "analysis/compare/predict.h"
#include "measure/compare/versions.h"
#include "measure/execute.h"

typedef struct {
    double threshold, budget_s;
    int fixed_pairs;          /* 0 for as many as it takes */
    const GPtrArray *metrics; /* as in a tr_history_query */
    guint32 seed;
    const GPtrArray *better; /* as in a tr_history_query */
    tr_scale_target target;
    const GArray *held;     /* as in a tr_history_query */
    double count_threshold; /* the same */
} tr_pairing;

/** That the new version fails is a verdict. That the old one does is an error, unless the case may
 * simply be younger than it. An interruption ends it early, and is no failure once there is a pair.
 */
tr_comparison *tr_run_pairs(tr_two_versions *versions, tr_pairing rules, tr_executor *executor,
                            tr_notes *notes, GError **error);
