/* The shape of a set of points: the values of each parameter, and the lines along it. */
#pragma once

#include "data/model/model.h"

static inline bool tr_same_point(const tr_coordinate *a, const tr_coordinate *b)
{
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        if (a->x[k] != b->x[k])
            return false;
    return true;
}

/** A new array of the distinct values of one parameter, ascending. `points` are `stride` bytes
 *  apart, and each starts with its tr_coordinate. */
GArray *tr_distinct_values(const void *points, size_t count, size_t stride, size_t parameter);

/** The points along which only one parameter varies: a new array with the number of each point's
 *  line. Lines are numbered from 0, in the order of their first points. */
uint32_t *tr_number_lines(const tr_observation *points, size_t count, size_t parameter,
                          size_t *lines);

/** Orders the points so that each such line lies together, ascending in the parameter. */
void tr_sort_into_lines(tr_observation *points, size_t count, size_t parameter);

/** How many of these sorted points are on the first one's line. */
size_t tr_line_length(const tr_observation *points, size_t count, size_t parameter);

/** A line with fewer points shows no shape. */
enum { TR_SHORTEST_LINE = 3 };

/** The kernel's point with the largest product of the parameters. It must have one. */
const tr_coordinate *tr_largest_point(const tr_kernel *kernel);
