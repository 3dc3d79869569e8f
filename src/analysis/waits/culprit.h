/* The one call that a summary names as the cause of waiting. */
#pragma once

#include "analysis/waits/views.h"

/** A call as a cause, with all that it calls. */
typedef struct {
    tr_node path;
    size_t top;      /* the costliest row on its costliest track */
    double excess_s; /* on that track */
    size_t tracks;
    double cost_s, direct_s, felt_s; /* the last is in the call that the top row names */
} tr_culprit;

/** The costliest in a table of causes, which must have a row. If one of the trace's `tracks` has
 *  nearly all of its cost, the others are left out. */
tr_culprit tr_find_culprit(const tr_table *causes, size_t tracks);

static inline double tr_number_at(const tr_table *table, size_t row, size_t column)
{
    return tr_table_cell(table, row, column).number;
}
