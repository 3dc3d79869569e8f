/* Load imbalance: how much longer a region takes on its slowest rank than on the average one. */
#pragma once

#include "data/profile/measure.h"
#include "data/result/table.h"

/** For each run, its `top` regions by what perfect balance would save: the maximum less the mean
 *  over the ranks, and the same over a rank's threads. In a run of one rank, all is over threads.
 *  A rank that never entered a region counts as 0. The runs must have kept their ranks; for one
 *  that is already reduced, the profiler's own minimum and maximum serve. */
tr_table *tr_imbalance_table(const tr_study *study, const tr_measure *measure, size_t top,
                             GError **error);

/** Changes the measure to an inclusive mean over ranks that has its maximum beside it, if the runs
 *  are reduced and there is one. */
bool tr_imbalance_find_mean(const tr_study *study, tr_measure *measure);

/** True if every run can give the measure's view: a stored maximum has no other view. */
bool tr_imbalance_has_view(const tr_study *study, const tr_measure *measure);
