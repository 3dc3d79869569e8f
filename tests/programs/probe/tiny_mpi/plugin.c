/* Prints which MPI it reaches, and whether that has a function of MPI 4. */
#include <stdio.h>

#include "mpi.h"

__attribute__((weak)) int MPI_Bcast_c(void *, long, MPI_Datatype, int, MPI_Comm);

void run(void);
void run(void)
{
    double values[3] = {0};
    MPI_Init(NULL, NULL);
    MPI_Bcast(values, 3, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    printf("%g %s\n", values[0], MPI_Bcast_c ? "large" : "small");
}
