/* Where output goes: a buffer that drains into a stream, or becomes a file all at once. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
    GString *text; /* writers append here */
    FILE *stream;  /* or NULL, to keep everything */
    char *draft;   /* the file of `stream`, after tr_sink_draft */
} tr_sink;

tr_sink *tr_sink_new(FILE *stream);
void tr_sink_free(tr_sink *out);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_sink, tr_sink_free)

/** Writers call this between rows, so that a long output to a stream needs little memory. */
void tr_sink_drain(tr_sink *out);

/** For an output that may be larger than the memory: lets a sink without a stream drain into a
 *  file beside `path`, if one can be made there. */
void tr_sink_draft(tr_sink *out, const char *path);

/** Ends the output. Unless it goes to the caller's stream, it replaces the file at `path`
 *  atomically. That file keeps its mode, and a link to it stays a link. */
bool tr_sink_commit(tr_sink *out, const char *path, GError **error);
