/* Meets the other ranks once, says so, and waits to be ended. */
#include <mpi.h>
#include <treering/probe.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    tr_region_begin("solve");
    MPI_Barrier(MPI_COMM_WORLD);
    write(STDOUT_FILENO, "ready\n", 6);
    sleep(60);
    return MPI_Finalize();
}
