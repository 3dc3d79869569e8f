/* What a study holds, as tables: the parts of `treering info`. */
#pragma once

#include "analysis/runs/groups.h"

/** A row for each metric: name, unit, kind, how it combines, full name. */
tr_table *tr_metrics_table(const tr_study *study);

/** A row for each key that varies: its values, and whether repeats may differ in it. */
tr_table *tr_varying_table(const tr_study *study);

/** A row for each run, with the value of each setting that varies. */
tr_table *tr_runs_table(const tr_study *study);

/** A row for each run, and a column for each key that any of them has. */
tr_table *tr_metadata_table(const tr_study *study);

/** A row for each key that has the same value in all runs. */
tr_table *tr_shared_metadata_table(const tr_study *study);

/** A row for each of `groups`, made by `keys`, with its number of runs. */
tr_table *tr_groups_table(const GPtrArray *groups, const GPtrArray *keys);
