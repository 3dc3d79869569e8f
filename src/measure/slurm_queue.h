/* Talking to Slurm through its commands, as sites configure and wrap them. */
#pragma once

#include "base/error.h"

typedef enum {
    TR_JOB_UNLISTED, /* which does not tell whether it is over */
    TR_JOB_PENDING,
    TR_JOB_RUNNING,
    TR_JOB_ENDED,
} tr_job_phase;

typedef struct {
    char *id;
    char *cluster; /* NULL for this one */
    tr_job_phase phase;
    char *state, *reason, *partition; /* in Slurm's words; NULL until it has told them */
} tr_job;

/** `text` is "ID" or "ID;CLUSTER", or all that sbatch has printed. NULL if it has no id. */
tr_job *tr_job_parse(const char *text);
void tr_job_free(tr_job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_job, tr_job_free)

/** `argv` is sbatch's. */
tr_job *tr_job_submit(const char *const *argv, GError **error);

/** Asks for the state of some jobs, an array of tr_job, with one squeue for each cluster. */
bool tr_jobs_update(const GPtrArray *jobs, GError **error);

/** Asks the controller about a job that squeue has not listed. One that it has forgotten is over.
 */
void tr_job_look_up(tr_job *job);

/** Whether the job is pending for a reason that waiting does not remove. */
bool tr_job_can_never_start(const tr_job *job, double pending_s);

void tr_job_cancel(const tr_job *job);
