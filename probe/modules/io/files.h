/* Which descriptors and paths are files. Only regular files count: no pipe, socket, device,
 * standard stream, or file of /proc and /sys. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "core/wrap.h"

#define IO_READ "file read"
#define IO_WRITE "file write"
#define IO_FLUSH "file flush"
#define IO_WAIT "file wait"
#define IO_OPEN "file open"
#define IO_CLOSE "file close"
#define IO_REMOVE "file remove"
#define IO_METADATA "file metadata"

/** What is known of one descriptor. */
typedef struct {
    const char *read_mark, *write_mark; /* for stdio.c, as are the next two */
    atomic_ushort users;
    atomic_bool is_contended;
    _Atomic unsigned char kind;
} io_descriptor;

/** False while the probe is not recording. */
bool io_is_file(int fd);
bool io_is_file_path(const char *path);

/** For the sampler, which has to know where a thread blocks: the name for IO_READ or IO_WRITE on a
 *  descriptor that does not count. NULL for any other region. */
const char *io_stream_call(int fd, const char *region);

/** Returns what `call` does, which is on such a descriptor. */
#define IO_RETURN_FROM_STREAM(fd, region, call)                                                    \
    do {                                                                                           \
        const char *wait = io_stream_call(fd, region);                                             \
        bool is_heard = wait && probe_begin_wait(wait, &wait);                                     \
        __auto_type outcome = call;                                                                \
        if (is_heard)                                                                              \
            probe_end_wait(&wait);                                                                 \
        return outcome;                                                                            \
    } while (0)

/** NULL for a number beyond those that are kept. */
io_descriptor *io_descriptor_of(int fd);

/** The number has been closed, or stands for something else now. */
void io_forget(int fd);

/** Ends a call of IO_OPEN, which gave `fd`. If that is no file, the call does not count. */
void io_end_open(int fd);

/** Of a result that is negative on failure. */
static inline uint64_t io_bytes(int64_t result)
{
    return result > 0 ? (uint64_t)result : 0;
}

/* NAME, and NAME64, which is the same on a 64-bit system. */
#define BOTH(macro, name, ...) macro(name, __VA_ARGS__) macro(name##64, __VA_ARGS__)

/* A function like printf, whose last named parameter is `format`, through its twin for a `list`. */
#define IO_VARIADIC(name, parameters, twin, arguments)                                             \
    PROBE_WRAPPER(int, name, parameters)                                                           \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, format);                                                                    \
        int result = wrap_##twin arguments;                                                        \
        va_end(list);                                                                              \
        return result;                                                                             \
    }
