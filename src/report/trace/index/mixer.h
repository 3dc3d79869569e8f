/* Adds up the time of regions, at a cost that depends only on how many of them occur. */
#pragma once

#include "data/trace/trace.h"

/** In a mix, the regions that are too small to be listed. */
#define TR_OTHER_REGIONS (TR_NO_REGION - 1)

/** The most regions that one column of a picture tells apart. */
enum { TR_MIX_REGIONS = 16 };

typedef struct {
    uint32_t region;
    double ticks; /* summed over tracks */
} tr_portion;

typedef struct {
    tr_portion *portions;
    size_t count;
} tr_mix;

/** Puts the largest portions first, if there are more than `most`. Returns the sum of the others.
 */
double tr_mix_rank(tr_mix mix, size_t most);

typedef struct {
    double ticks;
    tr_ticks since;  /* up to when `ticks` counts the tracks */
    uint32_t tracks; /* that are in the region now */
    bool is_listed;
} tr_mixer_slot;

typedef struct {
    size_t regions;
    tr_mixer_slot *slots; /* for each region, and one for the others */
    uint32_t *listed;
    size_t listed_count;
    tr_portion *portions;
} tr_mixer;

tr_mixer tr_mixer_new(size_t regions);
void tr_mixer_clear(tr_mixer *mixer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_mixer, tr_mixer_clear)

static inline tr_mixer_slot *tr_mixer_at(tr_mixer *mixer, uint32_t region)
{
    tr_mixer_slot *slot = &mixer->slots[MIN(region, mixer->regions)];
    if (!slot->is_listed)
        mixer->listed[mixer->listed_count++] = region;
    slot->is_listed = true;
    return slot;
}

/** Counts the time of the region's tracks up to `now`, after which their number may be changed. */
static inline tr_mixer_slot *tr_mixer_advance(tr_mixer *mixer, uint32_t region, tr_ticks now)
{
    tr_mixer_slot *slot = tr_mixer_at(mixer, region);
    slot->ticks += (double)slot->tracks * (double)(now - slot->since);
    slot->since = now;
    return slot;
}

/** Adds the `part` of a mix, from 0 to 1. */
void tr_mixer_add(tr_mixer *mixer, tr_mix mix, double part);

/** The time since the last call, which stays valid until the next. Tracks stay in their regions. */
tr_mix tr_mixer_take(tr_mixer *mixer, tr_ticks now);

/** Forgets all time and all tracks. */
void tr_mixer_reset(tr_mixer *mixer);
