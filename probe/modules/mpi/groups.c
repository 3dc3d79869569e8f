/* Communicators and windows in a trace. Each process notes their members, by their ranks in the
 * world, and asks no other process: some may lack the probe, and would never answer. */
#include "modules/mpi/events.h"
#include "modules/trace/trace.h"

enum { RANKS_AT_ONCE = 256 };

/* MPI_COMM_WORLD after MPI_Init, and the latest session; each is 0 if there is none. */
static _Atomic mpi_word world_comm, world_session;

typedef struct {
    uint32_t first, step, count; /* the step may wrap around */
} rank_run;

static void end_run(rank_run *run)
{
    if (run->count > 0)
        TRACE_DETAIL(TRACE_RANKS, run->first, run->step, run->count);
    run->count = 0;
}

static void add_to_run(rank_run *run, uint32_t rank)
{
    if (run->count > 1 && rank != run->first + run->count * run->step)
        end_run(run);
    if (run->count == 0)
        run->first = rank;
    else if (run->count == 1)
        run->step = rank - run->first;
    run->count++;
}

/* The caller frees it. It is not kept, since MPICH reports groups that are left at the end. */
static bool get_world_group(const mpi_library *mpi, mpi_word *group)
{
    if (world_comm)
        return mpi->comm_group(world_comm, group) == 0;
    return world_session && mpi->group_from_pset &&
           mpi->group_from_pset(world_session, "mpi://WORLD", group) == 0;
}

/* Returns the size. A member of another job has a rank below 0. */
static int note_members(mpi_call call, mpi_word group)
{
    const mpi_library *mpi = call.library;
    mpi_word world = 0;
    int size = 0, own[RANKS_AT_ONCE], in_world[RANKS_AT_ONCE];
    if (mpi->group_size(group, &size) != 0 || !get_world_group(mpi, &world))
        return 0;
    rank_run run = {0};
    for (int first = 0; first < size; first += RANKS_AT_ONCE) {
        int count = size - first < RANKS_AT_ONCE ? size - first : RANKS_AT_ONCE;
        for (int i = 0; i < count; i++)
            own[i] = first + i;
        mpi->translate_ranks(group, count, own, world, in_world);
        for (int i = 0; i < count; i++)
            add_to_run(&run, (uint32_t)in_world[i]);
    }
    end_run(&run);
    mpi->group_free(&world);
    return size;
}

static int note_group(mpi_call call, int (*get_group)(mpi_word, mpi_word *), mpi_word comm)
{
    mpi_word group = 0;
    if (get_group(comm, &group) != 0)
        return 0;
    int size = note_members(call, group);
    call.library->group_free(&group);
    return size;
}

void note_world(mpi_call call)
{
    const probe_mpi_abi *abi = &call.library->abi;
    world_comm = abi->comm_world;
    TRACE_DETAIL(TRACE_COMM, id_of(call, abi->comm_world), ORIGIN_WORLD);
    TRACE_DETAIL(TRACE_COMM, id_of(call, abi->comm_self), ORIGIN_SELF);
}

/* With 0, a session has ended. */
void note_session(mpi_call call, mpi_word session)
{
    const mpi_library *mpi = call.library;
    world_session = session ? handle_at(call, session, 0) : 0;
    mpi_word world = 0;
    int rank = 0, size = 0;
    if (world_comm || !get_world_group(mpi, &world))
        return;
    if (mpi->group_rank(world, &rank) == 0 && mpi->group_size(world, &size) == 0)
        probe_set_rank(rank, size);
    mpi->group_free(&world);
}

void note_comm(mpi_call call, mpi_origin origin, mpi_word parent, mpi_word tag, mpi_word made)
{
    const mpi_library *mpi = call.library;
    mpi_word comm = handle_at(call, made, 0);
    int size = 0, is_inter = 0;
    if (comm != mpi->abi.comm_null && (origin == ORIGIN_SPLIT || origin == ORIGIN_MEMBERS)) {
        size = note_group(call, mpi->comm_group, comm);
        if (mpi->comm_test_inter(comm, &is_inter) == 0 && is_inter)
            note_group(call, mpi->comm_remote_group, comm);
    }
    TRACE_DETAIL(TRACE_COMM, id_of(call, comm), origin, id_of(call, parent), (uint32_t)size,
                 (uint32_t)tag);
}

void note_window(mpi_call call, mpi_word comm, mpi_word made, bool allocates)
{
    TRACE_DETAIL(TRACE_WINDOW, id_of(call, handle_at(call, made, 0)), id_of(call, comm), allocates);
}

void note_epoch(mpi_call call, mpi_word window, mpi_epoch epoch)
{
    TRACE_DETAIL(TRACE_EPOCH, id_of(call, window), epoch, NO_RANK);
}

void note_window_freed(mpi_call call, const mpi_kept *kept)
{
    if (kept->count > 0)
        note_epoch(call, handle_at(call, (mpi_word)kept->before, 0), EPOCH_FREE);
}

void note_group_epoch(mpi_call call, mpi_word window, mpi_epoch epoch, mpi_word group)
{
    note_members(call, group);
    note_epoch(call, window, epoch);
}

mpi_epoch lock_of(mpi_call call, mpi_word kind)
{
    return (int)kind == call.library->abi.lock_exclusive ? EPOCH_LOCK_EXCLUSIVE : EPOCH_LOCK_SHARED;
}

void note_lock(mpi_call call, mpi_word window, mpi_epoch epoch, mpi_word target)
{
    if ((int)target >= 0)
        TRACE_DETAIL(TRACE_EPOCH, id_of(call, window), epoch, (uint32_t)target);
}

void note_transfer(mpi_call call, mpi_word window, mpi_transfer transfer, mpi_word target,
                   uint64_t sent, uint64_t received)
{
    if ((int)target >= 0)
        TRACE_DETAIL(TRACE_TRANSFER, id_of(call, window), transfer, (uint32_t)target, sent,
                     received);
}
