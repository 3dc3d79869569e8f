/* Rank 0 works for 0.03 s in assemble and rank 1 for 0.15 s. Each then calls MPI from two places.
 */
#include <mpi.h>

#include "work.h"

NOINLINE void assemble(int rank)
{
    WORK(rank == 0 ? 0.03 : 0.15);
}

NOINLINE void sum(double *values, int count)
{
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

NOINLINE void converged(double *values)
{
    sum(values, 1);
}

int main(int argc, char **argv)
{
    int rank;
    double values[4] = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    assemble(rank);
    converged(values);
    for (int i = 0; i < 3; i++)
        sum(values, 4);
    MPI_Finalize();
    return 0;
}
