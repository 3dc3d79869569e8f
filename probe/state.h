/* All that the probe keeps, which regions.c fills and report.c writes out when the process ends. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

#include "hooks.h"

typedef enum { PROBE_REGION, PROBE_CALL } probe_kind;

/* One call path of one thread, which alone changes it. It fills a cache line. A path is open at
 * most once at a time, so there is no stack beside the tree. */
struct probe_region {
    _Alignas(64) probe_region *parent; /* may be the first thread's */
    probe_region *next;                /* in its bucket of the hash table */
    const char *_Atomic name;          /* NULL while it is being made */
    uint64_t start_ns;                 /* 0 unless it is open */
    uint64_t total_ns, calls, bytes;
    uint16_t thread, depth;
    uint8_t kind;
};

/* What the program says that a region did. Threads without a region of their own add to the first
 * thread's. */
typedef struct {
    _Atomic double flops, bytes;
} probe_work;

enum { PROBE_MAX_SPACES = 16, PROBE_SPACE_NAME = 64 };

typedef struct {
    char name[PROBE_SPACE_NAME + 1];
    int64_t bytes, most_bytes;
} probe_space;

typedef struct {
    atomic_bool active;
    int rank; /* -1 unless MPI has told */
    probe_region *regions;
    probe_work *work; /* beside each region */
    size_t capacity;
    atomic_size_t count;           /* may pass the capacity */
    atomic_uint_least64_t dropped; /* regions that found no room */
    atomic_uint_least64_t mismatched;
    atomic_uint_least64_t strays;         /* counts of work outside all regions */
    probe_space spaces[PROBE_MAX_SPACES]; /* of Kokkos's memory */
} probe_state;

extern probe_state probe;

/** Takes the probe's memory. False if there is none. */
bool probe_start(size_t bytes);

static inline uint64_t probe_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
