/* Streams a log past the listeners of some dialects. */
#pragma once

#include "base/stream.h"
#include "formats/log/listener.h"

/** `dialects` end in NULL, and `watcher` may be NULL. Gives a new array of tr_logged_run, which
 *  owns their timers. */
GArray *tr_scan_log(tr_stream *in, const tr_dialect *const *dialects, const tr_watcher *watcher,
                    GError **error);

/** True if a piece of a log, or the rest of a stream, is in one of the dialects. */
bool tr_text_is_log(tr_str text, const tr_dialect *const *dialects);
bool tr_stream_is_log(tr_stream *in, const tr_dialect *const *dialects);
