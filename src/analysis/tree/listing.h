/* Every value of a study, as a table. `measures` is an array of tr_measure. */
#pragma once

#include "analysis/runs/groups.h"

/** A row for each region of each run. */
tr_table *tr_list_runs(const tr_study *study, const GArray *measures);

/** A row for each region on each rank that entered it. The runs must have kept their ranks. */
tr_table *tr_list_ranks(const tr_study *study, const GArray *measures);

/** A row for each region of each group, made by `keys`, with the mean over the runs that have it.
 */
tr_table *tr_list_groups(const tr_study *study, const GArray *measures, const GPtrArray *groups,
                         const GPtrArray *keys);

/** Adds a column for each measure, which JSON nests under "metrics". */
void tr_table_metric_columns(tr_table *table, const tr_study *study, const GArray *measures);
