/* The tree of call paths. It lives in one mapping of a fixed size, takes no lock and never calls
 * malloc, so it is safe in signal handlers and inside other libraries' wrappers.
 *
 * A region that another thread opens at its top level hangs below what the first thread is in at
 * that moment, as it would in the source of a fork-join program. */
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

#include "core/clock.h"
#include "core/core.h"

enum { BUCKET_BITS = 15, MAX_DEPTH = 1000, MAX_NAME_BYTES = 4000 };

/* What the program says that a region did. */
typedef struct {
    _Atomic double flops, bytes;
} path_work;

/* The mapping holds the paths, their work, the hash table and the names, in this order. */
static struct {
    probe_path *paths;
    path_work *work;
    probe_path *_Atomic *buckets;
    char *names;
    size_t size_bytes, capacity, names_capacity;
    size_t inherited; /* the paths that were open at the fork */
    size_t named;     /* those that probe_tree_write_names has printed */
    const probe_module *listeners[PROBE_MAX_MODULES + 1]; /* to `enter` and `leave` */
    atomic_size_t count, names_used;                      /* both may pass their capacity */
    atomic_uint_least64_t dropped;                        /* paths that found no room */
    atomic_uint_least64_t mismatched;
} tree;

static _Alignas(64) probe_path *_Atomic first_threads_region;

bool probe_tree_start(void)
{
    char *memory = probe_map_memory(&tree.size_bytes);
    if (!memory)
        return false;
    tree.paths = (probe_path *)(void *)memory;
    tree.capacity = tree.size_bytes / 2 / sizeof(probe_path);
    tree.work = (path_work *)(tree.paths + tree.capacity);
    tree.buckets = (probe_path * _Atomic *)(tree.work + tree.capacity);
    tree.names = (char *)(tree.buckets + (1 << BUCKET_BITS));
    tree.names_capacity = (size_t)(memory + tree.size_bytes - tree.names);
    tree.named = 0;
    tree.count = tree.names_used = tree.dropped = tree.mismatched = 0;
    return true;
}

void probe_tree_tell_modules(void)
{
    size_t count = 0;
    FOR_MODULES_WITH (module, enter)
        tree.listeners[count++] = *module;
}

/* As TELL_MODULES, but this runs for every call. */
#define TELL_LISTENERS(callback, ...)                                                              \
    do {                                                                                           \
        probe_self.muted++;                                                                        \
        for (const probe_module *const *module = tree.listeners; *module; module++)                \
            (*module)->callback(__VA_ARGS__);                                                      \
        probe_self.muted--;                                                                        \
    } while (0)

static inline probe_path *current(void)
{
    return atomic_load_explicit(&probe_self.current, memory_order_relaxed);
}

const probe_path *probe_current(void)
{
    return current();
}

uint32_t probe_path_id(const probe_path *path)
{
    return path ? (uint32_t)(path - tree.paths) + 1 : 0;
}

probe_work probe_path_work(const probe_path *path)
{
    const path_work *work = &tree.work[path - tree.paths];
    return (probe_work){work->flops, work->bytes};
}

static inline void set_current(probe_path *path)
{
    atomic_store_explicit(&probe_self.current, path, memory_order_release);
    if (probe_self.number == 0 && (!path || path->kind == PROBE_REGION))
        atomic_store_explicit(&first_threads_region, path, memory_order_release);
}

static inline probe_path *own_parent(const probe_path *path)
{
    return path->parent && path->parent->thread == path->thread ? path->parent : NULL;
}

static inline void close_path(probe_path *path, uint64_t now_ns)
{
    if (*tree.listeners)
        TELL_LISTENERS(leave, path, now_ns);
    path->total_ns += now_ns - path->start_ns;
    path->start_ns = 0;
    set_current(own_parent(path));
}

/* A call's name is a constant, and has the `size` 0. */
static probe_path *add_path(probe_path *parent, const char *name, size_t size, probe_kind kind,
                            probe_path *_Atomic *bucket)
{
    bool is_full = tree.count >= tree.capacity || tree.names_used + size >= tree.names_capacity;
    if (is_full || (parent && parent->depth == MAX_DEPTH))
        return NULL;
    size_t place = tree.count++, name_at = atomic_fetch_add(&tree.names_used, size + 1);
    if (place >= tree.capacity || name_at + size >= tree.names_capacity)
        return NULL;
    probe_path *path = &tree.paths[place];
    path->parent = parent;
    path->thread = probe_self.number;
    path->depth = (uint16_t)(parent ? parent->depth + 1 : 0);
    path->kind = (uint8_t)kind;
    path->name = kind == PROBE_CALL ? name : memcpy(tree.names + name_at, name, size);
    path->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &path->next, path))
        continue;
    return path;
}

static inline bool is_named(const probe_path *path, const char *name)
{
    const char *own = atomic_load_explicit(&path->name, memory_order_relaxed);
    return strncmp(own, name, MAX_NAME_BYTES) == 0;
}

static inline probe_path *_Atomic *bucket_of(const probe_path *parent, const char *name,
                                             size_t size)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t hash = (uintptr_t)parent + probe_self.number, word = 0;
    size_t i = 0;
    for (; i + sizeof word <= size; i += sizeof word) {
        memcpy(&word, name + i, sizeof word);
        hash = (hash ^ word ^ hash >> 29) * golden_ratio;
    }
    for (word = 0; i < size; i++)
        word = word << 8 | (unsigned char)name[i];
    return &tree.buckets[(hash ^ word ^ hash >> 29) * golden_ratio >> (64 - BUCKET_BITS)];
}

/* NULL if the path is new, and there is no room for it. A call is known by its name's address. */
static inline probe_path *find_path(probe_path *parent, const char *name, probe_kind kind)
{
    bool is_call = kind == PROBE_CALL;
    size_t size = is_call ? 0 : strnlen(name, MAX_NAME_BYTES);
    probe_path *_Atomic *bucket = is_call ? bucket_of(parent, (const char *)&name, sizeof name)
                                          : bucket_of(parent, name, size);
    probe_path *path = atomic_load_explicit(bucket, memory_order_acquire);
    for (; path; path = path->next)
        if (path->parent == parent && path->thread == probe_self.number && path->kind == kind &&
            (is_call ? path->name == name : is_named(path, name)))
            return path;
    return add_path(parent, name, size, kind, bucket);
}

/* If the first thread has got to the same region already, that is a sibling, not the parent. */
static probe_path *inherited_parent(const char *name)
{
    probe_path *innermost = atomic_load_explicit(&first_threads_region, memory_order_acquire);
    for (probe_path *region = innermost; region; region = region->parent)
        if (is_named(region, name))
            return region->parent;
    return innermost;
}

static inline __attribute__((always_inline)) bool open_path(const char *name, probe_kind kind)
{
    probe_path *parent = current(), *path = NULL;
    if (probe_self.unrecorded == 0 && (probe_self.has_number || probe_thread_number() >= 0))
        path = find_path(parent || probe_self.number == 0 ? parent : inherited_parent(name), name,
                         kind);
    if (!path) {
        tree.dropped++;
        return false;
    }
    path->calls++;
    path->start_ns = probe_quick_ns();
    set_current(path);
    if (*tree.listeners)
        TELL_LISTENERS(enter, path);
    return true;
}

/* A signal handler must not find the call half closed, so the thread is muted meanwhile. */
static void finish_call(uint64_t bytes, bool counts)
{
    probe_self.muted++;
    atomic_signal_fence(memory_order_seq_cst);
    probe_path *call = current();
    if (call && call->kind == PROBE_CALL) { /* unless it has forked, and this is the child */
        uint64_t total_before_ns = call->total_ns;
        call->bytes += bytes;
        close_path(call, probe_quick_ns());
        if (!counts) {
            call->calls--;
            call->total_ns = total_before_ns;
        }
    }
    probe_self.call_frame = NULL;
    atomic_signal_fence(memory_order_seq_cst);
    probe_self.muted--;
}

/* Stacks grow down, so what runs inside a call has a lower frame than its wrapper. */
static inline bool is_recording_at(const void *frame)
{
    if (!probe_is_active() || probe_self.muted)
        return false;
    if (probe_self.call_frame && (uintptr_t)frame >= (uintptr_t)probe_self.call_frame)
        finish_call(0, true);
    return !probe_self.call_frame;
}

/* The regions' functions lie a frame or two below their caller. A wrapper and its real function
 * take more than that before they call back. */
enum { REGION_FRAMES_BYTES = 48 };
#define is_recording()                                                                             \
    is_recording_at((const char *)__builtin_frame_address(0) + REGION_FRAMES_BYTES)

void probe_begin_region(const char *name)
{
    if (is_recording() && !open_path(name, PROBE_REGION))
        probe_self.unrecorded++;
}

void probe_end_region(const char *name)
{
    if (!is_recording())
        return;
    if (probe_self.unrecorded > 0) {
        probe_self.unrecorded--;
        return;
    }
    uint64_t now_ns = probe_quick_ns();
    probe_path *innermost = current(), *region = innermost;
    while (region && name && !is_named(region, name))
        region = own_parent(region);
    if (!region || region != innermost)
        tree.mismatched++;
    for (probe_path *closed = NULL; region && closed != region;)
        close_path(closed = current(), now_ns);
}

bool probe_begin_call_at(const char *name, const void *frame)
{
    if (!is_recording_at(frame) || probe_self.is_helper)
        return false;
    probe_self.muted++;
    atomic_signal_fence(memory_order_seq_cst);
    bool is_open = open_path(name, PROBE_CALL);
    probe_self.call_frame = is_open ? frame : NULL;
    atomic_signal_fence(memory_order_seq_cst);
    probe_self.muted--;
    return is_open;
}

void probe_end_call(uint64_t bytes)
{
    finish_call(bytes, true);
}

void probe_drop_call(void)
{
    finish_call(0, false);
}

const void *probe_call_frame(void)
{
    return probe_self.call_frame;
}

void probe_add_bytes(uint64_t bytes)
{
    if (is_recording() && probe_self.unrecorded == 0 && current())
        current()->bytes += bytes;
}

/* Not +=, for which the compiler would call libatomic. NaN and negative counts are none. */
static void add_count(_Atomic double *sum, double count)
{
    double before = *sum;
    while (count > 0 && count < 1e30 && !atomic_compare_exchange_weak(sum, &before, before + count))
        continue;
}

/* Threads without a region of their own add to the first thread's. */
bool probe_add_work(double flops, double traffic_bytes)
{
    probe_path *region = current() ? current() : first_threads_region;
    if (region) {
        add_count(&tree.work[region - tree.paths].flops, flops);
        add_count(&tree.work[region - tree.paths].bytes, traffic_bytes);
    }
    return region;
}

void probe_tree_end_thread(void)
{
    probe_self.call_frame = NULL;
    while (current()) {
        tree.mismatched += current()->kind == PROBE_REGION;
        close_path(current(), probe_quick_ns());
    }
}

/* The parent has counted the calls of these regions, so here they have none. */
static probe_path *reopen(const probe_path *innermost, uint64_t now_ns)
{
    probe_path *path = NULL;
    for (int depth = 0; depth <= innermost->depth; depth++) {
        const probe_path *old = innermost;
        while (old->depth > depth)
            old = old->parent;
        path = find_path(path, old->name, PROBE_REGION);
        path->start_ns = now_ns;
    }
    return path;
}

bool probe_tree_restart(void)
{
    probe_path *old_paths = tree.paths, *region = current();
    if (region && region->kind == PROBE_CALL)
        region = region->parent;
    set_current(NULL);
    if (!probe_tree_start())
        return false;
    set_current(region ? reopen(region, probe_quick_ns()) : NULL);
    tree.inherited = tree.count;
    munmap(old_paths, tree.size_bytes);
    return true;
}

bool probe_tree_is_empty(void)
{
    return tree.count == tree.inherited;
}

static size_t path_count(void)
{
    return tree.count < tree.capacity ? tree.count : tree.capacity;
}

static void write_path(const probe_path *path, uint64_t total_ns)
{
    probe_print("%s %u %u %u %" PRIu64 " %" PRIu64 " %" PRIu64 " ",
                path->kind == PROBE_CALL ? "call" : "region", probe_path_id(path),
                probe_path_id(path->parent), path->thread, path->calls, total_ns, path->bytes);
    probe_print_last(path->name);
}

void probe_tree_write_names(bool is_last)
{
    for (size_t count = path_count(); tree.named < count; tree.named++) {
        const probe_path *path = &tree.paths[tree.named];
        if (path->name)
            write_path(path, 0);
        else if (!is_last)
            break;
    }
}

/* Other threads may still be running; what they have open counts up to now. */
void probe_tree_write(uint64_t now_ns)
{
    size_t count = path_count();
    uint64_t unended = 0;
    for (const probe_path *path = tree.paths; path < tree.paths + count; path++) {
        if (!path->name)
            continue;
        uint64_t start_ns = path->start_ns;
        uint64_t open_ns = start_ns != 0 && start_ns < now_ns ? now_ns - start_ns : 0;
        unended += start_ns != 0 && path->kind == PROBE_REGION && path->calls > 0;
        write_path(path, path->total_ns + open_ns);
        const path_work *work = &tree.work[path - tree.paths];
        if (work->flops + work->bytes > 0)
            probe_print("work %.0f %.0f\n", work->flops, work->bytes);
    }
    probe_print("dropped %" PRIu64 "\nunbalanced %" PRIu64 "\n", (uint64_t)tree.dropped,
                tree.mismatched + unended);
}
