/* Between a reader's events and an analysis: the call stack of one track.
 *
 * The player corrects the clock, repairs bad nesting, cuts calls to the window, and tells its
 * listeners what happened. So no reader knows an analysis, and no analysis a format.
 *
 * The repairs: a leave closes the nearest open call of its region and every call above that; a
 * leave without such a call is ignored; calls still open at the end close at the last enter or
 * leave; a time that runs backwards is taken as the one before it. */
#pragma once

#include "data/trace/trace.h"

typedef struct {
    tr_ticks from, to; /* `to` is outside */
} tr_window;

#define TR_ALL_TIME ((tr_window){-TR_FARTHEST_TICK, TR_FARTHEST_TICK + 1})

static inline bool tr_window_holds(tr_window window, tr_ticks time)
{
    return time >= window.from && time < window.to;
}

static inline tr_ticks tr_window_clamp(tr_window window, tr_ticks time)
{
    return CLAMP(time, window.from, window.to);
}

/** From a rank's time to the common one. All zeros changes nothing. */
typedef struct {
    tr_ticks offset;
    double drift;
} tr_clock;

static inline tr_ticks tr_clock_apply(tr_clock clock, tr_ticks time)
{
    time += clock.offset + (clock.drift != 0 ? (tr_ticks)(clock.drift * (double)time) : 0);
    return CLAMP(time, -TR_FARTHEST_TICK, TR_FARTHEST_TICK);
}

/** A call, cut to the window. */
typedef struct {
    uint32_t region;
    tr_node path; /* in the trace's paths; TR_NO_NODE for a GPU's label, or if none are wanted */
    tr_ticks enter, leave;
    tr_ticks exclusive;
    tr_ticks covered; /* its share of the region's inclusive time, in which no tick counts twice */
    bool is_outermost_mpi;
    uint32_t launch; /* its place in the trace's launches plus 1, or 0 */
} tr_visit;

typedef enum {
    TR_ACTIVITY_WORK,
    TR_ACTIVITY_IDLE,       /* in a region of any other kind: however deep, except on a GPU */
    TR_ACTIVITY_OUTSIDE,    /* of every region */
    TR_ACTIVITY_UNRECORDED, /* the measurement was switched off, or the tracer flushed its buffer */
} tr_activity;

/** A time in which the innermost call stays the same. It is never empty. */
typedef struct {
    tr_ticks from, to;
    tr_activity activity;
    uint32_t region; /* TR_NO_REGION when outside or unrecorded */
    tr_node path;
    bool is_in_mpi, is_flush;
} tr_stretch;

/** A larger size is an unsigned -1 or the like, and counts as 0. */
#define TR_MAX_MESSAGE_BYTES ((uint64_t)1 << 40)

typedef enum {
    TR_COMM_SEND,
    TR_COMM_SEND_DONE, /* the request of a non-blocking send is complete */
    TR_COMM_POST,      /* a non-blocking receive starts; only its request is known */
    TR_COMM_RECEIVE,
    TR_COMM_CANCEL,
    TR_COMM_COLLECTIVE,
} tr_comm_kind;

/** Who depends on whom in a collective operation. */
typedef enum {
    TR_PATTERN_LOOSE, /* some on some others, and the record does not tell which */
    TR_PATTERN_BARRIER,
    TR_PATTERN_ALL_TO_ALL,
    TR_PATTERN_FROM_ROOT,
    TR_PATTERN_TO_ROOT,
    TR_PATTERN_PREFIX,
} tr_collective_pattern;

typedef struct {
    tr_comm_kind kind;
    tr_ticks time;
    uint32_t peer; /* or the root: an index into the trace's ranks, or TR_NO_RANK */
    uint32_t communicator;
    uint32_t tag; /* in a message-driven trace, the sender's number for the message */
    uint64_t bytes;
    bool has_request;
    uint64_t request;
    uint32_t fan_out;  /* the destinations of a send that is a broadcast; otherwise 0 */
    tr_ticks duration; /* of a send, where no region shows it */
    uint32_t target;   /* in a message-driven trace: the region that the message starts */

    tr_collective_pattern pattern;
    uint32_t members, place; /* the communicator's size, and the caller's rank in it */
} tr_comm_event;

/** To all destinations together. */
static inline int64_t tr_bytes_sent(const tr_comm_event *event)
{
    return (int64_t)MIN(event->bytes * MAX(event->fan_out, 1), (uint64_t)INT64_MAX);
}

/** The other records that say who depends on whom. Only the wait states need them. */
typedef enum {
    TR_SYNC_COLLECTIVE_START, /* a non-blocking one; only its request is known */
    TR_SYNC_COLLECTIVE_END,
    TR_SYNC_NEW_COMMUNICATOR, /* `object` is the old one */

    TR_SYNC_NEW_WINDOW,
    TR_SYNC_FENCE,
    TR_SYNC_FREE_WINDOW,
    TR_SYNC_EPOCH, /* once for each `peer` of MPI_Win_post, start, complete, wait or test */
    TR_SYNC_LOCK_WINDOW,
    TR_SYNC_UNLOCK_WINDOW,

    TR_SYNC_FORK,
    TR_SYNC_TEAM_BEGIN,
    TR_SYNC_TEAM_END,
    TR_SYNC_TASK_SWITCH,
    TR_SYNC_ACQUIRE_LOCK,
    TR_SYNC_RELEASE_LOCK,
} tr_sync_kind;

typedef struct {
    tr_sync_kind kind;
    tr_ticks time;
    uint32_t object;  /* the communicator, window, team of threads or lock */
    uint32_t members; /* of that object; 0 if unknown */
    uint32_t peer;    /* a rank; for a window's lock, the target's place or TR_NO_RANK for all */
    uint64_t number;  /* a request, or how often a thread's lock was acquired before */
    bool is_exclusive;
    const tr_comm_event *collective; /* that ends; NULL if it cannot be analysed */
} tr_sync_event;

/** Why a track has no more events, though the program went on. */
typedef enum {
    TR_STOP_CUT,          /* its file is cut off */
    TR_STOP_AT_LIMIT,     /* the trace had grown too large */
    TR_STOP_SWITCHED_OFF, /* the program asked for it */
} tr_stop;

/** Any function may be NULL. */
typedef struct tr_listener {
    void *data;
    bool wants_paths;
    void (*begin)(void *data, size_t track);
    void (*call)(void *data, const tr_visit *call); /* as it ends */
    void (*stretch)(void *data, const tr_stretch *stretch);

    /** Also outside the window, since messages are matched by counting them. */
    void (*comm)(void *data, const tr_player *player, const tr_comm_event *event);
    /** A counter grew while `path` was the innermost call. */
    void (*count)(void *data, tr_node path, size_t counter, double growth);
    /** `life` runs from the track's first enter or leave to its last; it is reversed if it had
     * none. */
    void (*end)(void *data, size_t track, tr_window life);
    const struct tr_listener *next; /* hears the same */

    /** Also outside the window. */
    void (*sync)(void *data, const tr_player *player, const tr_sync_event *event);
    /** `time` is that of the track's last event. */
    void (*stop)(void *data, tr_stop why, tr_ticks time);
} tr_listener;

/** What playing met. Every member is a count that adds up over tracks. */
typedef struct {
    uint64_t events;
    uint64_t closed_early, stray_leaves, left_open, backwards; /* the repairs */
    uint64_t overlaps; /* of slices, which are kept as they are */
    uint64_t gaps;
    uint64_t one_sided; /* transfers */
    uint64_t flushes, flush_ticks;
    uint64_t lived_ticks; /* from each track's first enter or leave to its last */
    uint64_t cut_tracks;
} tr_play_counts;

static inline uint64_t tr_repairs(const tr_play_counts *counts)
{
    return counts->closed_early + counts->stray_leaves + counts->left_open + counts->backwards;
}

/** Passes the reader's notes on, and says what was repaired or passed over, if anything was. */
void tr_note_reading(const tr_trace *trace, const tr_play_counts *counts, tr_notes *notes);

/* For analyses. */

tr_player *tr_player_new(tr_trace *trace, const tr_listener *listener, tr_window window);
void tr_player_free(tr_player *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_player, tr_player_free)

bool tr_player_run(tr_player *player, size_t track, tr_clock clock, GError **error);

/** Over all tracks so far. Readers add to them too. */
tr_play_counts *tr_player_counts(tr_player *player);

/** The innermost open call, of which only the region, path and enter are set; NULL if none is. */
const tr_visit *tr_player_innermost(const tr_player *player);

bool tr_player_is_in_mpi(const tr_player *player);

/** The stretch from the last one until `time`, which may be empty. It is told later, as a part of a
 *  longer one. */
tr_stretch tr_player_stretch_until(const tr_player *player, tr_ticks time);

/* For readers. Times are the track's own. */

void tr_play_enter(tr_player *player, tr_ticks time, uint32_t region);
void tr_play_leave(tr_player *player, tr_ticks time, uint32_t region);

/** Closes every open call, and counts each as a repair. The track lives at least until then. */
void tr_play_abandon(tr_player *player, tr_ticks time);

/** For samples: leaves and enters until `regions`, from the outermost on, are the open calls. Of
 *  those that are open already, at most `most_kept` stay so. */
void tr_play_stack(tr_player *player, tr_ticks time, const uint32_t *regions, size_t depth,
                   size_t most_kept);

typedef struct {
    tr_ticks start, end;
    uint32_t region;
    uint32_t launch; /* as in tr_visit */
} tr_slice;

/** Plays a whole track from slices that are sorted by start, the longer first. They may overlap
 *  without nesting: each instant belongs to the open slice that began last. On a GPU's stream, a
 *  running kernel or copy keeps its time from waits and labels. */
void tr_play_slices(tr_player *player, const tr_slice *slices, size_t count);

void tr_play_comm(tr_player *player, tr_comm_event *event);
void tr_play_sync(tr_player *player, tr_sync_event event);
void tr_play_counter(tr_player *player, tr_ticks time, size_t counter, double total);
void tr_play_recording(tr_player *player, tr_ticks time, bool is_on);

/** The tracer stopped recording for good, at a limit of its own. */
void tr_play_limit(tr_player *player, tr_ticks time);

/** A pause of the tracer, which becomes a call of TR_FLUSH_REGION. The trace must have that. */
void tr_play_flush(tr_player *player, tr_ticks time, tr_ticks stop);

/** Takes over `cause`, the error that ended a track's file early. If the trace accepts cuts, counts
 *  it and is true; otherwise fails with it. */
bool tr_play_cut(tr_player *player, GError *cause, GError **error);

/** What tr_play_cut appends to an error, for readers that meet a cut while they open. */
#define TR_CUT_ADVICE "; --partial reads the part before it"
