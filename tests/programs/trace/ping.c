/* Two ranks send a message back and forth, three times, 0.2 s apart. With an argument, rank 1
 * then aborts the job. */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int tag = 0; tag < 6; tag++) {
        usleep(tag == 2 || tag == 4 ? 200000 : 0);
        if (rank == tag % 2)
            MPI_Send(NULL, 0, MPI_INT, 1 - rank, tag, MPI_COMM_WORLD);
        else
            MPI_Recv(NULL, 0, MPI_INT, 1 - rank, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (argc > 1 && rank == 1)
        MPI_Abort(MPI_COMM_WORLD, 3);
    return MPI_Finalize();
}
