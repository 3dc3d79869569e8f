/* What a trace format provides. A format is one of these, and one line in the list in open.c. */
#pragma once

#include "base/stream.h"
#include "data/trace/player.h"

typedef struct {
    const char *name;
    bool file_per_rank; /* so that several files are one trace */
    /** Whether a file that starts with `head` is the main one of a trace in this format. */
    bool (*sniff)(const char *path, tr_str head);
    /** Gives `trace` its tracks, regions and reader. It may still find that the file is foreign. */
    bool (*open)(tr_trace *trace, const GPtrArray *files, GError **error);
} tr_trace_format;

extern const tr_trace_format tr_format_otf2, tr_format_projections, tr_format_chrome,
    tr_format_nsight, tr_format_hpctoolkit_trace;

/** The format of a file that starts with `head`, or NULL. */
const tr_trace_format *tr_trace_format_of(const char *path, tr_str head);

/** True for a file that only repeats another trace, and so is passed over in a folder. */
bool tr_is_exported_trace(tr_str head);

/** Opens `files`, which are all in `format`, as the trace that users know as `path`. */
tr_trace *tr_trace_open_as(const tr_trace_format *format, const char *path, const GPtrArray *files,
                           bool accepts_cuts, GError **error);
