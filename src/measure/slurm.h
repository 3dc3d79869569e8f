/* A sweep as Slurm jobs: one for each case, which calls treering again to run just that case. */
#pragma once

#include "measure/sweep.h"

/** Gives ranks without a launcher `srun`. Call it before planning, in the jobs too. */
void tr_slurm_default_launcher(tr_benchmark *benchmark);

/** Submits each case that lacks a record and has no job in the queue. `argv` is the command line
 *  that a job repeats. Returns the ids of all of the cases' jobs that are now in the queue. */
GPtrArray *tr_slurm_submit(tr_lab *lab, const GPtrArray *cases, char *const *argv, GError **error);

/** Returns when those have left the queue, or on an interruption. */
bool tr_slurm_wait(GPtrArray *jobs, tr_sweep_progress *progress, const tr_case *shown,
                   GError **error);

/** In a job, the name of its case; elsewhere NULL. */
const char *tr_slurm_case(void);
