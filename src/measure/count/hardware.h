/* Counting with an event of perf_event_open. */
#pragma once

#include "measure/count/event.h"

/** Fails, with the reason, unless the event gives the right count for work of a known length. */
bool tr_check_event(const tr_event *event, GError **error);

/** Runs the program as a child, and leaves its counts or the reason why there are none in `folder`.
 *  Returns the child's status as from waitpid, or -1 if it was not started. */
int tr_count_events(const tr_event *event, const char *folder, bool uses_mpi, char *const *program,
                    GError **error);

/** Adds what that has left in `folder` to `functions`, as from tr_function_counts_new. */
bool tr_read_event_counts(const char *folder, GHashTable *functions, GError **error);
