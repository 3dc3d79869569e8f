/* The tree of regions. It lives in one mapping of a fixed size, takes no lock and never calls
 * malloc, so it is safe in signal handlers and inside other libraries' wrappers.
 *
 * A region that another thread opens at its top level hangs below what the first thread is in at
 * that moment, as it would in the source of a fork-join program. */
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "state.h"

enum { BUCKETS = 1 << 15, MAX_THREADS = 1024, MAX_DEPTH = 1000, LONGEST_NAME = 4000 };

probe_state probe = {.rank = -1};

static probe_region *_Atomic buckets[BUCKETS];
static char *names;
static size_t names_capacity;
static atomic_size_t names_used;

/* A thread that ends leaves its number to the next, so there are as many as ever ran at once. */
static atomic_bool numbers_taken[MAX_THREADS];
static pthread_key_t at_thread_exit;

typedef struct {
    probe_region *_Atomic current;
    uint32_t unrecorded; /* regions that are open inside it, and found no room */
    uint16_t number;
    bool has_number, in_call;
} thread_state;

static _Thread_local thread_state self __attribute__((tls_model("initial-exec")));
static _Alignas(64) probe_region *_Atomic first_threads_region;

static inline probe_region *current(void)
{
    return atomic_load_explicit(&self.current, memory_order_relaxed);
}

static inline void set_current(probe_region *region)
{
    atomic_store_explicit(&self.current, region, memory_order_relaxed);
    if (self.number == 0 && (!region || region->kind == PROBE_REGION))
        atomic_store_explicit(&first_threads_region, region, memory_order_release);
}

static inline void close_region(probe_region *region, uint64_t now_ns)
{
    region->total_ns += now_ns - region->start_ns;
    region->start_ns = 0;
    set_current(region->parent && region->parent->thread == self.number ? region->parent : NULL);
}

static void release_number(void *unused)
{
    (void)unused;
    for (; current(); probe.mismatched++)
        close_region(current(), probe_now_ns());
    self.has_number = false;
    numbers_taken[self.number] = self.number == 0;
}

static bool take_number(void)
{
    for (uint16_t number = 0; !self.has_number && number < MAX_THREADS; number++) {
        self.number = number;
        self.has_number = !atomic_exchange(&numbers_taken[number], true);
    }
    int saved = errno;
    pthread_setspecific(at_thread_exit, self.has_number ? &self : NULL);
    errno = saved;
    return self.has_number;
}

bool probe_start(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED || pthread_key_create(&at_thread_exit, release_number) != 0)
        return false;
    probe.regions = memory;
    probe.capacity = bytes / 2 / sizeof(probe_region);
    probe.work = (probe_work *)(probe.regions + probe.capacity);
    names = (char *)(probe.work + probe.capacity);
    names_capacity = (size_t)((char *)memory + bytes - names);
    return take_number();
}

static probe_region *add_region(probe_region *parent, const char *name, size_t size,
                                probe_kind kind, probe_region *_Atomic *bucket)
{
    bool is_full = probe.count >= probe.capacity || names_used + size >= names_capacity;
    if (is_full || (parent && parent->depth == MAX_DEPTH))
        return NULL;
    size_t place = probe.count++, name_at = atomic_fetch_add(&names_used, size + 1);
    if (place >= probe.capacity || name_at + size >= names_capacity)
        return NULL;
    probe_region *region = &probe.regions[place];
    region->parent = parent;
    region->thread = self.number;
    region->depth = (uint16_t)(parent ? parent->depth + 1 : 0);
    region->kind = (uint8_t)kind;
    region->name = memcpy(names + name_at, name, size);
    region->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &region->next, region))
        continue;
    return region;
}

static inline bool is_named(const probe_region *region, const char *name)
{
    return strncmp(atomic_load_explicit(&region->name, memory_order_relaxed), name, LONGEST_NAME) ==
           0;
}

/* If the first thread has got to the same region already, that is a sibling, not the parent. */
static probe_region *inherited_parent(const char *name)
{
    probe_region *innermost = atomic_load_explicit(&first_threads_region, memory_order_acquire);
    for (probe_region *region = innermost; region; region = region->parent)
        if (is_named(region, name))
            return region->parent;
    return innermost;
}

static inline probe_region *open_region(const char *name, probe_kind kind)
{
    probe_region *parent = current();
    if (!parent && self.number != 0)
        parent = inherited_parent(name);
    size_t size = strnlen(name, LONGEST_NAME);
    uint64_t hash = (uintptr_t)parent + self.number, word = 0;
    size_t i = 0;
    for (; i + sizeof word <= size; i += sizeof word) {
        memcpy(&word, name + i, sizeof word);
        hash = (hash ^ word ^ hash >> 29) * 0x9E3779B97F4A7C15U;
    }
    for (word = 0; i < size; i++)
        word = word << 8 | (unsigned char)name[i];
    probe_region *_Atomic *bucket =
        &buckets[(hash ^ word ^ hash >> 29) * 0x9E3779B97F4A7C15U >> 49];
    probe_region *region = atomic_load_explicit(bucket, memory_order_acquire);
    while (region &&
           !(region->parent == parent && region->thread == self.number && is_named(region, name)))
        region = region->next;
    if (!region && !(region = add_region(parent, name, size, kind, bucket)))
        return NULL;
    region->calls++;
    set_current(region);
    region->start_ns = probe_now_ns();
    return region;
}

static inline bool is_active(void)
{
    return atomic_load_explicit(&probe.active, memory_order_relaxed);
}

static inline probe_region *try_to_open(const char *name, probe_kind kind)
{
    probe_region *region =
        self.unrecorded == 0 && (self.has_number || take_number()) ? open_region(name, kind) : NULL;
    if (!region)
        probe.dropped++;
    return region;
}

void treering_probe_begin(const char *name)
{
    if (is_active() && !self.in_call && !try_to_open(name ? name : "(null)", PROBE_REGION))
        self.unrecorded++;
}

void treering_probe_end(const char *name)
{
    if (!is_active() || self.in_call)
        return;
    if (self.unrecorded > 0) {
        self.unrecorded--;
        return;
    }
    uint64_t now_ns = probe_now_ns();
    probe_region *innermost = current(), *region = innermost;
    while (region && name && !is_named(region, name))
        region = region->parent && region->parent->thread == self.number ? region->parent : NULL;
    if (!region || region != innermost)
        probe.mismatched++;
    for (probe_region *closed = NULL; region && closed != region;)
        close_region(closed = current(), now_ns);
}

void treering_probe_count(uint64_t bytes)
{
    if (is_active() && self.unrecorded == 0 && current())
        current()->bytes += bytes;
}

/* Not +=, for which the compiler would call libatomic. NaN and negative counts are none. */
static void add_count(_Atomic double *sum, double count)
{
    double before = *sum;
    while (count > 0 && count < 1e30 && !atomic_compare_exchange_weak(sum, &before, before + count))
        continue;
}

void treering_probe_work(double flops, double bytes)
{
    if (!is_active())
        return;
    probe_region *region = current() ? current() : first_threads_region;
    if (!region) {
        probe.strays++;
        return;
    }
    add_count(&probe.work[region - probe.regions].flops, flops);
    add_count(&probe.work[region - probe.regions].bytes, bytes);
}

probe_region *treering_probe_enter(const char *name)
{
    if (!is_active() || self.in_call)
        return NULL;
    self.in_call = true;
    probe_region *call = try_to_open(name, PROBE_CALL);
    self.in_call = call != NULL;
    return call;
}

void treering_probe_leave(probe_region *call, uint64_t bytes)
{
    if (!call)
        return;
    call->bytes += bytes;
    close_region(call, probe_now_ns());
    self.in_call = false;
}

void treering_probe_set_rank(int rank)
{
    probe.rank = rank;
}
