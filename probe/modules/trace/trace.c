/* The tracing module: a buffer of records for each thread.
 *
 * A thread flushes its own buffer between two calls, when that is nearly full or has grown old.
 * The age bounds what SIGKILL can take away. A buffer starts small and doubles, because all of it
 * is reserved against the run's limit before it is filled.
 *
 * TREERING_PROBE_TRACE, the bytes that all processes together may write, starts the module. */
#include "modules/trace/trace.h"

#include <errno.h>
#include <sys/mman.h>

#include "modules/trace/files.h"

enum {
    MAX_RECORD_BYTES = 1 + 7 * 10,
    FIRST_ROOM_BYTES = 4096,
    LARGE_BUFFERS = 32, /* the first threads share half of the memory, and all others the rest */
    POLL_GAP_NS = 500,
};
static const uint64_t MIN_AGE_NS = 1000000000, MAX_AGE_NS = 10000000000;

typedef struct {
    _Alignas(64) uint8_t *records;
    atomic_size_t used; /* up to the end of the last whole record */
    size_t written;     /* of those, by a process that then went on */
    size_t room, capacity;
    uint64_t last_ns; /* of the latest event */
    uint64_t due_ns;
    volatile bool is_busy; /* in this module, so a signal handler has to stay out */

    bool has_details;      /* the open call */
    uint64_t bytes_before; /* of its path */

    /* The latest call, if it polled in vain; and what to go back to, to take its end away. */
    bool is_polling;
    struct {
        uint64_t id, last_ns;
        size_t start, end;
    } poll;
} buffer;

atomic_bool trace_on;

static buffer buffers[PROBE_MAX_THREADS]; /* by thread number */
static PROBE_THREAD_LOCAL buffer *self;

static struct {
    uint8_t *memory;
    size_t memory_bytes;
    atomic_size_t room_bytes; /* of all buffers */
    uint64_t start_ns;
    trace_state state;
    bool is_sampled;
} tracing;

static void schedule_flush(buffer *b, uint64_t now_ns)
{
    uint64_t age_ns = (now_ns - tracing.start_ns) / 10;
    b->due_ns = now_ns + (age_ns < MIN_AGE_NS   ? MIN_AGE_NS
                          : age_ns > MAX_AGE_NS ? MAX_AGE_NS
                                                : age_ns);
}

static void grow(buffer *b, size_t room)
{
    room = room < b->capacity ? room : b->capacity;
    tracing.room_bytes += room - b->room;
    b->room = room;
}

/* A thread takes over the buffer of an earlier one with its number. */
static buffer *find_buffer(void)
{
    int number = probe_thread_number();
    if (number < 0)
        return NULL;
    buffer *b = &buffers[number];
    if (!b->records) {
        size_t half = tracing.memory_bytes / 2;
        b->capacity = half / (number < LARGE_BUFFERS ? LARGE_BUFFERS : PROBE_MAX_THREADS);
        b->records = tracing.memory + (number < LARGE_BUFFERS ? 0 : half) + number * b->capacity;
        grow(b, FIRST_ROOM_BYTES);
        schedule_flush(b, probe_now_ns());
    }
    return self = b;
}

static inline buffer *acquire(void)
{
    buffer *b = !trace_is_on() ? NULL : self ? self : find_buffer();
    if (!b || b->is_busy)
        return NULL;
    b->is_busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    return b;
}

static inline void release(buffer *b)
{
    atomic_signal_fence(memory_order_seq_cst);
    b->is_busy = false;
}

static inline size_t used(const buffer *b)
{
    return atomic_load_explicit(&b->used, memory_order_relaxed);
}

/* Seven bits in each byte, the lowest first. */
static inline uint8_t *put_number(uint8_t *at, uint64_t number)
{
    for (; __builtin_expect(number >= 0x80, 0); number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

/* The first byte has the kind, and the count of the numbers. An event's first is its time. */
static inline __attribute__((always_inline)) void
put_record(buffer *b, trace_kind kind, uint64_t now_ns, const uint64_t *fields, size_t count)
{
    bool has_time = kind < TRACE_BYTES;
    uint8_t *at = b->records + used(b);
    *at++ = (uint8_t)(kind << 3 | (count + has_time));
    if (has_time) {
        now_ns = now_ns > b->last_ns ? now_ns : b->last_ns; /* a sample may have come between */
        at = put_number(at, now_ns - b->last_ns);
        b->last_ns = now_ns;
    }
    for (size_t i = 0; i < count; i++)
        at = put_number(at, fields[i]);
    atomic_store_explicit(&b->used, (size_t)(at - b->records), memory_order_release);
}

static bool write_buffer(buffer *b)
{
    size_t start = b->written, end = b->written = b->used;
    return end <= start || trace_files_append((int)(b - buffers), b->records + start, end - start);
}

/* The other threads may be running, and may each add one more record, which is left out. */
static void stop_in_state(trace_state state)
{
    trace_on = false;
    for (int number = 0; number < PROBE_MAX_THREADS && state != TRACE_WRITE_FAILED; number++)
        if (!write_buffer(&buffers[number]))
            state = TRACE_WRITE_FAILED;
    trace_files_update(tracing.state = state);
}

static void empty_buffer(buffer *b)
{
    if (used(b) >= b->room / 2)
        grow(b, 2 * b->room);
    bool is_written = write_buffer(b);
    b->used = b->written = b->poll.end = 0;
    if (!is_written)
        stop_in_state(TRACE_WRITE_FAILED);
    else if (!trace_files_reserve(tracing.room_bytes))
        stop_in_state(TRACE_AT_LIMIT);
    else
        trace_files_update(TRACE_RUNNING);
}

/* False if the trace has stopped. */
static __attribute__((noinline)) bool flush(buffer *b)
{
    int saved = errno;
    uint64_t start_ns = probe_now_ns(), signals = probe_lock_files();
    if (trace_is_on())
        empty_buffer(b);
    bool goes_on = trace_is_on();
    probe_unlock_files(signals);
    uint64_t end_ns = probe_now_ns();
    schedule_flush(b, end_ns);
    if (goes_on)
        put_record(b, TRACE_FLUSH, start_ns, TRACE_FIELDS(end_ns - start_ns));
    errno = saved;
    return goes_on;
}

static inline bool has_room(buffer *b)
{
    return used(b) + MAX_RECORD_BYTES <= b->room || flush(b);
}

static inline bool continues_poll(buffer *b, uint64_t id, uint64_t now_ns)
{
    if (b->poll.id != id || b->poll.end != used(b) || now_ns - b->last_ns > POLL_GAP_NS ||
        b->poll.start < b->written)
        return false;
    atomic_store_explicit(&b->used, b->poll.start, memory_order_relaxed);
    b->last_ns = b->poll.last_ns;
    b->poll.end = 0;
    return true;
}

/* After these the thread is in no call, and no other is about to wait for it. */
static inline bool may_flush_after(trace_kind kind)
{
    return kind == TRACE_LEAVE || kind == TRACE_SAMPLE || kind == TRACE_MEMBER ||
           kind == TRACE_JOIN || kind == TRACE_TASK_END;
}

static inline __attribute__((always_inline)) void add_event(trace_kind kind, uint64_t now_ns,
                                                            const uint64_t *fields, size_t count)
{
    buffer *b = acquire();
    if (!b)
        return;
    bool is_merged = kind == TRACE_ENTER && b->poll.end > 0 && continues_poll(b, *fields, now_ns);
    if (!is_merged && has_room(b)) {
        size_t start = used(b);
        uint64_t last_ns = b->last_ns;
        put_record(b, kind, now_ns, fields, count);
        if (b->is_polling && kind == TRACE_LEAVE)
            b->poll = (__typeof__(b->poll)){*fields, last_ns, start, used(b)};
        if (may_flush_after(kind) && (used(b) > b->room / 4 * 3 || now_ns > b->due_ns))
            flush(b);
    }
    b->is_polling = b->has_details = false;
    release(b);
}

void trace_event(trace_kind kind, uint64_t now_ns, const uint64_t *fields, size_t count)
{
    add_event(kind, now_ns, fields, count);
}

void trace_detail(trace_kind kind, const uint64_t *fields, size_t count)
{
    buffer *b = acquire();
    if (!b)
        return;
    while (count > 0 && fields[count - 1] == 0) /* which is what a missing field stands for */
        count--;
    if (has_room(b))
        put_record(b, kind, 0, fields, count);
    b->has_details = true;
    release(b);
}

void trace_poll_failed(void)
{
    if (self)
        self->is_polling = true;
}

void trace_leave_paths_to_sampler(void)
{
    tracing.is_sampled = true;
}

static void enter(const probe_path *path)
{
    if (!tracing.is_sampled)
        add_event(TRACE_ENTER, path->start_ns, TRACE_FIELDS(probe_path_id(path)));
    if (self)
        self->bytes_before = path->bytes;
}

static void leave(const probe_path *path, uint64_t now_ns)
{
    if (self && path->kind == PROBE_CALL && !self->has_details && path->bytes > self->bytes_before)
        TRACE_DETAIL(TRACE_BYTES, path->bytes - self->bytes_before);
    if (!tracing.is_sampled)
        add_event(TRACE_LEAVE, now_ns, TRACE_FIELDS(probe_path_id(path)));
}

static void end_thread(void)
{
    if (self)
        TRACE_EVENT(TRACE_THREAD_END, probe_now_ns(), 0);
    self = NULL;
}

static void stop(void)
{
    if (trace_is_on())
        stop_in_state(TRACE_ENDED);
}

static void resume(void)
{
    trace_on = tracing.state == TRACE_ENDED;
}

static void forked(void)
{
    self = NULL;
    for (buffer *b = buffers; b < buffers + PROBE_MAX_THREADS; b++)
        if (b->records)
            *b = (buffer){0};
    madvise(tracing.memory, tracing.memory_bytes, MADV_DONTNEED);
    tracing.room_bytes = 0;
    trace_files_restart();
}

static bool start(void)
{
    if (!trace_files_start() || !(tracing.memory = probe_map_memory(&tracing.memory_bytes)))
        return false;
    tracing.start_ns = probe_now_ns();
    probe_guard_crashes();
    trace_on = true;
    return true;
}

const probe_module probe_trace = {.name = "trace",
                                  .start = start,
                                  .end_thread = end_thread,
                                  .enter = enter,
                                  .leave = leave,
                                  .forked = forked,
                                  .stop = stop,
                                  .resume = resume};
