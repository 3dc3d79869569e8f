#include "base/stream.h"

#include <errno.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/context.h"
#include "base/unpack.h"

enum { CHUNK_BYTES = 64 << 10 };

struct tr_stream {
    char *path;
    gzFile file;
    tr_unpacker *unpacker; /* NULL unless the file is compressed with something other than gzip */
    char *packed;          /* for that: the last chunk of the file */
    size_t waiting_bytes;  /* in the first such chunk, until the unpacker has taken it */
    size_t packed_bytes;   /* that it has taken */
    char *buffer;          /* bytes [start, end) are read but not consumed */
    size_t capacity, start, end;
    size_t line;
    size_t inflated_bytes, reported_kib;
    int *progress_kib;
    bool at_end, line_is_open;
    char *failure;
};

static void check_read(tr_stream *in)
{
    int status = Z_OK;
    gzerror(in->file, &status);
    if (in->failure)
        return;
    if (status == Z_ERRNO)
        in->failure = g_strdup(g_strerror(errno));
    else if (status == Z_BUF_ERROR)
        in->failure = g_strdup("the gzip stream is cut off");
    else if (status != Z_OK)
        in->failure = g_strdup("the gzip stream is corrupt");
    else if (tr_is_cancelled())
        in->failure = g_strdup("cancelled");

    size_t stored_bytes = in->unpacker         ? in->packed_bytes
                          : gzdirect(in->file) ? in->inflated_bytes
                                               : (size_t)gzoffset(in->file);
    if (!in->failure && in->inflated_bytes > TR_INFLATION_GRACE_BYTES &&
        in->inflated_bytes / TR_MAX_INFLATION > stored_bytes)
        in->failure = g_strdup_printf(
            "the compressed data expand past the limit of %d times its size", TR_MAX_INFLATION);
    if (in->progress_kib && stored_bytes != (size_t)-1) {
        g_atomic_int_add(in->progress_kib, (int)(stored_bytes / 1024 - in->reported_kib));
        in->reported_kib = stored_bytes / 1024;
    }
}

static void fail_with(tr_stream *in, GError *error)
{
    if (error)
        in->failure = g_strdup(error->message);
    g_clear_error(&error);
}

static size_t read_chunk(tr_stream *in, char *to)
{
    GError *error = NULL;
    int got = in->unpacker ? (int)tr_unpack(in->unpacker, to, CHUNK_BYTES, &error)
                           : gzread(in->file, to, CHUNK_BYTES);
    fail_with(in, error);
    return (size_t)MAX(got, 0);
}

/* Reads one more chunk behind the unconsumed bytes, which it moves to the front. */
static void refill(tr_stream *in)
{
    if (in->start > 0) {
        memmove(in->buffer, in->buffer + in->start, in->end - in->start);
        in->end -= in->start;
        in->start = 0;
    }
    size_t needed = in->end + CHUNK_BYTES + TR_STREAM_PADDING;
    if (needed > in->capacity) {
        in->capacity = needed + needed / 2;
        in->buffer = g_realloc(in->buffer, in->capacity);
    }
    size_t got = read_chunk(in, in->buffer + in->end);
    in->end += got;
    in->inflated_bytes += got;
    check_read(in);
    in->at_end = got < CHUNK_BYTES || in->failure;
}

static tr_str next_packed(void *data)
{
    tr_stream *in = data;
    int got =
        in->waiting_bytes > 0 ? (int)in->waiting_bytes : gzread(in->file, in->packed, CHUNK_BYTES);
    in->waiting_bytes = 0;
    in->packed_bytes += (size_t)MAX(got, 0);
    return (tr_str){in->packed, (size_t)MAX(got, 0)};
}

/* The file may be a pipe, so the chunk that was read is handed on. */
static void start_unpacking(tr_stream *in, const char *compression)
{
    in->packed = memcpy(g_malloc(CHUNK_BYTES), in->buffer, in->end);
    in->waiting_bytes = in->end;
    in->end = in->inflated_bytes = 0;
    GError *error = NULL;
    in->unpacker = tr_unpacker_new(compression, next_packed, in, &error);
    fail_with(in, error);
    in->at_end = true;
    if (in->unpacker)
        refill(in);
}

tr_stream *tr_stream_open(const char *path, int *progress_kib, GError **error)
{
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    tr_stream *in = g_new0(tr_stream, 1);
    in->path = g_strdup(path);
    in->file = file;
    in->progress_kib = progress_kib;
    refill(in);
    const char *compression = in->failure ? NULL : tr_compression_of(tr_stream_head(in));
    if (compression)
        start_unpacking(in, compression);
    tr_str head = tr_stream_head(in);
    if (tr_str_skip(&head, "\xEF\xBB\xBF"))
        in->start = in->end - head.size;
    return in;
}

void tr_stream_close(tr_stream *in)
{
    g_clear_pointer(&in->unpacker, tr_unpacker_free);
    g_free(in->packed);
    gzclose(in->file);
    g_free(in->failure);
    g_free(in->buffer);
    g_free(in->path);
    g_free(in);
}

const char *tr_stream_path(const tr_stream *in)
{
    return in->path;
}

bool tr_stream_is_compressed(const tr_stream *in)
{
    return in->packed || !gzdirect(in->file);
}

tr_str tr_stream_head(const tr_stream *in)
{
    return tr_str_between(in->buffer + in->start, in->buffer + in->end);
}

const char *tr_fault_of_line_ends(tr_str head)
{
    return tr_str_holds(head, "\r") && !tr_str_holds(head, "\n") &&
                   !memchr(head.at, '\0', head.size)
               ? "the lines end in CR alone; save the file with LF or CRLF"
               : NULL;
}

bool tr_require_utf8(const char *path, const char *text, GError **error)
{
    if (g_utf8_validate(text, -1, NULL))
        return true;
    g_autofree char *escaped = g_strescape(text, NULL);
    return tr_fail(error, TR_ERROR_INPUT, "%s: '%.80s' is not UTF-8; " TR_UTF8_ADVICE, path,
                   escaped);
}

bool tr_stream_line(tr_stream *in, tr_str *line)
{
    const char *stop = memchr(in->buffer + in->start, '\n', in->end - in->start);
    while (!stop && !in->at_end) {
        size_t searched = in->end - in->start;
        if (searched > TR_MAX_LINE_BYTES) {
            in->line++;
            in->failure = g_strdup_printf("the line is longer than the limit of %d MiB",
                                          TR_MAX_LINE_BYTES >> 20);
            in->at_end = true;
            return false;
        }
        refill(in);
        stop = memchr(in->buffer + searched, '\n', in->end - searched);
    }
    if (!stop && (in->start == in->end || in->failure))
        return false;

    in->line++;
    in->line_is_open = !stop;
    *line = tr_str_between(in->buffer + in->start, stop ? stop : in->buffer + in->end);
    in->start += line->size + (stop != NULL);
    if (line->size > 0 && line->at[line->size - 1] == '\r')
        line->size--;
    return true;
}

bool tr_stream_line_is_open(const tr_stream *in)
{
    return in->line_is_open;
}

bool tr_stream_chunk(tr_stream *in, tr_str *chunk)
{
    if (in->start == in->end && !in->at_end)
        refill(in);
    *chunk = tr_stream_head(in);
    in->start = in->end;
    return chunk->size > 0 && !in->failure;
}

bool tr_stream_rest(tr_stream *in, tr_str *rest, GError **error)
{
    while (!in->at_end) {
        if (in->end - in->start > TR_MAX_DOCUMENT_BYTES)
            return tr_fail_at(error, in, "the file is larger than the limit of %d MiB",
                              TR_MAX_DOCUMENT_BYTES >> 20);
        refill(in);
    }
    memset(in->buffer + in->end, 0, TR_STREAM_PADDING);
    *rest = tr_stream_head(in);
    in->start = in->end;
    return tr_stream_ok(in, error);
}

bool tr_stream_ok(const tr_stream *in, GError **error)
{
    return !in->failure || tr_fail_at(error, in, "%s", in->failure);
}

bool tr_stream_blame(const tr_stream *in, GError **error)
{
    if (in->line > 0)
        g_prefix_error(error, "%s:%zu: ", in->path, in->line);
    else
        g_prefix_error(error, "%s: ", in->path);
    return false;
}
