/* The sampler's share of the probe's memory, and safe reading of the program's. */
#pragma once

#include "core/module.h"

enum { SAMPLE_PAGE_BYTES = 4096 };

/** Hands out zeroed memory until it is used up, and takes none back. */
typedef struct {
    char *start;
    size_t capacity;
    atomic_size_t used; /* may pass the capacity */
} sample_arena;

/** What is known of the code, which a forked child keeps; and what was measured, which it drops. */
extern sample_arena sample_code_arena, sample_node_arena, sample_thread_arena;

bool sample_memory_start(void);

/** NULL if there is no room. Sizes that are multiples of 8 come without gaps. */
void *sample_allocate(sample_arena *arena, size_t size_bytes);

void sample_arena_clear(sample_arena *arena);

/** Asks the kernel whether the page at `address` can be read. Changes errno. */
bool sample_is_readable(uintptr_t address);

/** The same for a range. */
bool sample_are_readable(uintptr_t address, size_t size_bytes);

/** The leading `bits` of a hash of `key`. */
static inline size_t sample_hash(uint64_t key, int bits)
{
    return (size_t)((key ^ key >> 29) * 0x9E3779B97F4A7C15U >> (64 - bits));
}
