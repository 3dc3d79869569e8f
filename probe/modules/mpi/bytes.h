/* The terms in which calls.h gives a call's bytes. They are used after the call, and only if that
 * has succeeded, so the probe causes no error of its own. */
#pragma once

#include "modules/mpi/library.h"

typedef struct {
    const mpi_library *library;
    bool is_large; /* its counts are MPI_Count, not int */
} mpi_call;

/** The datatype whose size was last asked for in this thread's call, or 0. A wrapper resets it. */
extern PROBE_THREAD_LOCAL mpi_word mpi_sized_type;

/** `count` items of a datatype: always; unless the rank is MPI_PROC_NULL; unless the buffer is
 *  MPI_IN_PLACE. */
uint64_t items(mpi_call call, mpi_word count, mpi_word type);
uint64_t with_rank(mpi_call call, mpi_word rank, mpi_word count, mpi_word type);
uint64_t in_buffer(mpi_call call, mpi_word buffer, mpi_word count, mpi_word type);

/** Of an array of counts: the first `length`; this rank's; one for each partner, with its type. */
uint64_t sum_of(mpi_call call, mpi_word counts, mpi_word type, uint64_t length);
uint64_t own_part(mpi_call call, mpi_word counts, mpi_word type, mpi_word comm);
uint64_t sum_of_mixed(mpi_call call, mpi_word counts, mpi_word types, mpi_word comm);

/** The ranks of the own group; and those that a collective call sends to. */
uint64_t group_size(mpi_call call, mpi_word comm);
uint64_t partners(mpi_call call, mpi_word comm);

bool is_in_place(mpi_call call, mpi_word buffer);

/** Between two groups, a root below 0 marks a rank whose own buffer means nothing. */
bool takes_part(mpi_word root);

/** For MPI_Init: tells the core the rank, and gives no bytes. */
uint64_t note_rank(mpi_call call);
