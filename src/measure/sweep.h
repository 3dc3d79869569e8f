/* The planner that runs all that a plan still lacks; and a summary of what there is. */
#pragma once

#include "data/result/table.h"
#include "measure/execute.h"

/** Goes round by round, each in a new random order, so that a drift of the machine hits all cases
 *  alike. A case is warmed up just before its first run. The cases have to be claimed (resume.h).
 *  `*planned`, unless it is NULL, gets the number of repetitions that had no record of success. */
bool tr_run_sweep(tr_lab *lab, const GPtrArray *cases, guint32 seed, tr_executor *executor,
                  size_t *planned, GError **error);

/** A row for each case. `*lacking` gets the number of runs that failed or have no record. The
 *  records' warnings become notes. */
tr_table *tr_sweep_table(const tr_lab *lab, const GPtrArray *cases, size_t *lacking,
                         GError **error);
