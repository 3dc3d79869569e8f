/* Where output goes: a buffer that drains into a stream, or becomes a file all at once. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
    GString *text; /* writers append here */
    FILE *stream;  /* or NULL, to keep everything */
} tr_sink;

tr_sink *tr_sink_new(FILE *stream);
void tr_sink_free(tr_sink *out);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_sink, tr_sink_free)

/** Writers call this between rows, so that a long output to a stream needs little memory. */
void tr_sink_drain(tr_sink *out);

/** Ends the output. Without a stream it replaces the file at `path` atomically. */
bool tr_sink_commit(tr_sink *out, const char *path, GError **error);

/** Append JSON values. NULL, NaN and the infinities become null. */
void tr_json_append_string(GString *out, const char *text);
void tr_json_append_number(GString *out, double value);
