/* The details of a process's MPI calls, as the records that Score-P would write. The calls of all
 * threads have to come in the order of their ends. */
#pragma once

#include "formats/trace/probe/communicators.h"

typedef struct tr_messages tr_messages;

tr_messages *tr_messages_new(tr_archive *archive, const tr_traced_process *process);
void tr_messages_free(tr_messages *messages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_messages, tr_messages_free)

/** Plays any detail of a call that is open in `out`, and ends at `end_ns`. False if it has to be
 *  left out, because its partner is not known. */
bool tr_messages_play(tr_messages *messages, tr_location_writer *out, const tr_raw_record *detail,
                      uint64_t end_ns);
