/* What the other modules record a trace with. docs/tracing.md has the format of its files.
 *
 * The probe only writes down what it sees. Requests, communicators, teams and locks stay the
 * handles and addresses that they are, and treering works out what they mean after the run.
 * All of this keeps errno, and may be used in a signal handler. */
#pragma once

#include "core/module.h"

/** The numbers are those of the file, and the comments give the fields. */
typedef enum {
    /* Events, which have a time. An id is that of a path or, with sampling, of a node. */
    TRACE_THREAD,     /* id */
    TRACE_THREAD_END, /* */
    TRACE_ENTER,      /* id */
    TRACE_LEAVE,      /* id */
    TRACE_SAMPLE,     /* id */
    TRACE_FLUSH,      /* nanoseconds */
    TRACE_FORK,       /* team, id */
    TRACE_MEMBER,     /* team */
    TRACE_JOIN,       /* team */
    TRACE_WAIT,       /* trace_wait, id */
    TRACE_WAIT_END,   /* the lock that was acquired, or 0 */
    TRACE_RELEASE,    /* lock */
    TRACE_TASK,       /* */
    TRACE_TASK_END,   /* */

    /* Details of the call that is open. */
    TRACE_BYTES = 16, /* bytes */
    TRACE_SEND,       /* comm, rank, tag, bytes, mpi_form, request */
    TRACE_RECEIVE,    /* comm, rank, tag, bytes, mpi_form, request */
    TRACE_COLLECTIVE, /* comm, operation, root, sent, mpi_form, request, received */
    TRACE_FOUND,      /* comm, rank, tag */
    TRACE_START,      /* request */
    TRACE_DONE,       /* request, rank, tag, bytes, is cancelled */
    TRACE_FREE,       /* request */
    TRACE_RENAME,     /* message, request */
    TRACE_RANKS,      /* first, step, count: members of the group of the next detail */
    TRACE_COMM,       /* comm, mpi_origin, parent, size of the local group, tag */
    TRACE_WINDOW,     /* window, comm, whether it allocates */
    TRACE_EPOCH,      /* window, mpi_epoch, rank */
    TRACE_TRANSFER,   /* window, mpi_transfer, rank, sent, received */
} trace_kind;

typedef enum {
    TRACE_BARRIER,
    TRACE_IMPLICIT_BARRIER,
    TRACE_TASKWAIT,
    TRACE_CRITICAL,
    TRACE_ORDERED,
    TRACE_LOCK,
    TRACE_NEST_LOCK,
    TRACE_COPYPRIVATE,
} trace_wait;

extern atomic_bool trace_on;

static inline bool trace_is_on(void)
{
    return atomic_load_explicit(&trace_on, memory_order_relaxed);
}

/** At most 6 fields for an event, and 7 for a detail. */
#define TRACE_FIELDS(...)                                                                          \
    (const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)
#define TRACE_EVENT(kind, now_ns, ...)                                                             \
    (trace_is_on() ? trace_event(kind, now_ns, TRACE_FIELDS(__VA_ARGS__)) : (void)0)
#define TRACE_DETAIL(kind, ...) trace_detail(kind, TRACE_FIELDS(__VA_ARGS__))

void trace_event(trace_kind kind, uint64_t now_ns, const uint64_t *fields, size_t count);
void trace_detail(trace_kind kind, const uint64_t *fields, size_t count);

/** The open call has polled in vain. If the thread repeats it at once, the two are one call. */
void trace_poll_failed(void);

/** For the sampler's `start`: it will record the threads, regions and calls, with its own ids. */
void trace_leave_paths_to_sampler(void);
