/* The executor that runs trials as Slurm jobs: one for all waiting trials of a case. */
#pragma once

#include "measure/execute.h"
#include "measure/slurm_job.h"

/** `argv` is the command line that a job repeats, in which tr_slurm_case says what to run. A case
 *  that still has a job in the queue gets no other. Unless the executor `waits`, it leaves its jobs
 *  there, as it does after an interruption. */
tr_executor *tr_slurm_executor_new(char *const *argv, bool waits);

/** A new text on the jobs that it has left in the queue, "jobs 7 and 8 (Priority)"; or NULL. */
char *tr_slurm_describe_queue(const tr_executor *executor);

/** Fails if one of the cases has a job in the queue. Slurm is asked only if it has had one. */
bool tr_require_no_jobs(const tr_lab *lab, const GPtrArray *cases, GError **error);
