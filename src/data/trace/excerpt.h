/* The part of a trace that a view looks at: a time window and a set of ranks, on common clocks. */
#pragma once

#include "data/trace/player.h"
#include "data/trace/team.h"

/** It borrows all that it points at. */
typedef struct {
    tr_trace *trace;
    const tr_team *team;
    const bool *ranks;      /* which of the trace's count; NULL for all */
    const tr_clock *clocks; /* for each rank; NULL to take times as they are */
    tr_window window;       /* open at an end that the user left open */
    tr_window span; /* the same, within the first and the last event: what a picture shows. Reversed
                       while the trace has not been surveyed */
    tr_ticks origin; /* what users call 0 s: the first event */
    tr_notes *notes;
    bool skips_markers; /* the tracks that only show how long the recording lasted */
} tr_excerpt;

/** Plays the tracks of the chosen ranks that fall to this process, in their order. If any process
 *  fails, all do. `counts`, which may be NULL, gets the sums of the whole team. */
bool tr_excerpt_play(const tr_excerpt *excerpt, const tr_listener *listener, tr_play_counts *counts,
                     GError **error);

static inline bool tr_excerpt_has_rank(const tr_excerpt *excerpt, uint32_t rank)
{
    return rank != TR_NO_RANK && (!excerpt->ranks || excerpt->ranks[rank]);
}

/** False also for a track that only marks the recording. */
static inline bool tr_excerpt_shows(const tr_excerpt *excerpt, size_t track)
{
    const tr_track_info *own = tr_trace_track(excerpt->trace, track);
    return !own->is_marker && tr_excerpt_has_rank(excerpt, own->rank);
}

size_t tr_excerpt_count_ranks(const tr_excerpt *excerpt);
size_t tr_excerpt_count_tracks(const tr_excerpt *excerpt);

static inline double tr_seconds(const tr_excerpt *excerpt, tr_ticks duration)
{
    return (double)duration / excerpt->trace->ticks_per_s;
}

/** A time as users know it. */
static inline double tr_instant(const tr_excerpt *excerpt, tr_ticks time)
{
    return tr_seconds(excerpt, time - excerpt->origin);
}

static inline tr_ticks tr_window_length(tr_window window)
{
    return window.to - window.from;
}

/** Where interval number `index` of `count` equal ones starts. */
static inline tr_ticks tr_interval_start(tr_window span, size_t count, size_t index)
{
    tr_ticks length = tr_window_length(span), n = (tr_ticks)MAX(count, 1), i = (tr_ticks)index;
    return span.from + length / n * i + length % n * i / n;
}

/** The interval that holds `time`, or the nearest. */
size_t tr_interval_of(tr_window span, size_t count, tr_ticks time);

/** "4 ranks, 0 to 1.4 s", as a new string. */
char *tr_excerpt_describe(const tr_excerpt *excerpt);

/** `wanted`, or fewer if the span has fewer ticks. */
static inline size_t tr_usable_intervals(const tr_excerpt *excerpt, size_t wanted)
{
    return (size_t)CLAMP(tr_window_length(excerpt->span), 1, (tr_ticks)wanted);
}

/** An interval's start in seconds, with the digits that tell it from the next. A new string. */
char *tr_interval_label(const tr_excerpt *excerpt, size_t count, size_t index);
