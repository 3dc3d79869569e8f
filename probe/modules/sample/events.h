/* A thread's clock, which signals it as it uses the processor, and its hardware counters. */
#pragma once

#include <signal.h>

#include "core/module.h"

enum { SAMPLE_COUNTERS = 3 }; /* cycles, instructions and cache misses */

/** A descriptor of perf_event_open. The program may close it, and reuse its number. */
typedef struct {
    int fd; /* 0 for none */
    uint64_t id;
} sample_event;

typedef struct {
    sample_event clock;
    void *mapping;          /* keeps the clock going if the program closes its descriptor */
    unsigned until_renewal; /* signals */
    int timer;
    bool has_timer;

    sample_event counters[SAMPLE_COUNTERS];
    uint64_t counted[SAMPLE_COUNTERS];
} sample_events;

/** Once. `allows_perf` is false to use the timer even where perf_event_open works. */
void sample_events_prepare(uint64_t period_ns, bool allows_perf);

/** For the calling thread. False if no clock can be had. All of these change errno. */
bool sample_events_start(sample_events *events);
void sample_events_stop(sample_events *events);

/** In a forked child: closes its copies of the descriptors of one of the parent's threads. */
void sample_events_disown(sample_events *events);

/** Whether this signal came from the clock, which is then kept going. `events` may be NULL. */
bool sample_events_accept(sample_events *events, const siginfo_t *info);

/** Adds what was counted since the last call. */
void sample_events_count(sample_events *events, uint64_t sums[SAMPLE_COUNTERS]);

/** Prints which clock was used, and whether all threads had counters. */
void sample_events_write(void);
