/* The monotonic clock for regions and calls, at a third of the cost where they come thick and fast.
 *
 * Where the kernel itself keeps time by the processor's counter, a thread reads that counter, and
 * counts on from its last true reading for some microseconds. So the result stays within a few
 * dozen nanoseconds of probe_now_ns. In one thread it never goes back. */
#pragma once

#include "core/module.h"

typedef struct {
    uint64_t ticks, ns;    /* of a true reading */
    uint64_t window_ticks; /* for which it is counted on; 0 if it is not */
    uint64_t scale;        /* nanoseconds for 2^32 ticks */
    uint64_t latest_ns;
} probe_clock;

extern PROBE_THREAD_LOCAL probe_clock probe_own_clock;

void probe_clock_start(void);
uint64_t probe_clock_read(void);

static inline uint64_t probe_ticks(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

static inline uint64_t probe_quick_ns(void)
{
    probe_clock *c = &probe_own_clock;
    uint64_t passed = c->window_ticks > 0 ? probe_ticks() - c->ticks : 0;
    uint64_t now_ns =
        passed < c->window_ticks ? c->ns + (passed * c->scale >> 32) : probe_clock_read();
    return c->latest_ns = now_ns > c->latest_ns ? now_ns : c->latest_ns;
}
