#include "modules/sample/memory.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

sample_arena sample_code_arena, sample_node_arena, sample_thread_arena;

bool sample_memory_start(void)
{
    size_t size = 0;
    char *memory = probe_map_memory(&size);
    if (!memory)
        return false;
    sample_code_arena = (sample_arena){memory, size / 4};
    sample_thread_arena = (sample_arena){memory + size / 4, size / 4};
    sample_node_arena = (sample_arena){memory + size / 2, size / 2};
    return true;
}

void *sample_allocate(sample_arena *arena, size_t size_bytes)
{
    size_t size = (size_bytes + 7) / 8 * 8;
    if (arena->used + size > arena->capacity)
        return NULL;
    size_t at = atomic_fetch_add(&arena->used, size);
    return at + size <= arena->capacity ? arena->start + at : NULL;
}

void sample_arena_clear(sample_arena *arena)
{
    madvise(arena->start, arena->capacity, MADV_DONTNEED);
    arena->used = 0;
}

/* The kernel copies a signal mask in before it looks at what to do with it. So a request that is
 * invalid changes nothing, and its error tells whether the copy worked. Unlike the other ways to
 * ask, this needs no file descriptor, and no sandbox forbids it. */
bool sample_is_readable(uintptr_t address)
{
    enum { INVALID_REQUEST = -1, KERNEL_MASK_BYTES = 8 };
    uintptr_t page = address & -(uintptr_t)SAMPLE_PAGE_BYTES;
    return page != 0 &&
           syscall(SYS_rt_sigprocmask, INVALID_REQUEST, page, NULL, KERNEL_MASK_BYTES) != 0 &&
           errno == EINVAL;
}

bool sample_are_readable(uintptr_t address, size_t size_bytes)
{
    uintptr_t page = address & -(uintptr_t)SAMPLE_PAGE_BYTES;
    for (; page < address + size_bytes; page += SAMPLE_PAGE_BYTES)
        if (!sample_is_readable(page))
            return false;
    return address + size_bytes >= address;
}
