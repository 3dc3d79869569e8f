/* How each region changed from one set of runs to another. */
#pragma once

#include "analysis/runs/groups.h"

typedef struct {
    const GPtrArray *old, *new; /* runs of one study; a side's value is their mean */
} tr_sides;

/** A row for each of the `top` regions with the largest change, of either sign. A region on one
 * side only changes by its whole value, and has no ratio. If `within_noise` is not NULL, it counts
 * the changes that sampling alone explains, and they get no rows. */
tr_table *tr_diff_table(const tr_study *study, tr_sides sides, const tr_measure *measure,
                        tr_better better, size_t top, size_t *within_noise);

/** "Total time [s]: 15 -> 9 (-6, 0.6 times)". NULL if the values do not add up to a total. */
char *tr_diff_summary(const tr_study *study, tr_sides sides, const tr_measure *measure);
