/* Three times, rank 0 waits 0.3 s for a message from rank 2. */
#include <mpi.h>
#include <time.h>

int main(int argc, char **argv)
{
    int rank = 0, value = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 3; step++) {
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 2) {
            nanosleep(&(struct timespec){.tv_nsec = 300 * 1000 * 1000}, NULL);
            MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        } else if (rank == 0) {
            MPI_Recv(&value, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
