/* Wrappers of libc's file I/O. stdio does not go through the wrapped system calls, so it has its
 * own. Only regular files count: no pipe, socket, standard stream, or file of /proc and /sys. */
#include <errno.h>
#include <linux/magic.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/wrap.h"

enum { UNKNOWN, FILE_ON_DISK, OTHER };
static _Atomic unsigned char kinds[4096]; /* by descriptor */

static const char READ[] = "file read", WRITE[] = "file write", FLUSH[] = "file flush";

static bool is_file(int fd)
{
    bool is_kept = fd < (int)sizeof kinds;
    if (fd <= STDERR_FILENO || (is_kept && kinds[fd] != UNKNOWN))
        return fd > STDERR_FILENO && kinds[fd] == FILE_ON_DISK;
    int saved = errno;
    struct stat status;
    struct statfs system;
    bool is_open = fstat(fd, &status) == 0;
    bool counts = is_open && S_ISREG(status.st_mode) && fstatfs(fd, &system) == 0 &&
                  system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC;
    if (is_kept && is_open)
        kinds[fd] = counts ? FILE_ON_DISK : OTHER;
    errno = saved;
    return counts;
}

static void forget(int fd)
{
    if (fd >= 0 && fd < (int)sizeof kinds)
        kinds[fd] = UNKNOWN;
}

static int descriptor_of(FILE *stream)
{
    int saved = errno, fd = stream ? fileno(stream) : -1;
    errno = saved;
    return fd;
}

#define WRAP_AND(after, type, name, parameters, arguments, region, fd, bytes)                      \
    PROBE_WRAPPER(type, name, parameters)                                                          \
    {                                                                                              \
        int own = fd;                                                                              \
        const char *label = region;                                                                \
        bool is_timed = label && probe_is_active() && is_file(own) && probe_begin_call(label);     \
        type result = PROBE_REAL(name) arguments;                                                  \
        int64_t moved = is_timed ? (int64_t)(bytes) : 0;                                           \
        if (is_timed)                                                                              \
            probe_end_call(moved > 0 ? (uint64_t)moved : 0);                                       \
        after;                                                                                     \
        return result;                                                                             \
    }
#define WRAP(...) WRAP_AND((void)0, __VA_ARGS__)

// clang-format off
WRAP(ssize_t, read, (int fd, void *to, size_t n), (fd, to, n), READ, fd, result)
WRAP(ssize_t, __read_chk, (int fd, void *to, size_t n, size_t room), (fd, to, n, room), READ, fd, result)
WRAP(ssize_t, pread, (int fd, void *to, size_t n, off_t at), (fd, to, n, at), READ, fd, result)
WRAP(ssize_t, pread64, (int fd, void *to, size_t n, off64_t at), (fd, to, n, at), READ, fd, result)
WRAP(ssize_t, __pread_chk, (int fd, void *to, size_t n, off_t at, size_t room), (fd, to, n, at, room), READ, fd, result)
WRAP(ssize_t, __pread64_chk, (int fd, void *to, size_t n, off64_t at, size_t room), (fd, to, n, at, room), READ, fd, result)
WRAP(ssize_t, readv, (int fd, const struct iovec *v, int n), (fd, v, n), READ, fd, result)
WRAP(ssize_t, preadv, (int fd, const struct iovec *v, int n, off_t at), (fd, v, n, at), READ, fd, result)
WRAP(ssize_t, preadv64, (int fd, const struct iovec *v, int n, off64_t at), (fd, v, n, at), READ, fd, result)
WRAP(ssize_t, preadv2, (int fd, const struct iovec *v, int n, off_t at, int flags), (fd, v, n, at, flags), READ, fd, result)
WRAP(ssize_t, preadv64v2, (int fd, const struct iovec *v, int n, off64_t at, int flags), (fd, v, n, at, flags), READ, fd, result)
WRAP(ssize_t, write, (int fd, const void *from, size_t n), (fd, from, n), WRITE, fd, result)
WRAP(ssize_t, pwrite, (int fd, const void *from, size_t n, off_t at), (fd, from, n, at), WRITE, fd, result)
WRAP(ssize_t, pwrite64, (int fd, const void *from, size_t n, off64_t at), (fd, from, n, at), WRITE, fd, result)
WRAP(ssize_t, writev, (int fd, const struct iovec *v, int n), (fd, v, n), WRITE, fd, result)
WRAP(ssize_t, pwritev, (int fd, const struct iovec *v, int n, off_t at), (fd, v, n, at), WRITE, fd, result)
WRAP(ssize_t, pwritev64, (int fd, const struct iovec *v, int n, off64_t at), (fd, v, n, at), WRITE, fd, result)
WRAP(ssize_t, pwritev2, (int fd, const struct iovec *v, int n, off_t at, int flags), (fd, v, n, at, flags), WRITE, fd, result)
WRAP(ssize_t, pwritev64v2, (int fd, const struct iovec *v, int n, off64_t at, int flags), (fd, v, n, at, flags), WRITE, fd, result)
WRAP(ssize_t, copy_file_range, (int from, off64_t *at, int to, off64_t *to_at, size_t n, unsigned flags), (from, at, to, to_at, n, flags), WRITE, to, result)
WRAP(int, fsync, (int fd), (fd), FLUSH, fd, 0)
WRAP(int, fdatasync, (int fd), (fd), FLUSH, fd, 0)
WRAP_AND(forget(own), int, close, (int fd), (fd), "file close", fd, 0)

WRAP(size_t, fread, (void *to, size_t size, size_t n, FILE *f), (to, size, n, f), READ, descriptor_of(f), result * size)
WRAP(size_t, __fread_chk, (void *to, size_t room, size_t size, size_t n, FILE *f), (to, room, size, n, f), READ, descriptor_of(f), result * size)
WRAP(char *, fgets, (char *to, int n, FILE *f), (to, n, f), READ, descriptor_of(f), result ? strlen(result) : 0)
WRAP(char *, __fgets_chk, (char *to, size_t room, int n, FILE *f), (to, room, n, f), READ, descriptor_of(f), result ? strlen(result) : 0)
WRAP(ssize_t, getline, (char **line, size_t *room, FILE *f), (line, room, f), READ, descriptor_of(f), result)
WRAP(ssize_t, getdelim, (char **line, size_t *room, int end, FILE *f), (line, room, end, f), READ, descriptor_of(f), result)
WRAP(ssize_t, __getdelim, (char **line, size_t *room, int end, FILE *f), (line, room, end, f), READ, descriptor_of(f), result)
WRAP(size_t, fwrite, (const void *from, size_t size, size_t n, FILE *f), (from, size, n, f), WRITE, descriptor_of(f), result * size)
WRAP(int, fputs, (const char *text, FILE *f), (text, f), WRITE, descriptor_of(f), result < 0 ? 0 : strlen(text))
WRAP(int, vfprintf, (FILE *f, const char *format, va_list list), (f, format, list), WRITE, descriptor_of(f), result)
WRAP(int, __vfprintf_chk, (FILE *f, int flag, const char *format, va_list list), (f, flag, format, list), WRITE, descriptor_of(f), result)
WRAP(size_t, fread_unlocked, (void *to, size_t size, size_t n, FILE *f), (to, size, n, f), READ, descriptor_of(f), result * size)
WRAP(size_t, fwrite_unlocked, (const void *from, size_t size, size_t n, FILE *f), (from, size, n, f), WRITE, descriptor_of(f), result * size)
WRAP(int, fflush, (FILE *f), (f), FLUSH, descriptor_of(f), 0)
WRAP_AND(forget(own), int, fclose, (FILE *f), (f), "file close", descriptor_of(f), 0)

/* These too leave a descriptor's number to something else, and do not go through close. */
WRAP_AND(forget(to), int, dup2, (int from, int to), (from, to), NULL, -1, 0)
WRAP_AND(forget(to), int, dup3, (int from, int to, int flags), (from, to, flags), NULL, -1, 0)
WRAP_AND(forget(own), int, pclose, (FILE *f), (f), NULL, descriptor_of(f), 0)
WRAP_AND(forget(own), FILE *, freopen, (const char *path, const char *mode, FILE *f), (path, mode, f), NULL, descriptor_of(f), 0)
WRAP_AND(forget(own), FILE *, freopen64, (const char *path, const char *mode, FILE *f), (path, mode, f), NULL, descriptor_of(f), 0)
// clang-format on

PROBE_API int wrap_fprintf(FILE *f, const char *format, ...) __asm__("fprintf");
int wrap_fprintf(FILE *f, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    int result = wrap_vfprintf(f, format, list);
    va_end(list);
    return result;
}

PROBE_API int wrap___fprintf_chk(FILE *f, int flag, const char *format,
                                 ...) __asm__("__fprintf_chk");
int wrap___fprintf_chk(FILE *f, int flag, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    int result = wrap___vfprintf_chk(f, flag, format, list);
    va_end(list);
    return result;
}

const probe_module probe_io = {.name = "io"};
