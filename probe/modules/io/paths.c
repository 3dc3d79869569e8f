/* Wrappers of the calls that take a path: opening, removing, and other work on metadata. */
#include <dirent.h>
#include <fcntl.h>

#include "modules/io/files.h"

/* `fd` is an expression of `result`. */
#define OPENS_AS(type, fd, name, parameters, arguments, path)                                      \
    PROBE_WRAPPER(type, name, parameters)                                                          \
    {                                                                                              \
        bool is_timed = io_is_file_path(path) && probe_begin_call(IO_OPEN);                        \
        type result = PROBE_REAL(name) arguments;                                                  \
        io_forget(fd);                                                                             \
        if (is_timed)                                                                              \
            io_end_open(fd);                                                                       \
        return result;                                                                             \
    }
#define OPENS(...) OPENS_AS(int, result, __VA_ARGS__)
#define OPENS_STREAM(...) OPENS_AS(FILE *, result ? fileno(result) : -1, __VA_ARGS__)

static mode_t mode_for(int flags, va_list list)
{
    return flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(list, mode_t) : 0;
}

/* open and openat, which have a mode after their flags only if they may create the file. */
#define OPENS_WITH_MODE(name, parameters, arguments)                                               \
    PROBE_WRAPPER(int, name, parameters)                                                           \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, flags);                                                                     \
        mode_t mode = mode_for(flags, list);                                                       \
        va_end(list);                                                                              \
        bool is_timed = io_is_file_path(path) && probe_begin_call(IO_OPEN);                        \
        int fd = PROBE_REAL(name) arguments;                                                       \
        io_forget(fd);                                                                             \
        if (is_timed)                                                                              \
            io_end_open(fd);                                                                       \
        return fd;                                                                                 \
    }

#define ON_PATH(type, region, name, parameters, arguments)                                         \
    PROBE_WRAPPER(type, name, parameters)                                                          \
    {                                                                                              \
        bool is_timed = io_is_file_path(path) && probe_begin_call(region);                         \
        type result = PROBE_REAL(name) arguments;                                                  \
        if (is_timed)                                                                              \
            probe_end_call(0);                                                                     \
        return result;                                                                             \
    }
#define REMOVES(...) ON_PATH(int, IO_REMOVE, __VA_ARGS__)
#define METADATA(...) ON_PATH(int, IO_METADATA, __VA_ARGS__)

// clang-format off
BOTH(OPENS_WITH_MODE, open, (const char *path, int flags, ...), (path, flags, mode))
BOTH(OPENS_WITH_MODE, openat, (int dir, const char *path, int flags, ...), (dir, path, flags, mode))
OPENS(__open_2, (const char *path, int flags), (path, flags), path)
OPENS(__open64_2, (const char *path, int flags), (path, flags), path)
OPENS(__openat_2, (int dir, const char *path, int flags), (dir, path, flags), path)
OPENS(__openat64_2, (int dir, const char *path, int flags), (dir, path, flags), path)
BOTH(OPENS, creat, (const char *path, mode_t mode), (path, mode), path)
BOTH(OPENS, mkstemp, (char *path), (path), path)
BOTH(OPENS, mkostemp, (char *path, int flags), (path, flags), path)
BOTH(OPENS, mkstemps, (char *path, int suffix), (path, suffix), path)
BOTH(OPENS_STREAM, fopen, (const char *path, const char *mode), (path, mode), path)
BOTH(OPENS_STREAM, freopen, (const char *path, const char *mode, FILE *f), (path, mode, f), path)
BOTH(OPENS_STREAM, tmpfile, (void), (), P_tmpdir)

REMOVES(unlink, (const char *path), (path))
REMOVES(unlinkat, (int dir, const char *path, int flags), (dir, path, flags))
REMOVES(remove, (const char *path), (path))
REMOVES(rmdir, (const char *path), (path))

ON_PATH(DIR *, IO_METADATA, opendir, (const char *path), (path))
METADATA(mkdir, (const char *path, mode_t mode), (path, mode))
METADATA(mkdirat, (int dir, const char *path, mode_t mode), (dir, path, mode))
METADATA(rename, (const char *path, const char *to), (path, to))
METADATA(renameat, (int dir, const char *path, int to_dir, const char *to), (dir, path, to_dir, to))
METADATA(access, (const char *path, int mode), (path, mode))
METADATA(faccessat, (int dir, const char *path, int mode, int flags), (dir, path, mode, flags))
BOTH(METADATA, truncate, (const char *path, off_t n), (path, n))
#if __GLIBC_PREREQ(2, 33)
BOTH(METADATA, stat, (const char *path, void *status), (path, status))
BOTH(METADATA, lstat, (const char *path, void *status), (path, status))
BOTH(METADATA, fstatat, (int dir, const char *path, void *status, int flags), (dir, path, status, flags))
#endif
#if __GLIBC_PREREQ(2, 28)
METADATA(renameat2, (int dir, const char *path, int to_dir, const char *to, unsigned flags), (dir, path, to_dir, to, flags))
METADATA(statx, (int dir, const char *path, int flags, unsigned mask, void *status), (dir, path, flags, mask, status))
#endif

/* What programs call that were built with glibc before 2.33. */
BOTH(METADATA, __xstat, (int version, const char *path, void *status), (version, path, status))
BOTH(METADATA, __lxstat, (int version, const char *path, void *status), (version, path, status))
BOTH(METADATA, __fxstatat, (int version, int dir, const char *path, void *status, int flags), (version, dir, path, status, flags))
// clang-format on
