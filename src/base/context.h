/* The context of the call that a thread is working on.
 *
 * A call enters its context once, and the threads that it starts inherit it. So a loop at any depth
 * can ask whether to stop, and calls in different threads share nothing. */
#pragma once

#include <treering/context.h>

#include "base/error.h"

struct tr_context {
    int threads;
    int is_cancelled; /* atomic */
    tr_progress_callback *progress;
    void *progress_data;
    tr_notes *notes;
    void (*print_note)(const char *line); /* if not NULL, it gets each note in place of `notes` */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_context, tr_context_free)

/** Makes `context`, which may be NULL, this thread's. Returns the former one, to enter again. */
tr_context *tr_context_enter(tr_context *context);

/** Starts a thread in this thread's context. NULL if the system allows no more, as login nodes do.
 */
GThread *tr_thread_start(const char *name, GThreadFunc work, void *data);

/** How many threads to work on: `asked` if that is above 0, or else what the context allows. */
size_t tr_thread_count(int asked);

/** Loops that can run for seconds ask this, and then fail in any way that leaks nothing. */
bool tr_is_cancelled(void);

/** Says how far a long stage has come. Only the thread that made the call may do so. */
void tr_progress(const char *stage, double fraction, const char *detail);
void tr_progress_end(void);

/** Hands a note to the caller, as one printable line. */
void tr_tell(const char *note);
