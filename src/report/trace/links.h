/* Links to places in the timeline, as web/src/trace/choices.ts reads them. Each is a new text. */
#pragma once

#include "data/result/table.h"
#include "report/trace/index/index.h"

/** Marks a time on a track, and shows all tracks of its rank. */
char *tr_gap_link(const tr_excerpt *excerpt, size_t track, tr_window when);

/** NULL if the index has no call of this name. */
char *tr_longest_call_link(const tr_trace_index *index, const char *name);

/** To the call of a call path that takes most of an excerpt, which is played for that. NULL if
 * there is none. */
char *tr_longest_on_path_link(const tr_excerpt *excerpt, tr_node path);

/** To the instance in the row's columns of the group "worst"; NULL if there is none. */
char *tr_worst_link(const tr_trace_index *index, const tr_table *table, size_t row);
