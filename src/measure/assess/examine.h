/* Runs a program in all the ways that an assessment needs, and keeps the records in one folder:
 * cores/ and nodes/ for the two sweeps, and serial/ for a serial build. As with `treering run`,
 * what has a record there is not run again. */
#pragma once

#include "data/assess/evidence.h"
#include "measure/ceilings/ceilings.h"
#include "measure/sweep.h"

typedef enum { TR_SWEEP_GUESS, TR_SWEEP_THREADS, TR_SWEEP_RANKS } tr_sweep_kind;

/** What the user asked for. A text that was not given is NULL. */
typedef struct {
    char **command;
    const char *folder;
    tr_sweep_kind kind;
    const char *cores, *nodes, *sizes; /* ascending numbers, with commas between them */
    const char *serial, *launcher, *repeat, *timeout;
    const GPtrArray *variables, *sbatch_options;
    bool has_counts; /* so that none need be taken */
    bool slurm;
    char *const *argv; /* the command line that a job repeats */
    tr_ceilings_progress *ceilings_progress;
} tr_examination;

/** Adds to `*evidence` what it lacks. With Slurm, a job does that to its own copy, which then
 *  replaces this one. In such a job (tr_slurm_case) it does only that job's part. An interruption
 *  (tr_pause) ends it early, and is no failure. */
bool tr_examine(tr_evidence **evidence, const tr_examination *request, GError **error);
