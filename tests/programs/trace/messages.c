/* Three ranks that use every way to communicate. A message with tag T has T doubles. It fails if
 * MPI gives it a wrong status. */
#include <assert.h>
#include <mpi.h>

#define WORLD MPI_COMM_WORLD
#define SEND(tag) out, tag, MPI_DOUBLE, next, tag, WORLD
#define ANYTHING in, 99, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD
#define RECEIVE(tag) in, 99, MPI_DOUBLE, before, tag, WORLD

static double out[100], in[100];
static int rank, next, before;

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows only MPI_Wait and MPI_Waitall

static void wildcards(void)
{
    MPI_Status status;
    MPI_Request r[2];
    MPI_Sendrecv(out, 1, MPI_DOUBLE, next, 1, in, 99, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG,
                 WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(ANYTHING, &r[0]);
    MPI_Issend(SEND(2), &r[1]);
    MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
    MPI_Isend(SEND(3), &r[0]);
    MPI_Recv(ANYTHING, &status);
    assert(status.MPI_SOURCE == before && status.MPI_TAG == 3);
    MPI_Request_free(&r[0]);
    MPI_Send(out, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD);
    MPI_Irecv(in, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD, &r[0]);
    MPI_Wait(&r[0], MPI_STATUS_IGNORE);
    MPI_Irecv(RECEIVE(99), &r[0]);
    MPI_Cancel(&r[0]);
    MPI_Wait(&r[0], MPI_STATUS_IGNORE);
}

static void completions(void)
{
    MPI_Request r[2];
    int which[2], done = 0, left = 0;
    for (int tag = 4; tag <= 9; tag++) {
        MPI_Isend(SEND(tag), &r[0]);
        MPI_Irecv(RECEIVE(tag), &r[1]);
        for (left = 2; left > 0; left -= done) {
            done = 1;
            if (tag == 4)
                MPI_Waitany(2, r, which, MPI_STATUS_IGNORE);
            else if (tag == 5)
                MPI_Waitsome(2, r, &done, which, MPI_STATUSES_IGNORE);
            else if (tag == 6)
                MPI_Testany(2, r, which, &done, MPI_STATUS_IGNORE);
            else if (tag == 7)
                MPI_Testsome(2, r, &done, which, MPI_STATUSES_IGNORE);
            else if (tag == 8)
                MPI_Testall(2, r, &done, MPI_STATUSES_IGNORE);
            else
                MPI_Test(&r[left - 1], &done, MPI_STATUS_IGNORE);
        }
    }
    MPI_Send_init(SEND(10), &r[0]);
    MPI_Recv_init(RECEIVE(10), &r[1]);
    for (int turn = 0; turn < 2; turn++) {
        MPI_Startall(2, r);
        MPI_Waitall(2, r, MPI_STATUSES_IGNORE);
    }
    MPI_Waitall(2, r, MPI_STATUSES_IGNORE); /* of inactive requests */
    MPI_Request_free(&r[0]);
    MPI_Request_free(&r[1]);
}

static void many_requests(void)
{
    static double each[150][11];
    MPI_Request r[300];
    for (int i = 0; i < 150; i++) {
        MPI_Irecv(each[i], 11, MPI_DOUBLE, before, 11, WORLD, &r[2 * i]);
        MPI_Isend(SEND(11), &r[2 * i + 1]);
    }
    MPI_Waitall(300, r, MPI_STATUSES_IGNORE);
}

static void probes(void)
{
    MPI_Request r[4];
    MPI_Message message;
    for (int tag = 12; tag <= 14; tag++)
        MPI_Isend(SEND(tag), &r[tag - 12]);
    MPI_Probe(MPI_ANY_SOURCE, 12, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(RECEIVE(12), MPI_STATUS_IGNORE);
    MPI_Mprobe(MPI_ANY_SOURCE, 13, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 99, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
    for (int is_found = 0; !is_found;)
        MPI_Improbe(MPI_ANY_SOURCE, 14, WORLD, &is_found, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(in, 99, MPI_DOUBLE, &message, &r[3]);
    MPI_Waitall(4, r, MPI_STATUSES_IGNORE);
}

static void collectives(void)
{
    int counts[] = {1, 2, 3}, places[] = {0, 8, 16}, own[] = {rank + 1, rank + 1, rank + 1};
    MPI_Datatype types[] = {MPI_CHAR, MPI_CHAR, MPI_CHAR};
    MPI_Request request;
    MPI_Bcast(in, 2, MPI_DOUBLE, 1, WORLD);
    MPI_Gatherv(out, rank + 1, MPI_DOUBLE, in, counts, places, MPI_DOUBLE, 2, WORLD);
    MPI_Scatter(out, 2, MPI_DOUBLE, in, 2, MPI_DOUBLE, 0, WORLD);
    MPI_Alltoallv(out, counts, places, MPI_DOUBLE, in, own, places, MPI_DOUBLE, WORLD);
    MPI_Alltoallw(out, counts, places, types, in, own, places, types, WORLD);
    MPI_Iallreduce(MPI_IN_PLACE, in, 5, MPI_DOUBLE, MPI_SUM, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* In `backward` the ranks are reversed. Rank 0 is alone on its side of `between`. */
static void communicators(void)
{
    MPI_Comm backward, copy, side, between;
    MPI_Request request;
    for (int turn = 0; turn < 2; turn++) { /* the second gets the handles of the first */
        MPI_Comm_split(WORLD, 0, -rank, &backward);
        MPI_Comm_idup(backward, &copy, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Sendrecv(out, 15 + turn, MPI_DOUBLE, 2 - next, 15 + turn, in, 99, MPI_DOUBLE,
                     2 - before, 15 + turn, copy, MPI_STATUS_IGNORE);
        MPI_Comm_free(&copy);
        MPI_Comm_free(&backward);
    }
    MPI_Comm_split(WORLD, rank > 0, 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, rank == 0, 77, &between);
    if (rank == 0)
        MPI_Send(out, 17, MPI_DOUBLE, 1, 17, between);
    if (rank == 2)
        MPI_Recv(in, 99, MPI_DOUBLE, MPI_ANY_SOURCE, 17, between, MPI_STATUS_IGNORE);
    MPI_Reduce(out, in, 3, MPI_DOUBLE, MPI_SUM, (int[]){0, MPI_ROOT, MPI_PROC_NULL}[rank], between);
}

static void one_sided(void)
{
    MPI_Win window;
    MPI_Group all, origin, target;
    double *memory;
    MPI_Win_allocate(800, 8, MPI_INFO_NULL, WORLD, &memory, &window);
    MPI_Win_fence(0, window);
    MPI_Put(out, 2, MPI_DOUBLE, next, 0, 2, MPI_DOUBLE, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &before, &origin);
    MPI_Group_incl(all, 1, &next, &target);
    MPI_Win_post(origin, 0, window);
    MPI_Win_start(target, 0, window);
    MPI_Get(in, 3, MPI_DOUBLE, next, 0, 3, MPI_DOUBLE, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
    MPI_Accumulate(out, 4, MPI_DOUBLE, next, 0, 4, MPI_DOUBLE, MPI_SUM, window);
    MPI_Win_unlock(next, window);
    MPI_Win_free(&window);
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    next = (rank + 1) % 3;
    before = (rank + 2) % 3;
    wildcards();
    completions();
    many_requests();
    probes();
    collectives();
    communicators();
    one_sided();
    return MPI_Finalize();
}
