/* Its broadcast delivers MARK, by which two builds can be told apart. With STUBS it lacks most of
 * the profiling interface, like the stand-ins that serial builds link. */
#include <stdlib.h>

#include "mpi.h"

#ifndef MARK
#define MARK 1
#endif

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter)
int MPI_Init(int *argc, char ***argv)
{
    return 0;
}

int PMPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    *(double *)buffer = MARK;
    return 0;
}

/* Optimised, this is a jump, so the second wrapper seems to be called by the first. */
int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm)
{
    return PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Comm_rank(MPI_Comm comm, int *rank)
{
    if (comm != MPI_COMM_WORLD)
        abort();
    return *rank = 0;
}

#ifndef STUBS
#define ANSWERS(name, type, value)                                                                 \
    int name(MPI_Comm comm, type *answer)                                                          \
    {                                                                                              \
        *answer = value;                                                                           \
        return 0;                                                                                  \
    }
ANSWERS(PMPI_Comm_size, int, 1)
ANSWERS(PMPI_Comm_remote_size, int, 1)
ANSWERS(PMPI_Comm_test_inter, int, 0)
ANSWERS(PMPI_Type_size_x, long, comm)

int PMPI_Comm_rank(MPI_Comm comm, int *rank)
{
    return MPI_Comm_rank(comm, rank);
}

int PMPI_Initialized(int *flag)
{
    return *flag = 0;
}
#endif
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
