/* What the parts of the recording share: recording.c follows the calls, and passes their records to
 * record_mpi.c, record_polls.c and record_threads.c. A rank's records are mailed once all its
 * threads are played.
 */
#pragma once

#include "analysis/waits/matcher.h"
#include "analysis/waits/steps.h"

/** Receives are listed in the order of their posting, by which MPI matches them. */
typedef struct {
    tr_message_end end;
    uint32_t meets_at; /* the rank whose process matches it; TR_NO_RANK while that is unknown */
} tr_pending_end;

/** The MPI call that has not ended yet. */
typedef struct {
    bool is_step; /* it will be the graph's next one */
    unsigned traits;
    uint32_t group;
    tr_ticks first_completion; /* the time of its first record of something finished */
} tr_open_call;

/** Polls that have failed, one right after the other. */
typedef struct {
    bool is_open, probes;
    tr_window time;
    tr_ticks idle_until; /* the end of the last poll, or of a nap after it */
    tr_node path;
} tr_spin;

typedef struct {
    tr_matcher *matcher;
    tr_comm_graph *graph;
    tr_step_writer writer;
    bool is_full;

    /* Of the rank. */
    uint32_t rank;
    GArray *ends, *participants, *epochs, *lock_uses;
    tr_index pending_keys;
    GArray *pending; /* for each request or open epoch: its place in one of those arrays */

    /* Of the track. */
    uint32_t track;
    tr_ticks heard_until; /* the end of the last stretch */
    tr_open_call call;
    tr_spin spin;
    uint32_t open_epochs;
    tr_visit
        idle; /* in Charm++, the idle call that no message has ended; else region TR_NO_REGION */
    GArray *teams; /* of tr_sync_event: the beginnings of those that the thread is in */
    uint32_t fork; /* the step that started a team which has not begun yet, or TR_NO_STEP */
    bool is_worker, is_parked;
    uint32_t held_locks;
} tr_recorder;

/** The step of the open MPI call. Outside MPI, a new step that takes no time. */
uint32_t tr_recorder_step(tr_recorder *r, const tr_player *player, tr_ticks time);

/** Takes in the track's time until `time`, which the player has not told yet. */
void tr_recorder_catch_up(tr_recorder *r, const tr_player *player, tr_ticks time);

/** The role of the innermost call. */
tr_call_role tr_recorder_role(const tr_recorder *r, const tr_player *player);

/** The operations of one kind on one communicator, window or team are counted together. */
static inline uint64_t tr_series_of(unsigned kind, uint64_t object)
{
    return tr_scramble(tr_scramble(kind + 1) + object);
}

void tr_record_comm(tr_recorder *r, const tr_player *player, const tr_comm_event *event);
void tr_record_mpi_sync(tr_recorder *r, const tr_player *player, const tr_sync_event *event);
void tr_record_finalize(tr_recorder *r, uint32_t step);
void tr_mail_records(tr_recorder *r);

/** Whether a poll that starts at `time` belongs to the open spin. */
bool tr_spin_goes_on(const tr_recorder *r, tr_ticks time);
/** Whether the open spin may yet go on past this stretch. */
bool tr_spin_takes(tr_recorder *r, const tr_stretch *stretch);
void tr_end_spin(tr_recorder *r);
/** Adds it to the open spin, or starts one. */
void tr_record_failed_poll(tr_recorder *r, const tr_visit *call, bool probes);

/** The acquisition or the release of a lock of threads. */
typedef struct {
    uint32_t lock, order;
    uint32_t step;
    bool is_release;
} tr_lock_use;

void tr_record_thread_sync(tr_recorder *r, const tr_player *player, const tr_sync_event *event);
/** False if the thread is in no team, so that the others at the barrier are unknown. */
bool tr_record_thread_barrier(tr_recorder *r, const tr_visit *call);
/** A thread at a barrier runs the tasks that are left. That is work, and it waits only afterwards.
 */
void tr_end_task(tr_recorder *r);
void tr_link_thread_locks(tr_recorder *r);
