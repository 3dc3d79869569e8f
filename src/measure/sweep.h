/* Runs all that a plan still lacks, here and now; and sums up what there is. */
#pragma once

#include "data/result/table.h"
#include "measure/trial.h"

/** Called before each run, and at the end with a NULL case. */
typedef void tr_sweep_progress(size_t done, size_t all, const tr_case *next);

/** A new array of int: the repetitions of a case that have no record of success. */
GArray *tr_pending_repetitions(const tr_lab *lab, const tr_case *c, GError **error);

/** Goes round by round, each in a new random order, so that a drift of the machine hits all cases
 *  alike. A case is warmed up just before its first run. An interruption ends it early, and is no
 *  failure. */
bool tr_run_sweep(tr_lab *lab, const GPtrArray *cases, guint32 seed, tr_sweep_progress *progress,
                  GError **error);

/** A row for each case. `*lacking` gets the number of runs that failed or have no record. */
tr_table *tr_sweep_table(const tr_lab *lab, const GPtrArray *cases, size_t *lacking,
                         GError **error);
