/* Making sound slices of a thread's events in Chrome's JSON. */
#pragma once

#include "formats/trace/held.h"

/** A B or an E event. */
typedef struct {
    tr_ticks time;
    uint32_t region; /* TR_NO_REGION for an E without a name */
    bool begins;
} tr_mark;

/** Adds a slice to the track for each B of `marks`, which it sorts. `open` has a 0 for each region,
 *  and is left so. */
bool tr_pair_marks(tr_held_track *track, GArray *marks, uint32_t *open, GError **error);

/** `activities` has the places of the track's kernels and copies, which run one after the other.
 * One that covers a later one has a wrong duration, and is made to end where the next begins.
 * Returns how many were. */
size_t tr_cut_covering_activities(tr_held_track *track, GArray *activities);
