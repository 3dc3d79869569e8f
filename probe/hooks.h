/* What the probe's library offers to the wrappers for MPI. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PROBE_API __attribute__((visibility("default")))

PROBE_API bool treering_probe_enter(const char *name);
PROBE_API void treering_probe_leave(bool has_entered, uint64_t bytes);
PROBE_API void treering_probe_set_rank(int rank, int size);
