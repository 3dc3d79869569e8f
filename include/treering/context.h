/* What a call works with besides its arguments: its threads, its notes, its progress, and the means
 * to cancel it.
 *
 * A context serves one call at a time. Calls with different contexts overlap freely, and none
 * affects another. Every function that takes a context accepts NULL, which uses all cores and
 * discards the notes. */
#ifndef TREERING_CONTEXT_H
#define TREERING_CONTEXT_H

#include <stddef.h>

#include <treering/common.h>

typedef struct tr_context tr_context;

TR_API tr_context *tr_context_new(void);
TR_API void tr_context_free(tr_context *context); /**< Accepts NULL. */

/** Lets a call work on at most this many threads. 0, the default, means one on each core. */
TR_API void tr_context_set_threads(tr_context *context, int threads);

/** Makes the call under way end soon with TR_CANCELLED, and every later call with this context at
 *  once. Safe in any thread, and in a signal handler. */
TR_API void tr_context_cancel(tr_context *context);

/** What a user should know about the latest call's result, a line each; NULL after the last. The
 *  lines are borrowed until the next call with this context. */
TR_API const char *tr_context_note(const tr_context *context, size_t index);

/** `stage` is a word such as "reading", of which `fraction` is done, and `detail` may be empty.
 *  A NULL `stage` says that the last one has ended. */
typedef void tr_progress_callback(void *data, const char *stage, double fraction,
                                  const char *detail);

/** Long stages call `callback` a few times a second, on the thread that made the call. */
TR_API void tr_context_on_progress(tr_context *context, tr_progress_callback *callback, void *data);

#endif
