/* The Slurm job of one case. It calls treering again, with the same command line, to run that case
 * alone. Its files are in the case's folder below .jobs. */
#pragma once

#include "measure/lab.h"
#include "measure/slurm_queue.h"

/** `argv` is the command line that the job repeats. `runs` includes the warm-ups. */
tr_job *tr_submit_case(tr_lab *lab, const tr_case *c, size_t runs, char *const *argv,
                       GError **error);

/** The job that was last submitted for the case, unless it is known to be over; else NULL. */
tr_job *tr_earlier_job(const tr_lab *lab, const tr_case *c);

/** Whether the case's job has said that it is over. One that was killed does not. */
bool tr_job_has_signed_off(const tr_lab *lab, const tr_case *c);

/** Says so in its place. */
void tr_sign_job_off(const tr_lab *lab, const tr_case *c);

/** In a job, the name of its case; elsewhere NULL. */
const char *tr_slurm_case(void);

/** In that case's job, has the lab refuse runs whose files have changed since the submission. */
void tr_enter_job(tr_lab *lab, const tr_case *c);

/** Gives ranks without a launcher `srun`. Call it before planning, in the jobs too. */
void tr_slurm_default_launcher(tr_benchmark *benchmark);
