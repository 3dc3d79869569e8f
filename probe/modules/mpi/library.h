/* Finds the MPI that a call would have reached without the probe. The probe links none. */
#pragma once

#include "core/module.h"
#include "modules/mpi/abi.h"

/** Each of MPI's parameters is an integer or a pointer, and on 64-bit Linux takes one register or
 *  one slot of the stack. So one wrapper can pass them on for every MPI, whatever its handles are.
 *  The upper half of an `int` is undefined. */
typedef uintptr_t mpi_word;
_Static_assert(sizeof(mpi_word) == 8, "MPI_Offset and MPI_Count have to fit into a word");

/* The place of each function in `mpi_library.functions`. */
enum {
#define FUNCTION(name, ...) AT_MPI_##name, AT_PMPI_##name,
#include "modules/mpi/calls.h"
#undef FUNCTION
    MPI_FUNCTION_COUNT
};

typedef struct {
    void *functions[MPI_FUNCTION_COUNT]; /* NULL for those that this MPI lacks */

    /* Both are false for the stubs that serial builds link in place of an MPI. */
    bool is_mpi, has_abi;
    probe_mpi_abi abi;
    int (*comm_rank)(mpi_word comm, int *rank);
    int (*comm_size)(mpi_word comm, int *size);
    int (*comm_remote_size)(mpi_word comm, int *size);
    int (*comm_test_inter)(mpi_word comm, int *flag);
    int (*type_size)(mpi_word type, int64_t *size_bytes);

    /* For tracing. The last is NULL before MPI 4. */
    bool can_trace;
    int (*get_elements)(mpi_word status, mpi_word type, int64_t *count);
    int (*test_cancelled)(mpi_word status, int *flag);
    int (*comm_group)(mpi_word comm, mpi_word *group);
    int (*comm_remote_group)(mpi_word comm, mpi_word *group);
    int (*group_rank)(mpi_word group, int *rank);
    int (*group_size)(mpi_word group, int *size);
    int (*group_free)(mpi_word *group);
    int (*translate_ranks)(mpi_word group, int count, const int *ranks, mpi_word other, int *found);
    int (*create_keyval)(void *copy, void *delete, int *key, void *state);
    int (*set_attribute)(mpi_word comm, int key, void *value);
    int (*group_from_pset)(mpi_word session, const char *name, mpi_word *group);
} mpi_library;

/** The library for a call from this address. It lasts as long as the process. The first call from
 *  each module allocates, and takes the loader's lock. */
const mpi_library *mpi_library_of(const void *address);

bool mpi_is_in_probe(const void *address);

/** The place of the function of this name, or -1 if it is not wrapped. */
int mpi_function_place(const char *symbol);

/** A program may ask whether its MPI has a function through a weak reference, as mpi4py does for
 *  those of MPI 4. The loader has bound that to our wrapper. This makes it NULL again wherever
 *  `library` lacks the function, in the module at `address`, or with NULL in all of them. */
void mpi_unbind_missing(const mpi_library *library, const void *address);
