/* The callbacks that Kokkos looks for in a tool library. Kokkos fences around each kernel. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "core/module.h"

enum { MAX_SPACES = 16, SPACE_NAME_BYTES = 64 };

typedef struct {
    char name[SPACE_NAME_BYTES + 1];
    int64_t bytes, peak_bytes;
} memory_space;

static memory_space spaces[MAX_SPACES];
static pthread_mutex_t spaces_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct {
    char name[SPACE_NAME_BYTES];
} space_handle;

static void begin(const char *name)
{
    probe_begin_region(name ? name : "(null)");
}

#define HOOK(name, ...)                                                                            \
    PROBE_API void kokkosp_##name(__VA_ARGS__);                                                    \
    void kokkosp_##name(__VA_ARGS__)

#define KERNEL_HOOKS(kind)                                                                         \
    HOOK(begin_##kind, const char *name, uint32_t device, uint64_t *id)                            \
    {                                                                                              \
        *id = device;                                                                              \
        begin(name);                                                                               \
    }                                                                                              \
    HOOK(end_##kind, uint64_t id)                                                                  \
    {                                                                                              \
        (void)id;                                                                                  \
        probe_end_region(NULL);                                                                    \
    }

KERNEL_HOOKS(parallel_for)
KERNEL_HOOKS(parallel_reduce)
KERNEL_HOOKS(parallel_scan)

/* Kokkos fences for the tool's sake before it reports a kernel's end. On a GPU that fence takes all
 * of the kernel's time, so it is no region, and its time stays with the kernel. */
enum { PROGRAMS_FENCE, TOOLS_FENCE };

HOOK(begin_fence, const char *name, uint32_t device, uint64_t *id)
{
    (void)device;
    *id = name && strstr(name, "Kokkos Profile Tool Fence") ? TOOLS_FENCE : PROGRAMS_FENCE;
    if (*id == PROGRAMS_FENCE)
        begin(name);
}

HOOK(end_fence, uint64_t id)
{
    if (id == PROGRAMS_FENCE)
        probe_end_region(NULL);
}

HOOK(push_profile_region, const char *name)
{
    begin(name);
}

HOOK(pop_profile_region, void)
{
    probe_end_region(NULL);
}

HOOK(begin_deep_copy, space_handle to, const char *to_label, const void *to_address,
     space_handle from, const char *from_label, const void *from_address, uint64_t bytes)
{
    char name[3 * SPACE_NAME_BYTES];
    (void)to_label, (void)to_address, (void)from_label, (void)from_address;
    snprintf(name, sizeof name, "Kokkos::deep_copy [%.64s to %.64s]", from.name, to.name);
    begin(name);
    probe_add_bytes(bytes);
}

HOOK(end_deep_copy, void)
{
    probe_end_region(NULL);
}

static void count_memory(const space_handle *handle, int64_t bytes)
{
    if (!probe_is_active())
        return;
    pthread_mutex_lock(&spaces_lock);
    memory_space *space = spaces;
    while (space < spaces + MAX_SPACES && *space->name &&
           strncmp(space->name, handle->name, SPACE_NAME_BYTES) != 0)
        space++;
    if (space < spaces + MAX_SPACES) {
        memcpy(space->name, handle->name, SPACE_NAME_BYTES);
        space->bytes += bytes;
        space->peak_bytes = space->bytes > space->peak_bytes ? space->bytes : space->peak_bytes;
    }
    pthread_mutex_unlock(&spaces_lock);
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

/* Another thread may have held the lock at the fork. */
static void renew_lock(void)
{
    pthread_mutex_init(&spaces_lock, NULL);
}

static void write_spaces(void)
{
    for (const memory_space *space = spaces; space < spaces + MAX_SPACES && *space->name; space++) {
        probe_print("memory %" PRId64 " ", space->peak_bytes);
        probe_print_last(space->name);
    }
}

const probe_module probe_kokkos = {.name = "kokkos", .forked = renew_lock, .write = write_spaces};
