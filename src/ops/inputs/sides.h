/* The two sets of runs that `diff` and a differential flame graph compare. */
#pragma once

#include "analysis/tree/diff.h"
#include "ops/core/analysis.h"

typedef struct {
    GPtrArray *paths[2], *conditions[2]; /* old, then new */
} tr_side_options;

extern const tr_option tr_side_section[];

/** Reads OLD and NEW, or one input that conditions split, or the lists after --old and --new. The
 *  analysis keeps `sides`, and the study of both, which is returned. */
tr_study *tr_load_sides(tr_analysis *a, const tr_side_options *o, tr_sides *sides, GError **error);
