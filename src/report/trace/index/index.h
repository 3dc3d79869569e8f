/* What answers any window of a timeline at once, made in one pass over a trace.
 *
 * Each track has its calls, the ends of its messages, and its occupancy. Where there are more
 * tracks than a screen has rows, neighbours also form bands, which have an occupancy of their own.
 * Nearly all of it is in the spool. */
#pragma once

#include "data/trace/excerpt.h"
#include "report/trace/index/ends.h"
#include "report/trace/index/occupancy.h"

enum { TR_MAX_BANDS = 128 };

typedef struct {
    uint32_t track; /* among all of the trace's */
    uint64_t call_count;
    tr_occupancy occupancy;
    tr_spans calls; /* see tr_unpack_call */
    tr_spans ends;  /* see tr_unpack_end */
} tr_indexed_track;

typedef struct {
    uint64_t calls;
    double ticks;        /* exclusive */
    tr_window longest;   /* of its calls */
    uint32_t longest_on; /* an index into the index's tracks */
} tr_indexed_region;

typedef struct {
    tr_excerpt excerpt;
    tr_spool *spool;
    tr_indexed_track *tracks; /* those that the excerpt shows */
    size_t track_count;
    tr_occupancy *bands; /* none if `band_size` is 1 */
    size_t band_count, band_size;
    tr_indexed_region *regions;
    size_t region_count;     /* an analysis may add more to the trace */
    uint32_t *first_of_rank; /* among `tracks`, for each of the trace's ranks and one past them */
    tr_balances *balances;
    uint64_t call_count, end_count;
} tr_trace_index;

/** It borrows what the excerpt does, but does not need the trace's files again. Calls that reach
 *  out of the excerpt's window keep their true start and end. */
tr_trace_index *tr_trace_index_new(const tr_excerpt *excerpt, GError **error);
void tr_trace_index_free(tr_trace_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_trace_index, tr_trace_index_free)

static inline const tr_track_info *tr_indexed_info(const tr_trace_index *index, size_t track)
{
    return tr_trace_track(index->excerpt.trace, index->tracks[track].track);
}

/** The region, enter, leave, exclusive time and launch, from what tr_spans_visit gives. */
tr_visit tr_unpack_call(tr_window when, const uint8_t *numbers);
