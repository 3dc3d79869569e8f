/* Shortening the names of a column so that different ones still look different. */
#pragma once

#include <glib.h>

typedef struct {
    char *whole;   /* printable: a name, and perhaps " ‹ " and its callers */
    size_t length; /* in bytes, of the name without its callers */
    size_t room;   /* in terminal columns */
    char *shown;
} tr_name;

/** `callers` may be NULL. */
tr_name *tr_name_new(const char *name, const char *callers);
void tr_name_free(tr_name *name);

/** Sets what each tr_name shows. It fits its room, unless no short form tells it from the others;
 *  then it is whole. This reorders the array. */
void tr_shorten_apart(GPtrArray *names);
