/* The ends of messages, and the calls of collective operations, as an index keeps them.
 *
 * An end lasts from the call that starts it to the one that completes it, so MPI_Irecv knows the
 * message that only MPI_Wait has recorded. Both ends of a message have the same id, which comes
 * from its channel and the number of messages before it there, in the order of posting. */
#pragma once

#include "report/trace/index/spans.h"

/** What tells a call from the others of its track. */
typedef struct {
    tr_ticks enter;
    uint32_t region; /* TR_NO_REGION outside of all calls */
} tr_call_key;

typedef struct {
    tr_comm_kind kind; /* a send, a receive or a collective */
    tr_window when;
    tr_call_key first, last; /* the same call, if it blocks */
    uint32_t peer, communicator, tag;
    uint32_t number; /* on its channel; of a collective or a broadcast, the number of its ranks */
    uint64_t bytes;
} tr_end;

/** `numbers` is what tr_spans_visit gives. */
tr_end tr_unpack_end(tr_window when, const uint8_t *numbers);

typedef struct tr_end_writer tr_end_writer;

tr_end_writer *tr_end_writer_new(const tr_trace *trace, tr_spool *spool, tr_window window);
void tr_end_writer_free(tr_end_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_end_writer, tr_end_writer_free)

void tr_end_writer_begin(tr_end_writer *writer, size_t track);
void tr_end_writer_add(tr_end_writer *writer, const tr_visit *call, const tr_comm_event *event);
tr_spans tr_end_writer_finish(tr_end_writer *writer);

/** Counts of sends less receives, in a table of a fixed size that the channels share. */
typedef struct tr_balances tr_balances;

/** The caller frees them, once all tracks are finished. */
tr_balances *tr_end_writer_balances(tr_end_writer *writer);

/** False if counting may pair this end wrongly: its channel lacks records, or threads share it. */
bool tr_end_id(const tr_trace *trace, const tr_balances *balances, const tr_end *end, uint32_t rank,
               uint64_t *id);
