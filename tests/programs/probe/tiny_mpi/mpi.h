/* A small MPI of one rank, with a binary interface of its own. */
#pragma once

typedef long MPI_Comm, MPI_Datatype;
typedef struct {
    int MPI_SOURCE, MPI_TAG;
} MPI_Status;

#define MPI_COMM_WORLD 77L
#define MPI_COMM_SELF 78L
#define MPI_COMM_NULL 0L
#define MPI_BYTE 1L
#define MPI_DOUBLE 8L /* a datatype is its size */
#define MPI_IN_PLACE ((void *)5)
#define MPI_PROC_NULL (-9)
#define MPI_ROOT (-8)
#define MPI_LOCK_EXCLUSIVE 1
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)

int MPI_Init(int *argc, char ***argv);
int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Comm_rank(MPI_Comm comm, int *rank);
int PMPI_Initialized(int *flag);
