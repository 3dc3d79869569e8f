/* An event of perf_event_open, counted in the user space of a process and of all that it starts. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

typedef struct {
    const char *counter; /* its name in TR_COUNTER_VARIABLE and in records */
    const char *unit;    /* which keeps its counts apart from those of any other counter */
    uint32_t type;
    uint64_t config;
    int least_period; /* between two samples */
    /** Causes exactly `count` events, an even number, and a few more that do not depend on it. */
    void (*cause)(uint64_t count);
    uint64_t checked_count;
} tr_event;

/** NULL if there is none of that name, or none for this kind of processor. */
const tr_event *tr_find_event(const char *counter);

/** A new array of uint64_t: the event's `config` for each kind of core that this machine has. */
GArray *tr_event_configs(const tr_event *event);

typedef struct tr_watch tr_watch;

/** Starts to watch a child that is waiting: at once, or from its exec on. */
tr_watch *tr_watch_new(const tr_event *event, pid_t child, bool from_exec, GError **error);
void tr_watch_free(tr_watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_watch, tr_watch_free)

/** Takes in the samples that have come. To be called every few milliseconds. */
void tr_watch_drain(tr_watch *watch);

/** The exact count so far. Fails if the counter was not running all the time. */
bool tr_watch_read(const tr_watch *watch, double *count, GError **error);

typedef struct tr_count_samples tr_count_samples;

/** Borrowed. Each stands for `*period` events. */
const tr_count_samples *tr_watch_samples(const tr_watch *watch, double *period);
