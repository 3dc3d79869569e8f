/* Verdicts at a scale that has not been run: `compare --predict`. */
#pragma once

#include "analysis/history/history.h"
#include "data/history/comparison.h"

enum { TR_LEAST_SCALES = 3 };

typedef struct {
    const char *parameter; /* interned; NULL if no forecast is wanted */
    double value;
} tr_scale_target;

/** From "ranks=4096". NULL gives no target. */
bool tr_parse_scale_target(const char *text, tr_scale_target *target, GError **error);

/** Adds a judgement at the target for each quantity of each benchmark that both versions ran at
 *  enough scales. `placed` has tr_placed whose commit is the side; in a paired comparison a scale's
 *  runs of both sides are in the same order. Runs are matched by their settings but for the
 * target's parameter, those that move with it, and the `ignored` (strings). */
bool tr_judge_at_target(tr_comparison *comparison, const tr_ledger *ledger, const GArray *placed,
                        const GPtrArray *ignored, const tr_history_query *query,
                        tr_scale_target target, tr_notes *notes, GError **error);
