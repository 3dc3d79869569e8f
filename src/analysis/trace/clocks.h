/* Bringing the ranks' clocks into agreement, from a sample of their messages and collectives. */
#pragma once

#include "analysis/trace/comm_sample.h"

typedef struct {
    tr_clock *clocks; /* for each rank; NULL if they stay as they are */
    /* If each rank counts from a zero of its own: the first of the ranks that it is connected to by
     * communication. Times of different components cannot be compared. Otherwise NULL. */
    uint32_t *components;
    double largest_offset_s, largest_drift;
} tr_alignment;

/** Both samples must be matched already. Adds a note on what it changed. */
tr_alignment tr_align_clocks(const tr_excerpt *whole, const tr_comm_sample *syncs,
                             const tr_comm_sample *messages);
