/* Checks that a run which has succeeded had the ranks that were asked for. */
#pragma once

#include "measure/placement.h"

typedef struct {
    const tr_trial_setup *setup;
    const tr_launch *launch;
    const GArray *reports;  /* of tr_rank_report */
    bool reports_were_lost; /* a rank has said that it could not write its report */
    const char *probe;      /* the probe's folder, or NULL */
} tr_rank_evidence;

/** Fails if another number of ranks ran, or if they did not make one job. Warns of what could not
 *  be checked. `*ranks` gets their number, or 0 if nothing tells. */
bool tr_check_ranks(const tr_rank_evidence *evidence, int *ranks, tr_notes *warnings,
                    GError **error);
