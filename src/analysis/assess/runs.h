/* Evidence from records and profiles. The runs must have kept their ranks. */
#pragma once

#include "study/evidence.h"
#include "study/study.h"

/** Adds all that they hold: the records' times as sweeps, the counts of the run with the fewest
 *  cores, and the I/O of that with the most. `source` is their path. Fails if they are no single
 *  experiment, or hold nothing of use. */
bool tr_evidence_add_runs(tr_evidence *evidence, const tr_study *study, const char *source,
                          GError **error);

/** The same without the sweeps, for runs that the probe is known to have entered. */
bool tr_evidence_add_probed(tr_evidence *evidence, const tr_study *study, const char *source,
                            GError **error);

/** A record's time and place in a sweep, with POP's efficiencies if it has MPI calls. */
tr_timing tr_timing_of(const tr_study *study, const tr_run *run);
