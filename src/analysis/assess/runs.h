/* Evidence from records and profiles. The runs must have kept their ranks. */
#pragma once

#include "data/assess/evidence.h"
#include "data/profile/study.h"

#define TR_UNENTERED_OBSTACLE "the probe did not get into the program, as with a static program"

/** Adds all that they hold: the records' times as sweeps, the counts of the run with the fewest
 *  cores, and the I/O of that with the most. `source` is their path. Fails if they are no single
 *  experiment, or hold nothing of use. */
bool tr_evidence_add_runs(tr_evidence *evidence, const tr_study *study, const char *source,
                          GError **error);

/** Adds the I/O of the run with the most cores, unless the evidence has some. A run without a file
 *  call counts only if the probe is known to have entered it. Returns whether it does. */
bool tr_evidence_add_io(tr_evidence *evidence, const tr_study *study, bool is_probed);

/** A record's time and place in a sweep, with POP's efficiencies if it has MPI calls. */
tr_timing tr_timing_of(const tr_study *study, const tr_run *run);

/** Repeats what the runs' records warn of, such as a busy node, as warnings of a topic. */
void tr_evidence_add_notes(tr_evidence *evidence, tr_topic topic, const tr_study *study);
