#include "modules/mpi/events.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "modules/trace/trace.h"

static size_t words_for(size_t size_bytes)
{
    return (size_bytes + sizeof(mpi_word) - 1) / sizeof(mpi_word);
}

/* Arguments that MPI will refuse are left for it to refuse. */
mpi_word keep(mpi_call call, mpi_kept *kept, mpi_word count, mpi_word handles, mpi_word statuses,
              mpi_word status_count)
{
    const probe_mpi_abi *abi = &call.library->abi;
    if ((int)count < 0 || ((int)count > 0 && handles == 0))
        return statuses;
    bool is_ignored = statuses == abi->status_ignore || statuses == abi->statuses_ignore;
    size_t handle_bytes = (uint32_t)count * abi->handle_bytes;
    size_t status_bytes = is_ignored ? (uint32_t)status_count * abi->status_bytes : 0;
    size_t words = words_for(handle_bytes) + words_for(status_bytes);
    mpi_word *room = kept->room;
    if (words > MPI_KEPT_WORDS) {
        int saved = errno;
        room = kept->allocated = malloc(words * sizeof *room);
        errno = saved;
    }
    if (!room)
        return statuses;
    kept->count = (int)count;
    kept->handles = handles;
    kept->before = handle_bytes > 0 ? memcpy(room, (const void *)handles, handle_bytes) : NULL;
    if (status_bytes > 0)
        statuses = (mpi_word)memset(room + words_for(handle_bytes), 0, status_bytes);
    return kept->statuses = statuses;
}

/* The number for a request or a message in the file. They lie near the first, so it is short. */
static inline uint64_t request_at(mpi_call call, mpi_word handles, int i)
{
    static _Atomic mpi_word first;
    mpi_word handle = handle_at(call, handles, i), none = 0;
    if (atomic_load_explicit(&first, memory_order_relaxed) == 0)
        atomic_compare_exchange_strong(&first, &none, handle | 1);
    return handle ^ atomic_load_explicit(&first, memory_order_relaxed);
}

static mpi_word kept_handle(mpi_call call, const mpi_kept *kept, int i)
{
    return request_at(call, (mpi_word)kept->before, i);
}

/* A call that has failed may still have finished requests, whose handles MPI will use again. */
void mpi_release_kept(mpi_call call, mpi_kept *kept, bool has_failed)
{
    for (int i = 0; has_failed && i < kept->count; i++)
        if (kept_handle(call, kept, i) != request_at(call, kept->handles, i))
            TRACE_DETAIL(TRACE_FREE, kept_handle(call, kept, i));
    if (kept->allocated)
        free(kept->allocated);
}

typedef struct {
    int source, tag;
    int64_t bytes;
} envelope;

static envelope read_status(mpi_call call, mpi_word status)
{
    const probe_mpi_abi *abi = &call.library->abi;
    envelope e = {*(const int *)(status + abi->source_offset),
                  *(const int *)(status + abi->tag_offset)};
    if (e.source >= 0)
        call.library->get_elements(status, abi->byte, &e.bytes);
    return e;
}

static mpi_word request_of(mpi_call call, mpi_ending ending)
{
    return ending.request ? request_at(call, ending.request, 0) : 0;
}

void note_send(mpi_call call, mpi_word comm, mpi_word dest, mpi_word tag, mpi_word count,
               mpi_word type, mpi_ending ending)
{
    if ((int)dest >= 0)
        TRACE_DETAIL(TRACE_SEND, id_of(call, comm), (uint32_t)dest, (uint32_t)tag,
                     items(call, count, type), ending.form, request_of(call, ending));
}

void note_receive(mpi_call call, mpi_word comm, mpi_word status)
{
    envelope e = read_status(call, status);
    if (e.source >= 0)
        TRACE_DETAIL(TRACE_RECEIVE, id_of(call, comm), (uint32_t)e.source, (uint32_t)e.tag,
                     (uint64_t)e.bytes);
}

void note_post(mpi_call call, mpi_word comm, mpi_word source, mpi_ending ending)
{
    if ((int)source != call.library->abi.proc_null)
        TRACE_DETAIL(TRACE_RECEIVE, id_of(call, comm), 0, 0, 0, ending.form,
                     request_of(call, ending));
}

/* MPICH 4.0 leaves the status of this request undefined, so a wildcard stays unknown. */
void note_post_with_send(mpi_call call, mpi_word comm, mpi_word source, mpi_word tag,
                         uint64_t bytes, mpi_word request)
{
    uint32_t rank = (int)source >= 0 && (int)tag >= 0 ? (uint32_t)source : NO_RANK;
    if ((int)source != call.library->abi.proc_null)
        TRACE_DETAIL(TRACE_RECEIVE, id_of(call, comm), rank, (uint32_t)tag, bytes, FORM_WITH_SEND,
                     request_at(call, request, 0));
}

static bool has_succeeded(mpi_word flag)
{
    return !flag || *(const int *)flag;
}

void note_poll(mpi_word flag)
{
    if (!has_succeeded(flag))
        trace_poll_failed();
}

/* A matched probe takes the message, so it is what posts the receive. */
void note_probe(mpi_call call, mpi_word comm, mpi_word flag, mpi_word message, mpi_word status)
{
    note_poll(flag);
    envelope e = has_succeeded(flag) ? read_status(call, status) : (envelope){-1};
    if (e.source < 0)
        return;
    if (message)
        note_post(call, comm, (mpi_word)e.source, (mpi_ending){FORM_IMMEDIATE, message});
    TRACE_DETAIL(TRACE_FOUND, id_of(call, comm), (uint32_t)e.source, (uint32_t)e.tag);
}

void note_renaming(mpi_call call, const mpi_kept *kept, mpi_word request)
{
    if (kept->count > 0)
        TRACE_DETAIL(TRACE_RENAME, kept_handle(call, kept, 0), request_at(call, request, 0));
}

void note_starts(mpi_call call, mpi_word count, mpi_word requests)
{
    for (int i = 0; i < (int)count; i++)
        TRACE_DETAIL(TRACE_START, request_at(call, requests, i));
}

/* Only a receive's status means anything, and treering knows which requests those are. */
static void note_done(mpi_call call, const mpi_kept *kept, int request, int place)
{
    if (request < 0 || request >= kept->count)
        return;
    mpi_word status = kept->statuses + (size_t)place * call.library->abi.status_bytes;
    envelope e = read_status(call, status);
    int is_cancelled = 0;
    call.library->test_cancelled(status, &is_cancelled);
    TRACE_DETAIL(TRACE_DONE, kept_handle(call, kept, request), (uint32_t)e.source, (uint32_t)e.tag,
                 (uint64_t)e.bytes, is_cancelled != 0);
}

void note_all_done(mpi_call call, const mpi_kept *kept, mpi_word flag)
{
    note_poll(flag);
    for (int i = 0; has_succeeded(flag) && i < kept->count; i++)
        note_done(call, kept, i, i);
}

void note_one_done(mpi_call call, const mpi_kept *kept, mpi_word which)
{
    if (*(const int *)which < 0)
        trace_poll_failed();
    note_done(call, kept, *(const int *)which, 0);
}

void note_some_done(mpi_call call, const mpi_kept *kept, mpi_word count, mpi_word which)
{
    if (*(const int *)count <= 0)
        trace_poll_failed();
    for (int i = 0; i < *(const int *)count; i++)
        note_done(call, kept, ((const int *)which)[i], i);
}

void note_freed(mpi_call call, const mpi_kept *kept)
{
    if (kept->count > 0)
        TRACE_DETAIL(TRACE_FREE, kept_handle(call, kept, 0));
}

bool is_root(mpi_call call, mpi_word root, mpi_word comm)
{
    int is_inter = 0, rank = 0;
    call.library->comm_test_inter(comm, &is_inter);
    call.library->comm_rank(comm, &rank);
    return (int)root == (is_inter ? call.library->abi.root : rank);
}

uint32_t root_of(mpi_call call, mpi_word root)
{
    return (int)root >= 0                        ? (uint32_t)root
           : (int)root == call.library->abi.root ? ROOT_IS_SELF
                                                 : ROOT_IN_GROUP;
}

void note_collective(mpi_call call, mpi_word comm, mpi_operation operation, uint32_t root,
                     uint64_t sent, uint64_t received, mpi_ending ending)
{
    TRACE_DETAIL(TRACE_COLLECTIVE, id_of(call, comm), operation, root, sent, ending.form,
                 request_of(call, ending), received);
}
