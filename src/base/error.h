/* Failures inside the library: a GError whose message is one line that a user can act on. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TR_ERROR tr_error_quark()
GQuark tr_error_quark(void);

typedef enum {
    TR_ERROR_INPUT,      /* a file is unreadable, malformed or past a limit */
    TR_ERROR_FOREIGN,    /* a file is no profile at all; a folder search passes over it */
    TR_ERROR_FAILED_RUN, /* a record is of a run that failed, and so has nothing to count */
    TR_ERROR_USAGE,      /* the request does not fit the data */
    TR_ERROR_OUTPUT,
} tr_error_code;

/** Sets `error` and is false, so that a function can `return tr_fail(...)`. */
#define tr_fail(error, code, ...) (g_set_error(error, TR_ERROR, code, __VA_ARGS__), false)

/** Fails with "unknown NOUN 'name'" and the entries of `known` (strings) that come nearest. */
bool tr_fail_unknown(GError **error, const char *noun, const char *name, const GPtrArray *known);

/** What a user should know about a result, a line each. The library never prints them. */
typedef GPtrArray tr_notes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_notes, g_ptr_array_unref)

tr_notes *tr_notes_new(void);

/** Adds a line unless it is there already. `notes` may be NULL. */
void tr_note(tr_notes *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);
