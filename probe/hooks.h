/* What the probe's library offers to its wrappers, those for MPI included. */
#pragma once

#include <stdint.h>

#define PROBE_API __attribute__((visibility("default")))

typedef struct probe_region probe_region;

PROBE_API void treering_probe_begin(const char *name);

/** A NULL name ends the innermost region. */
PROBE_API void treering_probe_end(const char *name);

/** Adds to the bytes of the innermost region. */
PROBE_API void treering_probe_count(uint64_t bytes);

/** Adds to the operations and the memory traffic of the innermost region. */
PROBE_API void treering_probe_work(double flops, double bytes);

/** A call that counts as a whole: wrapped calls that it makes itself give NULL, which `leave` takes
 *  too. Neither function changes errno. */
PROBE_API probe_region *treering_probe_enter(const char *name);
PROBE_API void treering_probe_leave(probe_region *call, uint64_t bytes);

PROBE_API void treering_probe_set_rank(int rank);
