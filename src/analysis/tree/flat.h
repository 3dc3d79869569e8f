/* A flat profile as a table. */
#pragma once

#include "analysis/runs/groups.h"

enum { TR_FLAT_RUN, TR_FLAT_NAME, TR_FLAT_SHARE }; /* the first columns; the measures follow */

/** The `top` regions of each group of a flattened study, by the first of `measures`. */
tr_table *tr_flat_table(const tr_study *study, const GArray *measures, const GPtrArray *groups,
                        size_t top);
