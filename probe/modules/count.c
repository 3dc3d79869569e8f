/* For `--count` with a hardware counter: what a process executes inside MPI, which treering
 * subtracts from the count of the whole rank.
 *
 * TREERING_PROBE_COUNT has the event's type, and its config for each kind of core. Each thread that
 * calls MPI reads a counter of its own around the call. A thread that MPI starts counts as a whole.
 * The process appends its sum as a line to in-mpi.txt, or a "?" if that is not exact. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/module.h"

enum { MAX_KINDS = 4 };

typedef struct {
    int fds[MAX_KINDS];
    bool is_open;
    bool is_in_mpi; /* for good, if MPI has started it */
    uint64_t since; /* the count when it entered */
} thread_counter;

static struct {
    uint32_t type;
    uint64_t configs[MAX_KINDS];
    int kinds;
    thread_counter threads[PROBE_MAX_THREADS];
    atomic_uint_fast64_t in_mpi;
    atomic_bool has_called_mpi, is_inexact;
} process;

static bool start(void)
{
    char *text = getenv("TREERING_PROBE_COUNT");
    if (!text)
        return false;
    process.type = (uint32_t)strtoul(text, &text, 10);
    while (*text == ' ' && process.kinds < MAX_KINDS)
        process.configs[process.kinds++] = strtoull(text, &text, 10);
    return true;
}

/* The counters of all kinds of core are enabled together, and one of them has to be running. */
static uint64_t read_count(const thread_counter *t)
{
    uint64_t count = 0, running_ns = 0, enabled_ns = UINT64_MAX;
    for (int k = 0; k < process.kinds; k++) {
        struct {
            uint64_t count, enabled_ns, running_ns;
        } values = {0};
        if (syscall(SYS_read, t->fds[k], &values, sizeof values) != sizeof values)
            process.is_inexact = true;
        count += values.count;
        running_ns += values.running_ns;
        enabled_ns = values.enabled_ns < enabled_ns ? values.enabled_ns : enabled_ns;
    }
    if (running_ns < enabled_ns - enabled_ns / 1000)
        process.is_inexact = true;
    return count;
}

static void open_counter(thread_counter *t)
{
    struct perf_event_attr attributes = {.type = process.type,
                                         .size = sizeof attributes,
                                         .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
                                                        PERF_FORMAT_TOTAL_TIME_RUNNING,
                                         .exclude_kernel = true,
                                         .exclude_hv = true};
    for (int k = 0; k < process.kinds; k++) {
        attributes.config = process.configs[k];
        t->fds[k] = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    }
    t->is_open = true;
}

static void close_counter(thread_counter *t)
{
    for (int k = 0; t->is_open && k < process.kinds; k++)
        syscall(SYS_close, t->fds[k]);
    *t = (thread_counter){0};
}

static thread_counter *own_counter(void)
{
    int number = probe_thread_number();
    if (number < 0)
        process.is_inexact = true;
    return number < 0 ? NULL : &process.threads[number];
}

static void enter_mpi(thread_counter *t)
{
    if (!t || t->is_in_mpi)
        return;
    if (!t->is_open)
        open_counter(t);
    process.has_called_mpi = t->is_in_mpi = true;
    t->since = read_count(t);
}

static void add_so_far(thread_counter *t)
{
    if (!t || !t->is_in_mpi)
        return;
    uint64_t now = read_count(t);
    process.in_mpi += now - t->since;
    t->since = now;
}

static bool is_mpi_call(const probe_path *path)
{
    return path->kind == PROBE_CALL && strncmp(path->name, "MPI_", 4) == 0;
}

static PROBE_THREAD_LOCAL bool is_mpis_thread, is_in_call;

static void enter(const probe_path *path)
{
    if (is_mpis_thread || !is_mpi_call(path))
        return;
    is_in_call = true;
    enter_mpi(own_counter());
}

static void leave(const probe_path *path, uint64_t now_ns __attribute__((unused)))
{
    if (!is_in_call || !is_mpi_call(path))
        return;
    thread_counter *t = own_counter();
    add_so_far(t);
    is_in_call = false;
    if (t)
        t->is_in_mpi = false;
}

static uintptr_t create_thread(void)
{
    return is_mpis_thread || is_in_call;
}

static void start_thread(uintptr_t is_from_mpi)
{
    is_mpis_thread = is_from_mpi;
    if (is_mpis_thread)
        enter_mpi(own_counter());
}

static void end_thread(void)
{
    thread_counter *t = process.has_called_mpi ? own_counter() : NULL;
    add_so_far(t);
    if (t)
        close_counter(t);
}

static void forked(void)
{
    for (int i = 0; i < PROBE_MAX_THREADS; i++)
        if (process.threads[i].is_open)
            close_counter(&process.threads[i]);
    process.in_mpi = 0;
    process.has_called_mpi = is_in_call = false;
}

/* After an exec that has failed, this runs again and adds what is new. */
static void stop(void)
{
    if (!process.has_called_mpi)
        return;
    for (int i = 0; i < PROBE_MAX_THREADS; i++)
        add_so_far(&process.threads[i]);
    char path[PATH_MAX], line[32];
    snprintf(path, sizeof path, "%s/in-mpi.txt", probe_folder());
    int size =
        snprintf(line, sizeof line, "%" PRIu64 "%s\n",
                 (uint64_t)atomic_exchange(&process.in_mpi, 0), process.is_inexact ? "?" : "");
    long fd = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    syscall(SYS_write, fd, line, size);
    syscall(SYS_close, fd);
}

const probe_module probe_count = {.name = "count",
                                  .start = start,
                                  .create_thread = create_thread,
                                  .start_thread = start_thread,
                                  .end_thread = end_thread,
                                  .enter = enter,
                                  .leave = leave,
                                  .forked = forked,
                                  .stop = stop};
