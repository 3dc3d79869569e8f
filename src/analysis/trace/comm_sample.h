/* A bounded sample of the messages, or of the synchronising collectives, with all their endpoints.
 *
 * The endpoints of one message hash the same two things into an id: the channel, and the number of
 * messages before it on that channel. An endpoint is kept if its id is below a threshold, which
 * halves whenever the sample is full. So all ranks keep the same messages, although they are read
 * one after another, or by different processes. */
#pragma once

#include "data/trace/excerpt.h"

#define TR_NEVER INT64_MIN

typedef struct {
    uint64_t id;
    tr_ticks sent;     /* when its call was entered; TR_NEVER for a receive */
    tr_ticks received; /* when the others' data had arrived; TR_NEVER for a send */
    union {
        uint64_t bytes;   /* of a send */
        tr_ticks blocked; /* of a receive: for how long its call had lasted */
    };
    uint32_t track;
    uint32_t total; /* the number of endpoints that its rank has on the channel */
} tr_endpoint;

typedef struct {
    GArray *ends; /* once matched: complete groups only, sorted by id, the sender first */
    const tr_excerpt *excerpt;
    bool of_syncs;
    tr_window window;
    size_t max_ends;
    uint64_t threshold;

    uint32_t track, rank;
    size_t first_of_rank;
    tr_index channels;
    GArray *counts;
} tr_comm_sample;

/** Samples the endpoints within `window`: those of collectives if `of_syncs`, else of messages. */
tr_comm_sample *tr_comm_sample_new(const tr_excerpt *excerpt, bool of_syncs, tr_window window,
                                   size_t max_ends);
void tr_comm_sample_free(tr_comm_sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_comm_sample, tr_comm_sample_free)

tr_listener tr_comm_sample_listener(tr_comm_sample *sample, const tr_listener *next);

/** Merges the team's samples, and groups the endpoints of each message or collective. */
void tr_comm_sample_match(tr_comm_sample *sample);

/** One past the last endpoint of the group that starts at `first`. */
size_t tr_comm_sample_group_end(const tr_comm_sample *sample, size_t first);

static inline const tr_endpoint *tr_comm_sample_at(const tr_comm_sample *sample, size_t index)
{
    return &g_array_index(sample->ends, tr_endpoint, index);
}

/** A hash of the sender, receiver, communicator and tag, which both endpoints can compute. */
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
