/* Brings together the records that belong to one message, collective or lock.
 *
 * Each record is mailed to one process, which all records of its kind agree on. That process
 * matches them, and offers each waiting step its cause. */
#pragma once

#include "analysis/waits/linker.h"

/** The send or the receive of a message. Windows' epochs are messages too: from MPI_Win_post to the
 *  origin's epoch, and from MPI_Win_complete to MPI_Win_wait. */
typedef struct {
    uint64_t channel;      /* a hash; its index once it has arrived */
    tr_ticks enter, leave; /* of the first step, and of the last */
    tr_ticks finishing;    /* when the last is entered */
    tr_step_ref start;     /* the step that sends, or posts */
    uint32_t finish;       /* the one that completes it, or TR_NO_STEP */
    uint8_t state;         /* that a receive waits in; TR_NO_WAIT for a send */
    bool is_alone;         /* its last step blocks, and completes no other request */
    bool needs_progress;   /* it may be too large to move until its thread is in its last step */
} tr_message_end;

/** One track's part in a collective, a barrier of threads, or the start of their team. */
typedef struct {
    uint64_t operation;    /* a hash, the same for all members; its index once it has arrived */
    tr_ticks enter, leave; /* of the first step, and of the last */
    tr_step_ref start;
    uint32_t finish;         /* differs from the start if the collective does not block */
    uint32_t place, members; /* in the communicator, and its size or 0 */
    uint8_t pattern, state;
    bool is_root, has_data, needs_progress;
} tr_participant;

/** From the locking of a window until its unlocking. */
typedef struct {
    uint32_t window, target; /* TR_NO_RANK for all targets */
    tr_window locking, unlocking;
    tr_step_ref unlock;
    uint32_t lock;
    bool is_exclusive;
} tr_lock_epoch;

/** All of it adds up over processes. */
typedef struct {
    int64_t unmatched_sends, unmatched_receives, incomplete_operations;
    int64_t outside_calls; /* records in no MPI call */
} tr_match_counts;

typedef struct {
    tr_comm_graph *graph;
    tr_linker linker;
    tr_match_counts counts;
    bool *loses_receives; /* of each rank: it has some whose sender is not recorded */

    tr_mail end_mail, participant_mail, epoch_mail;
    GArray *sends, *receives, *participants, *epochs; /* that have arrived */
    tr_index channels, operations;
} tr_matcher;

void tr_matcher_init(tr_matcher *matcher, tr_comm_graph *graph);
void tr_matcher_clear(tr_matcher *matcher);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_matcher, tr_matcher_clear)

/* Each fetches its mail, matches it, and frees it. */
void tr_match_messages(tr_matcher *matcher);
void tr_match_collectives(tr_matcher *matcher);
void tr_match_window_locks(tr_matcher *matcher);

/** The items of an array by key, where each item starts with its key as a uint64_t. */
typedef struct {
    const GArray *items;
    uint32_t *order, *starts;
    GArray *group;
} tr_groups;

/** The keys are below `keys`. */
tr_groups tr_groups_new(const GArray *items, uint32_t keys);
void tr_groups_clear(tr_groups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_groups, tr_groups_clear)

/** A copy of the items with this key, in their order. It lasts until the next call. */
GArray *tr_groups_copy(tr_groups *groups, uint32_t key);
