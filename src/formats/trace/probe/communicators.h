/* A process's MPI communicators and windows, from its handles to the archive's definitions.
 *
 * The processes never agreed on ids. But the members of a communicator all know its parent and its
 * ranks, and they make those that are alike in the same order. */
#pragma once

#include "formats/trace/probe/archive.h"
#include "formats/trace/probe/processes.h"

/** The time for a record that belongs to the start of its call, which is the last that was written.
 */
enum { TR_AT_ENTER = 0 };

typedef struct {
    OTF2_CommRef id;
    OTF2_GroupRef groups[2];
    uint32_t peers; /* the ranks that a message may name */
} tr_communicator;

typedef struct tr_communicators tr_communicators;

tr_communicators *tr_communicators_new(tr_archive *archive, const tr_traced_process *process);
void tr_communicators_free(tr_communicators *all);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_communicators, tr_communicators_free)

/** NULL for one that reaches into another job, or whose making was not recorded. It lasts until the
 *  next detail is played. */
const tr_communicator *tr_communicators_find(const tr_communicators *all, uint64_t handle);

/** Plays a detail, from TR_RECORD_RANKS on, of a call that ends at `end_ns`. False if it is about
 *  a window that is not known. */
bool tr_communicators_play(tr_communicators *all, tr_location_writer *out,
                           const tr_raw_record *detail, uint64_t end_ns);
