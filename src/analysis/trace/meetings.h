/* A bounded sample of the messages, or of the synchronising collectives, with all ends of each.
 *
 * Each end works out the same identity from what its own rank sees: the channel, and how many came
 * before it on that channel. An end is kept if the identity is below a threshold, which halves
 * whenever the sample is full. So ranks can be read one after another, or by different processes.
 */
#pragma once

#include "data/trace/excerpt.h"

#define TR_NEVER INT64_MIN

typedef struct {
    uint64_t id;
    tr_ticks gives; /* when it let the others know; TR_NEVER for a receive */
    tr_ticks takes; /* by when it had heard from them; TR_NEVER for a send */
    union {
        uint64_t bytes;   /* of a send */
        tr_ticks blocked; /* of a receive: for how long its call had lasted */
    };
    uint32_t track;
    uint32_t total; /* of the ends that its rank has on the channel */
} tr_meeting_end;

typedef struct {
    GArray *ends; /* once closed: by identity, a sender first, and only of whole meetings */
    const tr_excerpt *excerpt;
    bool of_syncs;
    tr_window window;
    size_t most_ends;
    uint64_t threshold;

    uint32_t track, rank;
    size_t first_of_rank;
    tr_index channels;
    GArray *counts;
} tr_meetings;

/** Samples the ends within `window`. */
tr_meetings *tr_meetings_new(const tr_excerpt *excerpt, bool of_syncs, tr_window window,
                             size_t most_ends);
void tr_meetings_free(tr_meetings *meetings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_meetings, tr_meetings_free)

tr_listener tr_meetings_listener(tr_meetings *meetings, const tr_listener *next);

/** Merges the team's samples, and pairs the ends. */
void tr_meetings_close(tr_meetings *meetings);

/** One past the last end of the meeting that starts at `first`. */
size_t tr_meeting_end_of(const tr_meetings *meetings, size_t first);

static inline const tr_meeting_end *tr_meetings_at(const tr_meetings *meetings, size_t index)
{
    return &g_array_index(meetings->ends, tr_meeting_end, index);
}

/** What the send and the receive of one message both know, as one number. */
static inline uint64_t tr_channel_of(const tr_comm_event *event, uint32_t own_rank)
{
    bool sends = event->kind == TR_COMM_SEND;
    uint64_t pair = sends ? tr_pair_key(own_rank, event->peer) : tr_pair_key(event->peer, own_rank);
    return tr_scramble(tr_scramble(pair + 1) + tr_pair_key(event->communicator, event->tag));
}

/** The same in a message-driven trace, where a sender numbers its messages and names no receiver.
 */
static inline uint64_t tr_numbered_message(const tr_comm_event *event, uint32_t own_rank)
{
    return tr_pair_key(event->kind == TR_COMM_SEND ? own_rank : event->peer, event->tag);
}
