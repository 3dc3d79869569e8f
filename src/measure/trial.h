/* One run of one case: from its command line to its record. */
#pragma once

#include "measure/lab.h"
#include "measure/process.h"

/** Fails if the case's program, launcher, input deck or probe is missing, or if nothing would start
 *  its ranks. */
bool tr_check_case(tr_lab *lab, const tr_case *c, GError **error);

/** Runs it here and now. Repetitions count from 1. Number 0 is a warm-up; it leaves no record, nor
 *  does an interruption. That the program fails is an outcome. It is an error if the run is not
 *  what the case asks for, or if its files are no longer those of the lab's earlier runs. */
bool tr_run_trial(tr_lab *lab, const tr_case *c, int repetition, tr_outcome *outcome,
                  GError **error);
