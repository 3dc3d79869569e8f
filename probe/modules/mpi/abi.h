/* The few facts of an MPI's binary interface that the wrappers need, to count bytes and to ask for
 * the rank. The probe knows those of Open MPI, MPICH and MPI 5; ../../mpi.c gives another's. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t handle_bytes; /* of an MPI_Datatype */
    uintptr_t comm_world, in_place;
    int proc_null;
} probe_mpi_abi;
