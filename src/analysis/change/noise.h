/* How far each point of a history may lie from its level by chance. */
#pragma once

#include <stddef.h>

/** A level has to last this many points; anything shorter is a spike. */
enum { TR_SHORTEST_LEVEL = 4 };

typedef struct {
    double *usual;    /* the variance at each point, which changes when the machine does */
    double *variance; /* the same, raised so that a spike, or a point within a jump, counts for
                         little */
} tr_noise;

/** Fills the arrays, from at least 2 * TR_SHORTEST_LEVEL values. Linear time. */
void tr_estimate_noise(tr_noise *noise, const double *values, size_t count);
