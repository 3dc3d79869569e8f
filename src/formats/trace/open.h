/* Opening a trace, in any format. */
#pragma once

#include "data/trace/trace.h"

/** Opens the one trace that `paths` lead to: its main file, a folder that holds it, or the files of
 *  its ranks. With `accepts_cuts`, files that are cut off give what they have. Fails with
 *  TR_ERROR_FOREIGN if there is no trace. */
tr_trace *tr_trace_open(const char *const *paths, size_t count, bool accepts_cuts, GError **error);

/** True if `path` is a file that starts as a trace does. */
bool tr_is_trace_file(const char *path);

/** The same, or a folder with such a file directly in it and no profile of the same run. */
bool tr_is_trace(const char *path);

/** False in a build without libotf2. */
bool tr_trace_has_otf2(void);
