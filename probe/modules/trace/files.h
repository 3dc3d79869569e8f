/* The two files of a process's trace, and its share of the run's limit. Except for the first three,
 * these functions need probe_lock_files. */
#pragma once

#include "core/module.h"

/** False unless TREERING_PROBE_TRACE asks for a trace. */
bool trace_files_start(void);

/** For a forked child, which gets files of its own. */
void trace_files_restart(void);

/** The same number in all processes that read the same monotonic clock; 0 without a trace. */
uint64_t trace_clock_id(void);

/** Appends records of one thread. False if they could not be written. */
bool trace_files_append(int thread, const uint8_t *records, size_t size_bytes);

/** Makes sure that the run's limit has room for this much beyond what has been written. */
bool trace_files_reserve(size_t size_bytes);

typedef enum { TRACE_RUNNING, TRACE_ENDED, TRACE_AT_LIMIT, TRACE_WRITE_FAILED } trace_state;

/** Brings the header and the names up to date, if any records have been written. */
void trace_files_update(trace_state state);

/** At `local_ns`, another clock was `ahead_ns` ahead of ours, give or take `error_ns`. */
typedef struct {
    uint64_t local_ns;
    int64_t ahead_ns;
    uint64_t error_ns;
} trace_offset;

/** Keeps the first measurement and the latest. It needs no lock. */
void trace_note_offset(uint64_t other_clock_id, trace_offset offset);
