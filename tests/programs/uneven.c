/* The first rank works for a second, and the others wait for it. Sleep stands for work. */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    usleep(rank == 0 ? 1000 * 1000 : 0);
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
