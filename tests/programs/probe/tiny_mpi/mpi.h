/* A small MPI of one rank, with a binary interface of its own. */
#pragma once

typedef long MPI_Comm, MPI_Datatype;

#define MPI_COMM_WORLD 77L
#define MPI_DOUBLE 8L /* a datatype is its size */
#define MPI_IN_PLACE ((void *)5)
#define MPI_PROC_NULL (-9)

int MPI_Init(int *argc, char ***argv);
int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm);
int MPI_Comm_rank(MPI_Comm comm, int *rank);
int PMPI_Initialized(int *flag);
