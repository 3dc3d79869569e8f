/* The call tree with its values, cut down to what a reader can take in. */
#pragma once

#include "analysis/runs/groups.h"

typedef struct {
    int levels;       /* 0 for all */
    double least;     /* hide regions whose value, with all below them, is smaller than this; */
    bool least_share; /* as a fraction of the run, or in the metric's unit */
} tr_outline_opts;

/** A row for each region that is shown, in preorder. One group gets the measure's view, or both
 *  views if it names none; several get a column each. The column "share" is of the whole run. */
tr_table *tr_outline(const tr_study *study, const GPtrArray *groups, const tr_measure *measure,
                     const tr_outline_opts *opts);

/** The view of the first column. */
tr_kind tr_outline_kind(const tr_study *study, const tr_measure *measure);
