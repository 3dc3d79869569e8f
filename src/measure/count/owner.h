/* Whose instructions count. MPI and OpenMP's runtime spin while they wait, so theirs do not. */
#pragma once

#include <glib.h>

typedef enum {
    TR_IN_PROGRAM,
    TR_IN_OPENMP,
    TR_IN_MPI,
    TR_IN_SYSTEM, /* the C library and the loader, which work for their callers */
} tr_whereabouts;

/** Either text may be empty. */
tr_whereabouts tr_whereabouts_of(const char *function, const char *module);

/** Adds to a table of doubles by function. An empty name is one that tr_function_name cannot tell.
 */
void tr_add_to_function(GHashTable *functions, const char *name, double count);

/** A new, empty one. */
GHashTable *tr_function_counts_new(void);
