/* A file is open only while it is written, so the program never meets a descriptor of ours.
 *
 * The processes of a run share their limit through the file `.quota`, which grows by one byte for
 * each 4 KiB that one of them reserves. Each reserves a quarter more than it has needed so far, so
 * it seldom comes back. */
#include "modules/trace/files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { UNIT_BYTES = 4096, MAX_UNITS_AT_ONCE = 4096, PATH_BYTES = PATH_MAX + 512 };

typedef struct {
    uint64_t monotonic_ns, real_ns;
} clock_reading;

static struct {
    char magic[16];
    uint64_t state, clock_id, job_id;
    clock_reading first, last;
    uint64_t other_clock_id;
    trace_offset offsets[2];
} header;

static struct {
    char events[PATH_BYTES], names[PATH_BYTES], quota[PATH_BYTES];
    uint64_t limit_bytes, reserved_bytes, events_bytes, names_bytes;
} files;

static int open_file(const char *path, int flags)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666);
}

/* FNV-1a */
static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    return hash * 0x100000001B3U;
}

static uint64_t hash_file(uint64_t hash, const char *path)
{
    char text[256] = "";
    int fd = open_file(path, O_RDONLY);
    if (fd >= 0) {
        syscall(SYS_read, fd, text, sizeof text - 1);
        syscall(SYS_close, fd);
    }
    return hash_text(hash, text);
}

/* What tells the MPI jobs of one run apart, as far as their launchers say. */
static uint64_t find_job_id(void)
{
    const char *name = getenv("PMIX_NAMESPACE");
    return hash_text(hash_text(1, name), name ? NULL : getenv("PMI_SPAWNED"));
}

/* The narrowest of a few tries, since the thread may be interrupted between the two clocks. */
static clock_reading read_clocks(void)
{
    clock_reading best = {0};
    uint64_t narrowest_ns = UINT64_MAX;
    for (int i = 0; i < 3; i++) {
        struct timespec real;
        uint64_t before_ns = probe_now_ns();
        clock_gettime(CLOCK_REALTIME, &real);
        uint64_t width_ns = probe_now_ns() - before_ns;
        if (width_ns < narrowest_ns) {
            narrowest_ns = width_ns;
            best = (clock_reading){before_ns + width_ns / 2,
                                   (uint64_t)real.tv_sec * 1000000000 + (uint64_t)real.tv_nsec};
        }
    }
    return best;
}

void trace_files_restart(void)
{
    header.first = read_clocks();
    header.other_clock_id = 0;
    files.reserved_bytes = files.events_bytes = files.names_bytes = 0;
    char stem[PATH_BYTES - 16];
    snprintf(stem, sizeof stem, "%s/.trace/%s-%d-%" PRIu64, probe_folder(), probe_host(), getpid(),
             header.first.monotonic_ns);
    snprintf(files.events, PATH_BYTES, "%s.events", stem);
    snprintf(files.names, PATH_BYTES, "%s.names", stem);
}

bool trace_files_start(void)
{
    const char *limit = getenv("TREERING_PROBE_TRACE");
    files.limit_bytes = limit ? strtoull(limit, NULL, 10) : 0;
    if (files.limit_bytes == 0)
        return false;
    snprintf(files.quota, PATH_BYTES, "%s/.trace", probe_folder());
    syscall(SYS_mkdirat, AT_FDCWD, files.quota, 0777);
    snprintf(files.quota, PATH_BYTES, "%s/.trace/.quota", probe_folder());
    memcpy(header.magic, "treering-events1", sizeof header.magic);
    uint64_t node = hash_file(hash_text(1, probe_host()), "/proc/sys/kernel/random/boot_id");
    header.clock_id = hash_file(node, "/proc/self/timens_offsets") | 1;
    header.job_id = find_job_id();
    trace_files_restart();
    return true;
}

uint64_t trace_clock_id(void)
{
    return header.clock_id;
}

void trace_note_offset(uint64_t other_clock_id, trace_offset offset)
{
    if (header.other_clock_id == 0)
        header.offsets[0] = offset;
    header.offsets[1] = offset;
    header.other_clock_id = other_clock_id;
}

/* Past `ulimit -f`, a write would end the program with SIGXFSZ. */
static bool may_grow_to(uint64_t size_bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size_bytes <= limit.rlim_cur;
}

static bool write_events(uint64_t at, const struct iovec *parts, int count)
{
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += parts[i].iov_len;
    int fd = may_grow_to(at + size) ? open_file(files.events, O_WRONLY | O_CREAT) : -1;
    if (fd < 0)
        return false;
    bool is_whole = syscall(SYS_pwritev, fd, parts, count, at, 0) == (long)size;
    return syscall(SYS_close, fd) == 0 && is_whole;
}

bool trace_files_append(int thread, const uint8_t *records, size_t size_bytes)
{
    uint32_t heading[] = {(uint32_t)thread, (uint32_t)size_bytes};
    const struct iovec parts[] = {{heading, sizeof heading}, {(void *)records, size_bytes}};
    uint64_t at = files.events_bytes > 0 ? files.events_bytes : sizeof header;
    files.events_bytes = at + sizeof heading + size_bytes;
    return write_events(at, parts, 2);
}

bool trace_files_reserve(size_t size_bytes)
{
    static char units[MAX_UNITS_AT_ONCE];
    uint64_t needed = files.events_bytes + files.names_bytes + size_bytes;
    while (files.reserved_bytes < needed) {
        uint64_t count = (needed + needed / 4 - files.reserved_bytes) / UNIT_BYTES + 1;
        count = count < MAX_UNITS_AT_ONCE ? count : MAX_UNITS_AT_ONCE;
        int fd = open_file(files.quota, O_WRONLY | O_CREAT | O_APPEND);
        if (fd < 0)
            return false;
        uint64_t taken = (uint64_t)syscall(SYS_lseek, fd, 0, SEEK_END) + count;
        bool is_granted = taken <= files.limit_bytes / UNIT_BYTES && may_grow_to(taken) &&
                          syscall(SYS_write, fd, units, count) == (long)count &&
                          (uint64_t)syscall(SYS_lseek, fd, 0, SEEK_CUR) <=
                              files.limit_bytes / UNIT_BYTES; /* others may have come between */
        syscall(SYS_close, fd);
        if (!is_granted)
            return false;
        files.reserved_bytes += count * UNIT_BYTES;
    }
    return true;
}

void trace_files_update(trace_state state)
{
    if (files.events_bytes == 0)
        return;
    header.state = state;
    header.last = read_clocks();
    files.names_bytes += probe_append_names(files.names, state != TRACE_RUNNING);
    write_events(0, &(struct iovec){&header, sizeof header}, 1);
}
