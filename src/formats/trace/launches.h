/* Joins kernels and copies to the calls that launched them. A tracer gives both the same key, and
 * may write either first. */
#pragma once

#include "formats/trace/held.h"

/** For one file. Start from all zeros. */
typedef struct {
    tr_index keys;
    GArray *calls;
} tr_launch_log;

void tr_launch_log_clear(tr_launch_log *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_launch_log, tr_launch_log_clear)

/** What the slice of a kernel has as its `launch` until the log is closed. */
uint32_t tr_launch_log_refer(tr_launch_log *log, uint64_t key);

/** Of several calls with one key, such as a runtime's and its driver's, the earliest counts. */
void tr_launch_log_add_call(tr_launch_log *log, uint64_t key, const tr_held_track *thread,
                            tr_ticks start);

/** Gives the trace the launches of the tracks from `first` on, whose times have not been shifted.
 */
void tr_launch_log_close(const tr_launch_log *log, tr_trace *trace, const GPtrArray *tracks,
                         size_t first);
