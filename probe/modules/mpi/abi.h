/* The few facts of an MPI's binary interface that the wrappers need, to count bytes, to ask for
 * the rank and to trace. The probe knows those of Open MPI, MPICH and MPI 5; ../../mpi.c gives
 * another's. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t handle_bytes; /* of an MPI_Datatype, an MPI_Request, and so on */
    uintptr_t comm_world, in_place;
    int proc_null;

    /* For tracing, which records no messages if the first is 0. */
    size_t status_bytes, source_offset, tag_offset;
    uintptr_t status_ignore, statuses_ignore, comm_self, comm_null, byte;
    int root, lock_exclusive;
} probe_mpi_abi;
