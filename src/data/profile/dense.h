/* Filling a column from a file that has, for each row, a value on every location.
 *
 * Unless the ranks are to be kept, both views are folded as the rows go by, with only a few rows in
 * memory: 100,000 locations x 1,000 call paths take megabytes, not the 800 MB that they fill. */
#pragma once

#include "data/profile/run.h"

typedef struct {
    /** Puts the row's value for each location into `values`, all finite, unless it sets `*empty`.
     *  A zero stands for a location that did not enter the region. */
    bool (*read)(void *data, tr_node row, double *values, bool *empty, GError **error);
    void *data;
} tr_dense_rows;

/** The run's tree and locations must be complete. Rows are read in any order: once, or up to
 *  four times if they hold the times of ranks with several threads. */
bool tr_column_fill(tr_column *column, const tr_run *run, tr_dense_rows rows, bool keep_ranks,
                    GError **error);

/** For files that hold all rows of one location together: adds those of one, of several, and sets
 *  `values` back to 0. The run has all its rows and columns. Unless `keep_ranks`, the values are
 *  folded at once, and each rank may come only once. */
void tr_column_add_location(tr_column *column, const tr_run *run, uint32_t location, double *values,
                            bool keep_ranks);
