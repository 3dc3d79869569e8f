/* The places at which a history steps, as against spikes, noise and wander. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** No step is looked for in fewer points. */
enum { TR_SHORTEST_HISTORY = 8 };

typedef struct {
    size_t at;            /* the first point after the step */
    double before, after; /* the levels on either side of it */
    bool is_confirmed;    /* otherwise the last points look off, but are too few for a level */
} tr_step;

/** A new array of tr_step, in order. `values` are finite.  Takes time in proportion to the points,
 * times the logarithm of the steps. */
GArray *tr_find_steps(const double *values, size_t count);
