/* Tracks that are held in memory, for the formats whose events come in no order. */
#pragma once

#include "data/trace/player.h"

typedef struct {
    int64_t rank;  /* the job's number */
    int64_t order; /* within the rank, among the hosts' tracks or the devices'; then as they came */
    char *name;    /* may be NULL */
    uint32_t number; /* its place as it was added, by which the trace's launches know it at first */
    uint32_t device;
    bool is_device, is_marker;
    GArray *slices;         /* of tr_slice, in the order of the file */
    tr_play_counts repairs; /* that the reader has made */
} tr_held_track;

/** A new array that owns its tracks. */
GPtrArray *tr_held_tracks_new(void);
tr_held_track *tr_held_track_add(GPtrArray *tracks);

/** Times before this, or after it, cannot be shifted without overflow. In nanoseconds, 2116. */
#define TR_LATEST_HELD_TIME (((tr_ticks)1 << 62) - 1)

/** Adds a slice. A negative length counts as a repair. Fails, without naming the file, past the
 *  limits on times and slices. */
bool tr_held_track_add_slice(tr_held_track *track, tr_slice slice, GError **error);

/** Adds `offset` to all times, within the same limits. */
bool tr_held_track_shift(tr_held_track *track, tr_ticks offset, GError **error);

/** Gives `trace` those of `tracks` that have slices, and plays them from now on. */
void tr_hold_tracks(tr_trace *trace, GPtrArray *tracks);

/** `ranks` has an int64_t for each file: the rank that it states, or -1. Those get the lowest ranks
 *  that are free. Fails if two state the same. */
bool tr_number_files(tr_trace *trace, GArray *ranks, const GPtrArray *files, GError **error);
