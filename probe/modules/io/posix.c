/* Wrappers of the calls that take a descriptor. */
#include <aio.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "modules/io/files.h"

/* The call is timed if `region` is not NULL. `bytes` may use `result`; `after` is a statement. */
#define WRAP_AND(after, type, name, parameters, arguments, region, bytes)                          \
    PROBE_WRAPPER(type, name, parameters)                                                          \
    {                                                                                              \
        const char *label = region;                                                                \
        bool is_timed = label && probe_begin_call(label);                                          \
        type result = PROBE_REAL(name) arguments;                                                  \
        if (is_timed)                                                                              \
            probe_end_call(bytes);                                                                 \
        after;                                                                                     \
        return result;                                                                             \
    }
#define WRAP(...) WRAP_AND((void)0, __VA_ARGS__)
#define MOVES(name, parameters, arguments, region)                                                 \
    WRAP(ssize_t, name, parameters, arguments, region, io_bytes(result))

/* The calls that also take pipes, sockets and terminals. */
#define STREAMS(name, parameters, arguments, region)                                               \
    PROBE_WRAPPER(ssize_t, name, parameters)                                                       \
    {                                                                                              \
        if (!io_is_file(fd))                                                                       \
            IO_RETURN_FROM_STREAM(fd, region, PROBE_REAL(name) arguments);                         \
        bool is_timed = probe_begin_call(region);                                                  \
        ssize_t result = PROBE_REAL(name) arguments;                                               \
        if (is_timed)                                                                              \
            probe_end_call(io_bytes(result));                                                      \
        return result;                                                                             \
    }

static const char *if_file(int fd, const char *region)
{
    return io_is_file(fd) ? region : NULL;
}

/* From file to file, the bytes count once. */
static const char *copying(int from, int to)
{
    return io_is_file(to) ? IO_WRITE : if_file(from, IO_READ);
}

static const char *awaiting(const struct aiocb *const *jobs, int count)
{
    for (int i = 0; i < count; i++)
        if (jobs[i] && io_is_file(jobs[i]->aio_fildes))
            return IO_WAIT;
    return NULL;
}

#define RETURNS_INT(name, parameters, arguments, region)                                           \
    WRAP(int, name, parameters, arguments, region, 0)

/* The job belongs to another thread once it is handed over, so its size is read before. */
#define SUBMITS(name, region)                                                                      \
    PROBE_WRAPPER(int, name, (struct aiocb * job))                                                 \
    {                                                                                              \
        size_t bytes = job->aio_nbytes;                                                            \
        bool is_timed = io_is_file(job->aio_fildes) && probe_begin_call(region);                   \
        int result = PROBE_REAL(name)(job);                                                        \
        if (is_timed)                                                                              \
            probe_end_call(result == 0 ? bytes : 0);                                               \
        return result;                                                                             \
    }

// clang-format off
STREAMS(read, (int fd, void *to, size_t n), (fd, to, n), IO_READ)
STREAMS(__read_chk, (int fd, void *to, size_t n, size_t room), (fd, to, n, room), IO_READ)
BOTH(MOVES, pread, (int fd, void *to, size_t n, off_t at), (fd, to, n, at), if_file(fd, IO_READ))
MOVES(__pread_chk, (int fd, void *to, size_t n, off_t at, size_t room), (fd, to, n, at, room), if_file(fd, IO_READ))
MOVES(__pread64_chk, (int fd, void *to, size_t n, off_t at, size_t room), (fd, to, n, at, room), if_file(fd, IO_READ))
STREAMS(readv, (int fd, const struct iovec *v, int n), (fd, v, n), IO_READ)
BOTH(MOVES, preadv, (int fd, const struct iovec *v, int n, off_t at), (fd, v, n, at), if_file(fd, IO_READ))

STREAMS(write, (int fd, const void *from, size_t n), (fd, from, n), IO_WRITE)
BOTH(MOVES, pwrite, (int fd, const void *from, size_t n, off_t at), (fd, from, n, at), if_file(fd, IO_WRITE))
STREAMS(writev, (int fd, const struct iovec *v, int n), (fd, v, n), IO_WRITE)
BOTH(MOVES, pwritev, (int fd, const struct iovec *v, int n, off_t at), (fd, v, n, at), if_file(fd, IO_WRITE))
#if __GLIBC_PREREQ(2, 27)
MOVES(preadv2, (int fd, const struct iovec *v, int n, off_t at, int flags), (fd, v, n, at, flags), if_file(fd, IO_READ))
MOVES(preadv64v2, (int fd, const struct iovec *v, int n, off_t at, int flags), (fd, v, n, at, flags), if_file(fd, IO_READ))
MOVES(pwritev2, (int fd, const struct iovec *v, int n, off_t at, int flags), (fd, v, n, at, flags), if_file(fd, IO_WRITE))
MOVES(pwritev64v2, (int fd, const struct iovec *v, int n, off_t at, int flags), (fd, v, n, at, flags), if_file(fd, IO_WRITE))
MOVES(copy_file_range, (int from, off_t *at, int to, off_t *to_at, size_t n, unsigned flags), (from, at, to, to_at, n, flags), copying(from, to))
#endif
MOVES(splice, (int from, off_t *at, int to, off_t *to_at, size_t n, unsigned flags), (from, at, to, to_at, n, flags), copying(from, to))
BOTH(MOVES, sendfile, (int to, int from, off_t *at, size_t n), (to, from, at, n), copying(from, to))
WRAP(int, vdprintf, (int fd, const char *format, va_list list), (fd, format, list), if_file(fd, IO_WRITE), io_bytes(result))
WRAP(int, __vdprintf_chk, (int fd, int flag, const char *format, va_list list), (fd, flag, format, list), if_file(fd, IO_WRITE), io_bytes(result))
IO_VARIADIC(dprintf, (int fd, const char *format, ...), vdprintf, (fd, format, list))
IO_VARIADIC(__dprintf_chk, (int fd, int flag, const char *format, ...), __vdprintf_chk, (fd, flag, format, list))

BOTH(SUBMITS, aio_read, IO_READ)
BOTH(SUBMITS, aio_write, IO_WRITE)
BOTH(RETURNS_INT, aio_suspend, (const struct aiocb *const *jobs, int n, const struct timespec *limit), (jobs, n, limit), awaiting(jobs, n))

RETURNS_INT(fsync, (int fd), (fd), if_file(fd, IO_FLUSH))
RETURNS_INT(fdatasync, (int fd), (fd), if_file(fd, IO_FLUSH))
RETURNS_INT(syncfs, (int fd), (fd), IO_FLUSH)
RETURNS_INT(sync_file_range, (int fd, off_t at, off_t n, unsigned flags), (fd, at, n, flags), if_file(fd, IO_FLUSH))
RETURNS_INT(msync, (void *start, size_t n, int flags), (start, n, flags), flags & MS_SYNC ? IO_FLUSH : NULL)
BOTH(RETURNS_INT, ftruncate, (int fd, off_t n), (fd, n), if_file(fd, IO_METADATA))
BOTH(RETURNS_INT, fallocate, (int fd, int mode, off_t at, off_t n), (fd, mode, at, n), if_file(fd, IO_METADATA))
BOTH(RETURNS_INT, posix_fallocate, (int fd, off_t at, off_t n), (fd, at, n), if_file(fd, IO_METADATA))

/* These leave a descriptor's number to something else. */
WRAP_AND(io_forget(fd), int, close, (int fd), (fd), if_file(fd, IO_CLOSE), 0)
WRAP_AND(io_forget(to), int, dup2, (int from, int to), (from, to), NULL, 0)
WRAP_AND(io_forget(to), int, dup3, (int from, int to, int flags), (from, to, flags), NULL, 0)
// clang-format on
