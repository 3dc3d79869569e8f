/* Bringing the ranks' clocks into agreement, from a sample of their messages and collectives. */
#pragma once

#include "analysis/trace/meetings.h"

typedef struct {
    tr_clock *clocks;  /* for each rank; NULL if they stay as they are */
    uint32_t *islands; /* for each rank, if clocks count from zeros of their own: times compare only
                          within one island. Otherwise NULL */
    double largest_offset_s, largest_drift;
} tr_alignment;

/** `syncs` and `messages` are closed samples. Notes what it did. */
tr_alignment tr_align_clocks(const tr_excerpt *whole, const tr_meetings *syncs,
                             const tr_meetings *messages);
