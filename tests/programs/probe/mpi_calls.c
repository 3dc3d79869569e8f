/* For two ranks: one MPI call of each kind, with sizes that are easy to add up. It checks what the
 * calls deliver. */
#include <assert.h>
#include <mpi.h>

static int rank, other;
static double from[100], to[100];

static void point_to_point(void)
{
    MPI_Request requests[2];
    MPI_Irecv(to, 3, MPI_DOUBLE, other, 7, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(from, 2, MPI_DOUBLE, other, 7, MPI_COMM_WORLD, &requests[1]);
    MPI_Status statuses[2];
    MPI_Waitall(2, requests, statuses);
    assert(to[1] == 100 * other + 1 && statuses[0].MPI_SOURCE == other);
    MPI_Send(from, 50, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Sendrecv(from, 4, MPI_DOUBLE, other, 1, to, 4, MPI_DOUBLE, other, 1, MPI_COMM_WORLD,
                 statuses);
    assert(to[3] == 100 * other + 3);
}

/* With MPI_IN_PLACE the count and the type beside it mean nothing, and asking for its size would be
 * a fatal error. */
static void collectives(void)
{
    MPI_Allgather(MPI_IN_PLACE, 9, MPI_DATATYPE_NULL, to, 5, MPI_DOUBLE, MPI_COMM_WORLD);
    int counts[] = {1, 1}, places[] = {0, 8};
    MPI_Datatype sent[] = {MPI_INT, MPI_DOUBLE}, received[] = {sent[rank], sent[rank]};
    MPI_Alltoallw(from, counts, places, sent, to, counts, places, received, MPI_COMM_WORLD);
    MPI_Reduce_scatter(from, to, (int[]){1, 2}, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Request request;
    MPI_Iallreduce(from, to, 6, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(to[5] == 110);
}

static void large_counts(void)
{
#if MPI_VERSION >= 4
    MPI_Count counts[] = {2, 2};
    MPI_Aint places[] = {0, 2};
    MPI_Alltoallv_c(from, counts, places, MPI_DOUBLE, to, counts, places, MPI_DOUBLE,
                    MPI_COMM_WORLD);
#else
    int counts[] = {2, 2}, places[] = {0, 2};
    MPI_Alltoallv(from, counts, places, MPI_DOUBLE, to, counts, places, MPI_DOUBLE, MPI_COMM_WORLD);
#endif
    assert(to[2] == 100 + 2 * rank);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows neither kind of request
static void one_sided(void)
{
    MPI_Win window;
    MPI_Request request;
    double *base = 0;
    MPI_Win_allocate(80, 8, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    MPI_Win_lock_all(0, window);
    MPI_Rput(from, 7, MPI_DOUBLE, other, 0, 7, MPI_DOUBLE, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_flush(other, window);
    MPI_Rget_accumulate(from, 2, MPI_DOUBLE, to, 2, MPI_DOUBLE, other, 5, 2, MPI_DOUBLE, MPI_SUM,
                        window, &request); /* which has the most parameters, 13 */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock_all(window);
    assert(to[1] == 100 * rank + 6);
    MPI_Win_free(&window);
}

static void files(void)
{
    MPI_File file;
    MPI_Request request;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_iwrite_at(file, 80 * rank, from, 10, MPI_DOUBLE, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_read_at_all_begin(file, 80 * rank, to, 9, MPI_DOUBLE);
    MPI_File_read_at_all_end(file, to, &(MPI_Status){0});
    assert(to[8] == from[8]);
    MPI_File_close(&file);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    other = 1 - rank;
    for (int i = 0; i < 100; i++)
        from[i] = 100 * rank + i;
    point_to_point();
    collectives();
    large_counts();
    one_sided();
    files();
    return MPI_Finalize();
}
