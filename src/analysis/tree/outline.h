/* The call tree with its values, cut down to what a reader can take in. */
#pragma once

#include "analysis/runs/groups.h"

typedef struct {
    int levels;          /* 0 for all */
    double least;        /* hide regions whose value, with all below them, is smaller than this; */
    bool least_share;    /* as a fraction of the run, or in the metric's unit */
    const char *heading; /* of the values of a lone group; NULL for the name of their view */
    bool sorted;         /* siblings by their value, the largest first */
    double hot; /* above 0: show only the hot path, which goes on while a child has this share of
                   its parent */
} tr_outline_opts;

/** A row for each region that is shown, in preorder. One group gets the measure's view, or both
 *  views if it names none; several get a column each. The column "share" is of the whole run. */
tr_table *tr_outline(const tr_study *study, const GPtrArray *groups, const tr_measure *measure,
                     const tr_outline_opts *opts);

/** The view of the first column. */
tr_kind tr_outline_kind(const tr_study *study, const tr_measure *measure);
