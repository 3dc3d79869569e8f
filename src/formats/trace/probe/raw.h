/* The file of events that the probe writes for one process. docs/tracing.md has the format, and
 * probe/modules/trace/trace.h the fields of each kind of record. */
#pragma once

#include <stdint.h>

#include "base/error.h"

#define TR_RAW_MAGIC "treering-events1"

typedef enum { TR_RAW_RUNNING, TR_RAW_ENDED, TR_RAW_AT_LIMIT, TR_RAW_WRITE_FAILED } tr_raw_state;

typedef struct {
    uint64_t monotonic_ns, real_ns;
} tr_raw_reading;

/** At `local_ns`, another clock was `ahead_ns` ahead of the process's, give or take `error_ns`. */
typedef struct {
    uint64_t local_ns;
    int64_t ahead_ns;
    uint64_t error_ns;
} tr_raw_offset;

typedef struct {
    char magic[16];
    uint64_t state, clock_id, job_id;
    tr_raw_reading first, last;
    uint64_t other_clock_id; /* 0 if no offset was measured */
    tr_raw_offset offsets[2];
} tr_raw_header;

typedef enum {
    TR_RECORD_THREAD,
    TR_RECORD_THREAD_END,
    TR_RECORD_ENTER,
    TR_RECORD_LEAVE,
    TR_RECORD_SAMPLE,
    TR_RECORD_FLUSH,
    TR_RECORD_FORK,
    TR_RECORD_MEMBER,
    TR_RECORD_JOIN,
    TR_RECORD_WAIT,
    TR_RECORD_WAIT_END,
    TR_RECORD_RELEASE,
    TR_RECORD_TASK,
    TR_RECORD_TASK_END,

    /* The details of a call, which have no time, and come before its end. */
    TR_RECORD_BYTES = 16,
    TR_RECORD_SEND,
    TR_RECORD_RECEIVE,
    TR_RECORD_COLLECTIVE,
    TR_RECORD_FOUND,
    TR_RECORD_START,
    TR_RECORD_DONE,
    TR_RECORD_FREE,
    TR_RECORD_RENAME,
    TR_RECORD_RANKS,
    TR_RECORD_COMM,
    TR_RECORD_WINDOW,
    TR_RECORD_EPOCH,
    TR_RECORD_TRANSFER,
} tr_record_kind;

typedef struct {
    tr_record_kind kind;
    uint64_t time_ns;   /* by the process's clock; of a detail, that of the event before */
    uint64_t fields[7]; /* 0 for those that it lacks */
} tr_raw_record;

typedef struct {
    tr_raw_header header;
    GMappedFile *file;
    GPtrArray *threads; /* by number: a GArray of its blocks, or NULL */
} tr_raw_events;

/** A block that is cut off is left out, since the process may have been killed while it wrote. */
tr_raw_events *tr_raw_events_open(const char *path, GError **error);
void tr_raw_events_free(tr_raw_events *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_raw_events, tr_raw_events_free)

/** Start from all zeros but for `blocks`, which is an entry of `threads`. */
typedef struct {
    const GArray *blocks;
    guint next_block;
    const uint8_t *at, *end;
    uint64_t time_ns;
} tr_raw_cursor;

/** False at the thread's end, and at a record that is not whole. */
bool tr_raw_next(tr_raw_cursor *cursor, tr_raw_record *record);
