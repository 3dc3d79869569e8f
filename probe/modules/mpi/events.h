/* The terms in which calls.h says what a trace records of a call. Those that note something are
 * used only after a call that has succeeded. None of them sends a message, or can fail. */
#pragma once

#include "modules/mpi/bytes.h"

/* The numbers of these four are those of the file. */

typedef enum {
    FORM_BLOCKING,
    FORM_IMMEDIATE,
    FORM_PERSISTENT,
    FORM_WITH_SEND, /* a receive whose request is also a send's */
} mpi_form;

typedef enum {
    ORIGIN_WORLD,
    ORIGIN_SELF,
    ORIGIN_COPY,     /* of its parent, with the same members */
    ORIGIN_SPLIT,    /* by all of its parent */
    ORIGIN_MEMBERS,  /* by its own members alone */
    ORIGIN_IMMEDIATE /* a copy that no one waits for */
} mpi_origin;

typedef enum {
    EPOCH_FREE,
    EPOCH_FENCE,
    EPOCH_POST,
    EPOCH_START,
    EPOCH_COMPLETE,
    EPOCH_WAIT,
    EPOCH_LOCK_EXCLUSIVE,
    EPOCH_LOCK_SHARED,
    EPOCH_UNLOCK,
} mpi_epoch;

typedef enum {
    MOVE_PUT,
    MOVE_GET,
    MOVE_ACCUMULATE,
    MOVE_FETCH,
    MOVE_COMPARE,
} mpi_transfer;

/** As OTF2 numbers them. */
typedef enum {
    OP_BARRIER,
    OP_BCAST,
    OP_GATHER,
    OP_GATHERV,
    OP_SCATTER,
    OP_SCATTERV,
    OP_ALLGATHER,
    OP_ALLGATHERV,
    OP_ALLTOALL,
    OP_ALLTOALLV,
    OP_ALLTOALLW,
    OP_ALLREDUCE,
    OP_REDUCE,
    OP_REDUCE_SCATTER,
    OP_SCAN,
    OP_EXSCAN,
    OP_REDUCE_SCATTER_BLOCK,
} mpi_operation;

/** In place of a rank: none, or all; MPI_ROOT; and MPI_PROC_NULL as a root. */
#define NO_RANK UINT32_MAX
#define ROOT_IS_SELF (UINT32_MAX - 1)
#define ROOT_IN_GROUP (UINT32_MAX - 2)

/** How a call ends: by itself, or through the request at this address. */
typedef struct {
    mpi_form form;
    mpi_word request;
} mpi_ending;

#define BLOCKING ((mpi_ending){FORM_BLOCKING})
#define IMMEDIATE ((mpi_ending){FORM_IMMEDIATE, request})
#define PERSISTENT ((mpi_ending){FORM_PERSISTENT, request})

enum { MPI_KEPT_WORDS = 160 };

/** What is kept from before a call, which sets finished requests to null and may be given no place
 *  for their statuses. */
typedef struct {
    int count;          /* of the handles */
    const void *before; /* a copy of them */
    mpi_word handles, statuses;
    void *allocated;
    mpi_word room[MPI_KEPT_WORDS];
} mpi_kept;

/* Before the call */

/** Copies `count` handles. Returns `statuses`, or a place for that many if the program has none. */
mpi_word keep(mpi_call call, mpi_kept *kept, mpi_word count, mpi_word handles, mpi_word statuses,
              mpi_word status_count);

/** After any call that `keep` has come before. */
void mpi_release_kept(mpi_call call, mpi_kept *kept, bool has_failed);

/* Messages */

void note_send(mpi_call call, mpi_word comm, mpi_word dest, mpi_word tag, mpi_word count,
               mpi_word type, mpi_ending ending);
void note_receive(mpi_call call, mpi_word comm, mpi_word status);
void note_post(mpi_call call, mpi_word comm, mpi_word source, mpi_ending ending);
void note_post_with_send(mpi_call call, mpi_word comm, mpi_word source, mpi_word tag,
                         uint64_t bytes, mpi_word request);

/** `flag` may be 0, for a probe that blocks; and so may `message`. */
void note_probe(mpi_call call, mpi_word comm, mpi_word flag, mpi_word message, mpi_word status);

/** The message that was kept goes on as this request. */
void note_renaming(mpi_call call, const mpi_kept *kept, mpi_word request);

/* Requests. Each `flag` may be 0, for a call that blocks. */

void note_starts(mpi_call call, mpi_word count, mpi_word requests);
void note_all_done(mpi_call call, const mpi_kept *kept, mpi_word flag);
void note_one_done(mpi_call call, const mpi_kept *kept, mpi_word which);
void note_some_done(mpi_call call, const mpi_kept *kept, mpi_word count, mpi_word which);
void note_freed(mpi_call call, const mpi_kept *kept);
void note_poll(mpi_word flag);

/* Collective calls */

bool is_root(mpi_call call, mpi_word root, mpi_word comm);
uint32_t root_of(mpi_call call, mpi_word root);
void note_collective(mpi_call call, mpi_word comm, mpi_operation operation, uint32_t root,
                     uint64_t sent, uint64_t received, mpi_ending ending);

/* Communicators and windows, in groups.c */

void note_world(mpi_call call);
void note_session(mpi_call call, mpi_word session);
void note_comm(mpi_call call, mpi_origin origin, mpi_word parent, mpi_word tag, mpi_word made);
void note_window(mpi_call call, mpi_word comm, mpi_word made, bool allocates);
void note_window_freed(mpi_call call, const mpi_kept *kept);
void note_epoch(mpi_call call, mpi_word window, mpi_epoch epoch);
void note_group_epoch(mpi_call call, mpi_word window, mpi_epoch epoch, mpi_word group);
void note_lock(mpi_call call, mpi_word window, mpi_epoch epoch, mpi_word target);
mpi_epoch lock_of(mpi_call call, mpi_word kind);
void note_transfer(mpi_call call, mpi_word window, mpi_transfer transfer, mpi_word target,
                   uint64_t sent, uint64_t received);

/* Handles */

static inline mpi_word handle_at(mpi_call call, mpi_word handles, int i)
{
    return call.library->abi.handle_bytes == sizeof(int) ? ((const uint32_t *)handles)[i]
                                                         : ((const mpi_word *)handles)[i];
}

/** The number for a communicator or a window in the file. It is short for the world, and lacks the
 *  undefined half of an `int`. */
static inline uint64_t id_of(mpi_call call, mpi_word handle)
{
    mpi_word id = handle ^ call.library->abi.comm_world;
    return call.library->abi.handle_bytes == sizeof(int) ? (uint32_t)id : id;
}
