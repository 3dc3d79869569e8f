/* What a thread is doing while it is in a region of a sampled run, told by the region's name. */
#pragma once

#include <stdbool.h>

/* The regions of a sampled run that are no functions. */
#define TR_WAITING_FOR_THREADS "(waiting for threads)"
#define TR_SPINNING "(spinning)"
#define TR_NOT_RUNNING "(not running)"
#define TR_MINOR_FUNCTIONS "(minor functions)"
#define TR_UNKNOWN_CALLERS "(unknown callers)"
#define TR_START_AND_EXIT "(start and exit)"
#define TR_INSIDE_MPI "MPI_(other)"

typedef enum {
    TR_COMPUTING,
    TR_IN_MPI,
    TR_IN_THREAD_WAIT,
    TR_IN_IO,
    TR_SLEEPING, /* or waiting for input, or for another process */
    TR_OFF_CORE, /* preempted, or blocked in a call that is not wrapped */
    TR_ACTIVITIES
} tr_activity;

tr_activity tr_activity_of(const char *region);

/** True if samples give the region's own time. Calls are timed exactly. */
bool tr_is_estimated(const char *region);

/** "computing", "MPI", and so on. */
const char *tr_activity_name(tr_activity activity);
