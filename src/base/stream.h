/* A file being read, compressed or not, by lines or whole. It knows its place, for error messages.
 */
#pragma once

#include "base/error.h"
#include "base/str.h"

typedef struct tr_stream tr_stream;

/** Opens `path`. If `progress_kib` is given, the stream adds to it, atomically, what it reads. */
tr_stream *tr_stream_open(const char *path, int *progress_kib, GError **error);
void tr_stream_close(tr_stream *in);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_stream, tr_stream_close)

const char *tr_stream_path(const tr_stream *in);
bool tr_stream_is_compressed(const tr_stream *in);

enum { TR_HEAD_BYTES = 60 << 10 }; /* a shorter head is the whole file */

/** The first 64 KiB or so, less a byte-order mark, to tell the format by. Consumes nothing. */
tr_str tr_stream_head(const tr_stream *in);

/** What is wrong with a text whose lines end in CR alone, as an old Mac's do; otherwise NULL. */
const char *tr_fault_of_line_ends(tr_str head);

#define TR_UTF8_ADVICE "save the file as UTF-8, or convert it with iconv"

/** Fails, naming the file and the text, unless that is UTF-8. */
bool tr_require_utf8(const char *path, const char *text, GError **error);

/** The next line without its LF or CRLF, valid until the next call. False at the end of the input
 *  and on failure, which tr_stream_ok tells apart. */
bool tr_stream_line(tr_stream *in, tr_str *line);

/** True if the line just read is the last and has no line end: the sign of a cut-off file. */
bool tr_stream_line_is_open(const tr_stream *in);

/** The next piece of the input, of any size but 0, valid until the next call. False as for lines.
 */
bool tr_stream_chunk(tr_stream *in, tr_str *chunk);

enum { TR_STREAM_PADDING = 64 };

/** All that is left, followed by TR_STREAM_PADDING zero bytes, valid until the stream closes. */
bool tr_stream_rest(tr_stream *in, tr_str *rest, GError **error);

/** False, with the cause, if a read has failed. */
bool tr_stream_ok(const tr_stream *in, GError **error);

/** Puts "PATH:LINE: " before an error that is set, and returns false. */
bool tr_stream_blame(const tr_stream *in, GError **error);

/** Fails with "PATH:LINE: message". */
#define tr_fail_at(error, in, ...)                                                                 \
    (g_set_error(error, TR_ERROR, TR_ERROR_INPUT, __VA_ARGS__), tr_stream_blame(in, error), false)
