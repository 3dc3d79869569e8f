/* Describes an MPI whose binary interface is none of Open MPI's, MPICH's and MPI 5's. The probe
 * times such an MPI's calls anyway; with this it also counts their bytes and traces their messages.
 *
 *     mpicc -shared -fPIC mpi.c -o my-mpi.so
 *     treering run --probe --env TREERING_PROBE_MPI=$PWD/my-mpi.so ...
 */
#include <mpi.h>

#include "modules/mpi/abi.h"

__attribute__((visibility("default"))) void treering_probe_describe_mpi(probe_mpi_abi *abi);

void treering_probe_describe_mpi(probe_mpi_abi *abi)
{
    int is_initialized = 0;
    PMPI_Initialized(&is_initialized); /* keeps the link to its MPI, by which the probe knows it */
    abi->handle_bytes = sizeof(MPI_Datatype);
    abi->comm_world = (uintptr_t)MPI_COMM_WORLD;
    abi->in_place = (uintptr_t)MPI_IN_PLACE;
    abi->proc_null = MPI_PROC_NULL;
    abi->status_bytes = sizeof(MPI_Status);
    abi->source_offset = offsetof(MPI_Status, MPI_SOURCE);
    abi->tag_offset = offsetof(MPI_Status, MPI_TAG);
    abi->status_ignore = (uintptr_t)MPI_STATUS_IGNORE;
    abi->statuses_ignore = (uintptr_t)MPI_STATUSES_IGNORE;
    abi->comm_self = (uintptr_t)MPI_COMM_SELF;
    abi->comm_null = (uintptr_t)MPI_COMM_NULL;
    abi->byte = (uintptr_t)MPI_BYTE;
    abi->root = MPI_ROOT;
    abi->lock_exclusive = MPI_LOCK_EXCLUSIVE;
}
