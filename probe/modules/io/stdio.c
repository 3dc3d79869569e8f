/* Wrappers of stdio, which does not go through the wrapped system calls.
 *
 * A character takes a few nanoseconds while the stream's buffer lasts, and often no call at all,
 * since getc_unlocked and putc_unlocked are inlined. So getc and putc are timed only when they have
 * to go to the file. Each timed call marks the stream's places in its buffer, and the next one
 * counts what has passed since. */
#include <errno.h>
#include <string.h>

#include "modules/io/files.h"

typedef struct {
    FILE *stream;
    io_descriptor *descriptor; /* NULL unless this call is among its users */
    uint64_t read, written;    /* since the marks */
} stream_call;

static int fd_of(FILE *stream)
{
    int saved = errno, fd = stream ? fileno(stream) : -1;
    errno = saved;
    return fd;
}

static uint64_t passed(const char *base, const char *mark, const char *place)
{
    return mark && mark >= base && mark < place ? (uint64_t)(place - mark) : 0;
}

/* The marks are read without the stream's lock, so they are given up once two threads use it at the
 * same time. */
static stream_call take_unseen(FILE *stream)
{
    stream_call call = {stream, io_descriptor_of(fd_of(stream))};
    io_descriptor *d = call.descriptor;
    if (!d)
        return call;
    if (d->users++ > 0)
        d->is_contended = true;
    call.read = passed(stream->_IO_read_base, d->read_mark, stream->_IO_read_ptr);
    call.written = passed(stream->_IO_write_base, d->write_mark, stream->_IO_write_ptr);
    if (d->is_contended)
        call.read = call.written = 0;
    return call;
}

static void count_apart(const char *region, uint64_t *bytes)
{
    if (*bytes > 0 && probe_begin_call(region))
        probe_end_call(*bytes);
    *bytes = 0;
}

typedef enum { READS, WRITES, MOVES_NOTHING } direction;

/* Characters that went the other way than this call get a call of their own. */
static stream_call begin_stream_call(FILE *stream, direction way)
{
    stream_call call = take_unseen(stream);
    if (way != READS)
        count_apart(IO_READ, &call.read);
    if (way != WRITES)
        count_apart(IO_WRITE, &call.written);
    return call;
}

static void set_marks(const stream_call *call)
{
    if (!call->descriptor)
        return;
    call->descriptor->read_mark = call->stream->_IO_read_ptr;
    call->descriptor->write_mark = call->stream->_IO_write_ptr;
    call->descriptor->users--;
}

/* `bytes` may use `result`, and `before`, the stream's place of reading. */
#define WRAP_IF(condition, way, region, type, name, parameters, arguments, bytes)                  \
    PROBE_WRAPPER(type, name, parameters)                                                          \
    {                                                                                              \
        if (!(condition))                                                                          \
            return PROBE_REAL(name) arguments;                                                     \
        if (!io_is_file(fd_of(f)))                                                                 \
            IO_RETURN_FROM_STREAM(fd_of(f), region, PROBE_REAL(name) arguments);                   \
        stream_call call = begin_stream_call(f, way);                                              \
        __attribute__((unused)) const read_place before = {f->_IO_read_ptr, f->_IO_read_end};      \
        bool is_timed = probe_begin_call(region);                                                  \
        type result = PROBE_REAL(name) arguments;                                                  \
        if (is_timed)                                                                              \
            probe_end_call(call.read + call.written + (bytes));                                    \
        set_marks(&call);                                                                          \
        return result;                                                                             \
    }

typedef struct {
    const char *next, *end;
} read_place;

/* fscanf does not say how much it has read. This takes it to refill the buffer at most once. */
static uint64_t scanned(read_place before, const FILE *f)
{
    if (before.next && f->_IO_read_ptr >= before.next && f->_IO_read_end == before.end)
        return (uint64_t)(f->_IO_read_ptr - before.next);
    return (uint64_t)(before.end - before.next) + (uint64_t)(f->_IO_read_ptr - f->_IO_read_base);
}

#define READ(...) WRAP_IF(true, READS, IO_READ, __VA_ARGS__)
#define WRITE(...) WRAP_IF(true, WRITES, IO_WRITE, __VA_ARGS__)
#define OTHER(region, ...) WRAP_IF(true, MOVES_NOTHING, region, __VA_ARGS__, 0)
#define SEEKS(name, parameters, arguments) OTHER(IO_METADATA, int, name, parameters, arguments)
#define GETS(name)                                                                                 \
    WRAP_IF(f->_IO_read_ptr >= f->_IO_read_end, READS, IO_READ, int, name, (FILE * f), (f),        \
            result != EOF)
#define PUTS(name)                                                                                 \
    WRAP_IF(f->_IO_write_ptr >= f->_IO_write_end, WRITES, IO_WRITE, int, name, (int c, FILE *f),   \
            (c, f), result != EOF)
#define SCANS(name, twin)                                                                          \
    READ(int, twin, (FILE * f, const char *format, va_list list), (f, format, list),               \
         scanned(before, f))                                                                       \
    IO_VARIADIC(name, (FILE * f, const char *format, ...), twin, (f, format, list))

// clang-format off
READ(size_t, fread, (void *to, size_t size, size_t n, FILE *f), (to, size, n, f), result * size)
READ(size_t, fread_unlocked, (void *to, size_t size, size_t n, FILE *f), (to, size, n, f), result * size)
READ(size_t, __fread_chk, (void *to, size_t room, size_t size, size_t n, FILE *f), (to, room, size, n, f), result * size)
READ(size_t, __fread_unlocked_chk, (void *to, size_t room, size_t size, size_t n, FILE *f), (to, room, size, n, f), result * size)
READ(char *, fgets, (char *to, int n, FILE *f), (to, n, f), result ? strlen(result) : 0)
READ(char *, fgets_unlocked, (char *to, int n, FILE *f), (to, n, f), result ? strlen(result) : 0)
READ(char *, __fgets_chk, (char *to, size_t room, int n, FILE *f), (to, room, n, f), result ? strlen(result) : 0)
READ(char *, __fgets_unlocked_chk, (char *to, size_t room, int n, FILE *f), (to, room, n, f), result ? strlen(result) : 0)
READ(ssize_t, getline, (char **line, size_t *room, FILE *f), (line, room, f), io_bytes(result))
READ(ssize_t, getdelim, (char **line, size_t *room, int end, FILE *f), (line, room, end, f), io_bytes(result))
READ(ssize_t, __getdelim, (char **line, size_t *room, int end, FILE *f), (line, room, end, f), io_bytes(result))
READ(int, __uflow, (FILE *f), (f), result != EOF)
GETS(getc) GETS(getc_unlocked) GETS(fgetc) GETS(fgetc_unlocked) GETS(_IO_getc)
SCANS(fscanf, vfscanf)
SCANS(__isoc99_fscanf, __isoc99_vfscanf)
SCANS(__isoc23_fscanf, __isoc23_vfscanf)

WRITE(size_t, fwrite, (const void *from, size_t size, size_t n, FILE *f), (from, size, n, f), result * size)
WRITE(size_t, fwrite_unlocked, (const void *from, size_t size, size_t n, FILE *f), (from, size, n, f), result * size)
WRITE(int, fputs, (const char *text, FILE *f), (text, f), result < 0 ? 0 : strlen(text))
WRITE(int, fputs_unlocked, (const char *text, FILE *f), (text, f), result < 0 ? 0 : strlen(text))
WRITE(int, vfprintf, (FILE *f, const char *format, va_list list), (f, format, list), io_bytes(result))
WRITE(int, __vfprintf_chk, (FILE *f, int flag, const char *format, va_list list), (f, flag, format, list), io_bytes(result))
IO_VARIADIC(fprintf, (FILE *f, const char *format, ...), vfprintf, (f, format, list))
IO_VARIADIC(__fprintf_chk, (FILE *f, int flag, const char *format, ...), __vfprintf_chk, (f, flag, format, list))
WRITE(int, __overflow, (FILE *f, int c), (f, c), c != EOF && result != EOF)
PUTS(putc) PUTS(putc_unlocked) PUTS(fputc) PUTS(fputc_unlocked) PUTS(_IO_putc)

OTHER(IO_FLUSH, int, fflush, (FILE *f), (f))
OTHER(IO_FLUSH, int, fflush_unlocked, (FILE *f), (f))
SEEKS(fseek, (FILE *f, long offset, int whence), (f, offset, whence))
BOTH(SEEKS, fseeko, (FILE *f, off_t offset, int whence), (f, offset, whence))
BOTH(SEEKS, fsetpos, (FILE *f, const void *place), (f, place))
    // clang-format on

    /* A seek to the start that also clears the stream's error. */
    PROBE_WRAPPER(void, rewind, (FILE * f))
{
    if (!io_is_file(fd_of(f))) {
        PROBE_REAL(rewind)(f);
        return;
    }
    stream_call call = begin_stream_call(f, MOVES_NOTHING);
    bool is_timed = probe_begin_call(IO_METADATA);
    PROBE_REAL(rewind)(f);
    if (is_timed)
        probe_end_call(0);
    set_marks(&call);
}

PROBE_WRAPPER(int, fclose, (FILE * f))
{
    int fd = fd_of(f);
    bool is_file = io_is_file(fd);
    if (is_file)
        begin_stream_call(f, MOVES_NOTHING);
    bool is_timed = is_file && probe_begin_call(IO_CLOSE);
    int result = PROBE_REAL(fclose)(f);
    if (is_timed)
        probe_end_call(0);
    io_forget(fd);
    return result;
}

PROBE_WRAPPER(int, pclose, (FILE * f))
{
    int fd = fd_of(f), result = PROBE_REAL(pclose)(f);
    io_forget(fd);
    return result;
}
