#include "modules/io/files.h"

#include <errno.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { MAX_DESCRIPTORS = 65536, MAX_DEVICES = 64 };
enum { UNKNOWN, FILE_ON_DISK, DIRECTORY, OTHER };

static io_descriptor descriptors[MAX_DESCRIPTORS];

/* On a network's file system fstatfs asks a server, so the answer is kept for each device. */
static bool is_on_disk(int fd, dev_t device)
{
    static _Atomic dev_t disks[MAX_DEVICES];
    _Atomic dev_t *known = &disks[device % MAX_DEVICES];
    if (*known == device && device != 0)
        return true;
    struct statfs system;
    if (fstatfs(fd, &system) != 0 || system.f_type == PROC_SUPER_MAGIC ||
        system.f_type == SYSFS_MAGIC || system.f_type == CGROUP_SUPER_MAGIC ||
        system.f_type == CGROUP2_SUPER_MAGIC)
        return false;
    *known = device;
    return true;
}

static unsigned char kind_of(int fd)
{
    io_descriptor *known = io_descriptor_of(fd);
    unsigned char kind = known ? atomic_load_explicit(&known->kind, memory_order_relaxed) : UNKNOWN;
    if (kind != UNKNOWN)
        return kind;
    int saved = errno;
    struct stat status;
    if (fstat(fd, &status) == 0) {
        kind = S_ISREG(status.st_mode) ? FILE_ON_DISK : S_ISDIR(status.st_mode) ? DIRECTORY : OTHER;
        kind = kind != OTHER && is_on_disk(fd, status.st_dev) ? kind : OTHER;
    }
    errno = saved;
    /* closedir does not go through close, so a directory's number may change hands unseen. */
    if (known && kind != DIRECTORY)
        known->kind = kind;
    return kind;
}

bool io_is_file(int fd)
{
    return fd > STDERR_FILENO && probe_is_active() && kind_of(fd) == FILE_ON_DISK;
}

const char *io_stream_call(int fd, const char *region)
{
    bool reads = strcmp(region, IO_READ) == 0;
    if (fd < 0 || !probe_is_active() || (!reads && strcmp(region, IO_WRITE) != 0))
        return NULL;
    if (kind_of(fd) == FILE_ON_DISK) /* a standard stream that was redirected */
        return region;
    return reads ? "stream read" : "stream write";
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool io_is_file_path(const char *path)
{
    return probe_is_active() && path && *path && !starts_with(path, "/proc/") &&
           !starts_with(path, "/sys/") &&
           (!starts_with(path, "/dev/") || starts_with(path, "/dev/shm/"));
}

io_descriptor *io_descriptor_of(int fd)
{
    return fd >= 0 && fd < MAX_DESCRIPTORS ? &descriptors[fd] : NULL;
}

void io_forget(int fd)
{
    io_descriptor *known = io_descriptor_of(fd);
    if (known && known->kind != UNKNOWN)
        *known = (io_descriptor){.kind = UNKNOWN};
}

/* Opening a named pipe waits for the other end, which is no time in the file system. */
void io_end_open(int fd)
{
    if (fd >= 0 && kind_of(fd) == OTHER)
        probe_drop_call();
    else
        probe_end_call(0);
}

const probe_module probe_io = {.name = "io"};
