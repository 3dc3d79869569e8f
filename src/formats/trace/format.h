/* What the readers of traces share. */
#pragma once

#include "data/trace/player.h"
#include "formats/reader.h"

/** True for a file that only repeats another trace, and so is passed over in a folder. */
bool tr_is_exported_trace(tr_str head);

/** Opens `files`, which are all in `format`, as the trace that users know as `path`. */
tr_trace *tr_trace_open_as(const tr_reader *format, const char *path, const GPtrArray *files,
                           bool accepts_cuts, GError **error);
