/* Prints the CPU nanoseconds of one MPI call: the mean over the calls that send, receive and reduce
 * a number, a million times in all. A tracer's flushes are part of it. */
#include <mpi.h>
#include <stdio.h>
#include <time.h>

enum { TURNS = 250000, CALLS_IN_TURN = 4 };

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    double out = 1, in = 0;
    clock_t start = clock();
    for (int turn = 0; turn < TURNS; turn++) {
        MPI_Request request;
        MPI_Irecv(&in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
        MPI_Send(&out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Allreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    printf("call %f\n", 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / TURNS / CALLS_IN_TURN);
    return MPI_Finalize();
}
