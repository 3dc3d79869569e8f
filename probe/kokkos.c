/* The callbacks that Kokkos looks for in a tool library. Kokkos fences around each kernel. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "state.h"

typedef struct {
    char name[PROBE_SPACE_NAME];
} space_handle;

#define HOOK(name, ...)                                                                            \
    PROBE_API void kokkosp_##name(__VA_ARGS__);                                                    \
    void kokkosp_##name(__VA_ARGS__)

#define KERNEL_HOOKS(kind)                                                                         \
    HOOK(begin_##kind, const char *name, uint32_t device, uint64_t *id)                            \
    {                                                                                              \
        *id = device;                                                                              \
        treering_probe_begin(name);                                                                \
    }                                                                                              \
    HOOK(end_##kind, uint64_t id)                                                                  \
    {                                                                                              \
        (void)id;                                                                                  \
        treering_probe_end(NULL);                                                                  \
    }

KERNEL_HOOKS(parallel_for)
KERNEL_HOOKS(parallel_reduce)
KERNEL_HOOKS(parallel_scan)
KERNEL_HOOKS(fence)

HOOK(push_profile_region, const char *name)
{
    treering_probe_begin(name);
}

HOOK(pop_profile_region, void)
{
    treering_probe_end(NULL);
}

HOOK(begin_deep_copy, space_handle to, const char *to_label, const void *to_address,
     space_handle from, const char *from_label, const void *from_address, uint64_t bytes)
{
    char name[3 * PROBE_SPACE_NAME];
    (void)to_label, (void)to_address, (void)from_label, (void)from_address;
    snprintf(name, sizeof name, "Kokkos::deep_copy [%.64s to %.64s]", from.name, to.name);
    treering_probe_begin(name);
    treering_probe_count(bytes);
}

HOOK(end_deep_copy, void)
{
    treering_probe_end(NULL);
}

static void count_memory(const space_handle *handle, int64_t bytes)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!probe.active)
        return;
    pthread_mutex_lock(&lock);
    probe_space *space = probe.spaces;
    while (space < probe.spaces + PROBE_MAX_SPACES && *space->name &&
           strncmp(space->name, handle->name, PROBE_SPACE_NAME) != 0)
        space++;
    if (space < probe.spaces + PROBE_MAX_SPACES) {
        memcpy(space->name, handle->name, PROBE_SPACE_NAME);
        space->bytes += bytes;
        space->most_bytes = space->bytes > space->most_bytes ? space->bytes : space->most_bytes;
    }
    pthread_mutex_unlock(&lock);
}

HOOK(allocate_data, space_handle space, const char *label, const void *address, uint64_t bytes)
{
    (void)label, (void)address;
    count_memory(&space, (int64_t)bytes);
}

HOOK(deallocate_data, space_handle space, const char *label, const void *address, uint64_t bytes)
{
    (void)label, (void)address;
    count_memory(&space, -(int64_t)bytes);
}
