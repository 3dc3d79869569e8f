/* Which regions one track, or a band of tracks, is in over time, at any resolution.
 *
 * One tape has every change of an innermost region. Above it are levels of summaries: a leaf has
 * the time by region over some dozen changes, and each further level joins four nodes of the one
 * below. A reader takes the highest nodes that are narrow enough, and reads changes only where even
 * a leaf is too wide. So a picture costs in proportion to its columns, however many events and
 * tracks it shows, and however unevenly they are spread. */
#pragma once

#include "data/trace/player.h"
#include "report/trace/index/mixer.h"
#include "report/trace/index/tape.h"

typedef struct {
    tr_tape changes;
    tr_tape *levels; /* the leaves first */
    size_t level_count;
} tr_occupancy;

void tr_occupancy_clear(tr_occupancy *occupancy);

/** It writes one occupancy after another. */
typedef struct tr_occupancy_writer tr_occupancy_writer;

tr_occupancy_writer *tr_occupancy_writer_new(tr_spool *spool, size_t regions);
void tr_occupancy_writer_free(tr_occupancy_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_occupancy_writer, tr_occupancy_writer_free)

/** A track goes from one region to another, either of which may be TR_NO_REGION. */
void tr_occupancy_change(tr_occupancy_writer *writer, tr_ticks time, uint32_t left,
                         uint32_t entered);

/** Adds all changes of some finished tracks. */
void tr_occupancy_merge(tr_occupancy_writer *writer, const tr_occupancy *const *tracks,
                        size_t count);

/** All tracks must have left their regions. */
tr_occupancy tr_occupancy_finish(tr_occupancy_writer *writer);

typedef struct {
    tr_window window;
    tr_ticks grain;  /* the width of the cells, which start with the window */
    bool is_drawing; /* a mix may then lump its smallest regions together */

    /** Gets mixes in the order of time. Each is at most a cell wide, or the same all through.
     *  Returns whether to go on. */
    bool (*take)(void *data, tr_window when, tr_mix mix);
    void *data;
} tr_occupancy_query;

/** `mixer` is for its own use. False if `take` stopped it. */
bool tr_occupancy_read(const tr_occupancy *occupancy, tr_spool *spool, tr_mixer *mixer,
                       const tr_occupancy_query *query);

/* The records, for the writer and the reader.
 *
 * A change has the region left and the one entered, each plus two, and the number of tracks that
 * are then in the latter. Each leaf starts with a change for every region that has tracks, in which
 * the region left is TR_RESTATED, so that reading can start there.
 *
 * A node is stored at its end. It has its length, the time of all but its first TR_MIX_REGIONS
 * regions, and then a region and its time for each. */

#define TR_RESTATED TR_OTHER_REGIONS

enum { TR_MAX_LEVELS = 32 };

typedef struct {
    uint32_t left, entered, tracks;
} tr_change;

static inline tr_change tr_unpack_change(const uint8_t *at)
{
    uint32_t left = (uint32_t)tr_unpack_number(&at) - 2,
             entered = (uint32_t)tr_unpack_number(&at) - 2;
    return (tr_change){left, entered, (uint32_t)tr_unpack_number(&at)};
}
