/* Runs two versions in pairs, until each case has a verdict or the time is up. */
#pragma once

#include "cli/compare/versions.h"

typedef struct {
    double threshold, budget_s;
    int fixed_pairs;          /* 0 for as many as it takes */
    const GPtrArray *metrics; /* as in a tr_history_query */
    guint32 seed;
} cli_pairing;

/** An interruption ends it early, and is no failure once there is a pair. */
tr_comparison *cli_run_pairs(cli_versions *versions, cli_pairing pairing, tr_notes *notes,
                             GError **error);
