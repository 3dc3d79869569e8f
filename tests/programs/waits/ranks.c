/* A planted delay for each wait state of MPI, on three ranks. Rank 0 waits for rank 1. */
#include <mpi.h>

#include "plant.h"

#define WORLD MPI_COMM_WORLD
#define LATE(name)                                                                                 \
    do {                                                                                           \
        if (self == 1)                                                                             \
            delay_##name();                                                                        \
        else if (self == 0)                                                                        \
            WAITS();                                                                               \
    } while (0)

static int in[3], out[3], exposed;
static MPI_Win window;
static MPI_Comm pair; /* ranks 1 and 0, in this order; rank 2 has one of its own */

static MPI_Group group_of(int rank)
{
    MPI_Group all, one;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &rank, &one);
    return one;
}

CASE(late_sender)
{
    LATE(late_sender);
    if (self == 0)
        MPI_Recv(in, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    else if (self == 1)
        MPI_Send(out, 1, MPI_INT, 0, 0, WORLD);
}

CASE(late_receiver)
{
    LATE(late_receiver);
    if (self == 0)
        MPI_Ssend(out, 1, MPI_INT, 1, 0, WORLD);
    else if (self == 1)
        MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

CASE(probe)
{
    LATE(probe);
    if (self == 0) {
        MPI_Probe(MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(in, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    } else if (self == 1) {
        MPI_Send(out, 1, MPI_INT, 0, 0, WORLD);
    }
}

CASE(barrier)
{
    LATE(barrier);
    MPI_Barrier(WORLD);
}

CASE(allreduce)
{
    LATE(allreduce);
    MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
}

CASE(alltoallv)
{
    const int counts[] = {1, 1, 1}, places[] = {0, 1, 2};
    LATE(alltoallv);
    MPI_Alltoallv(out, counts, places, MPI_INT, in, counts, places, MPI_INT, WORLD);
}

CASE(alltoallw)
{
    const int counts[] = {1, 1, 1}, places[] = {0, sizeof(int), 2 * sizeof(int)};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
    LATE(alltoallw);
    MPI_Alltoallw(out, counts, places, types, in, counts, places, types, WORLD);
}

CASE(iallreduce)
{
    MPI_Request request;
    if (self == 1)
        delay_iallreduce();
    MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD, &request);
    if (self == 0)
        WAITS();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(broadcast)
{
    LATE(broadcast);
    MPI_Bcast(in, 1, MPI_INT, 1, WORLD);
}

CASE(early_reduce)
{
    LATE(early_reduce);
    if (self < 2)
        MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 1, pair);
}

CASE(contribution)
{
    if (self == 2)
        MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 0, WORLD);
    else
        pause_for(DELAY_S / 3); /* until rank 2 has surely arrived */
    LATE(contribution);
    if (self < 2)
        MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 0, WORLD);
}

CASE(scan)
{
    LATE(scan);
    if (self < 2)
        MPI_Scan(out, in, 1, MPI_INT, MPI_SUM, pair);
}

CASE(create)
{
    LATE(create);
    MPI_Win_create(&exposed, sizeof exposed, sizeof exposed, MPI_INFO_NULL, WORLD, &window);
}

CASE(fence)
{
    MPI_Win_fence(0, window);
    if (self == 1)
        MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    LATE(fence);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
}

CASE(late_post)
{
    MPI_Group other = group_of(self == 0);
    LATE(late_post);
    if (self == 0) {
        MPI_Win_start(other, 0, window);
        MPI_Put(out, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
        MPI_Win_complete(window);
    } else if (self == 1) {
        MPI_Win_post(other, 0, window);
        MPI_Win_wait(window);
    }
}

CASE(early_wait)
{
    MPI_Group other = group_of(self == 0);
    if (self == 0) {
        MPI_Win_post(other, 0, window);
        WAITS();
        MPI_Win_wait(window);
    } else if (self == 1) {
        MPI_Win_start(other, 0, window);
        MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
        delay_early_wait();
        MPI_Win_complete(window);
    }
}

CASE(contention)
{
    if (self == 1) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 2, 0, window);
        MPI_Put(out, 1, MPI_INT, 2, 0, 1, MPI_INT, window);
        MPI_Win_flush(2, window);
    }
    MPI_Barrier(WORLD);
    LATE(contention);
    if (self == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 2, 0, window);
        MPI_Put(out, 1, MPI_INT, 2, 0, 1, MPI_INT, window);
    }
    if (self < 2)
        MPI_Win_unlock(2, window);
}

CASE(release)
{
    LATE(release);
    MPI_Win_free(&window);
}

/* Rank 2 waits for rank 0, which has done nothing but wait for rank 1. */
CASE(chain)
{
    LATE(chain);
    if (self == 1) {
        MPI_Send(out, 1, MPI_INT, 0, 0, WORLD);
    } else if (self == 0) {
        MPI_Recv(in, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
        tell("relayed", "arrives", now());
        MPI_Send(out, 1, MPI_INT, 2, 0, WORLD);
    } else {
        tell("relayed", "waits", now());
        MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

void meet(void);
NOINLINE void meet(void)
{
    MPI_Barrier(WORLD);
}

int main(int argc, char **argv)
{
    void (*const cases[])(int) = {late_sender,  late_receiver, probe,      barrier,   allreduce,
                                  alltoallv,    alltoallw,     iallreduce, broadcast, early_reduce,
                                  contribution, scan,          create,     fence,     late_post,
                                  early_wait,   contention,    release,    chain};
    int self;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &self);
    MPI_Comm_split(WORLD, self == 2, -self, &pair);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        meet();
        cases[i](self);
    }
    MPI_Finalize();
    print_lines();
    return 0;
}
