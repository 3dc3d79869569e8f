/* The words of a filter or a query. Failures name their column. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *text, *at;
    GError **error;
} tr_scanner;

static inline bool tr_is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (unsigned char)c > 127;
}

/** Moves past white space, and returns the place. */
const char *tr_scan_here(tr_scanner *in);

/** Takes `spelling` if it comes next, in any letter case. A space in it stands for any amount. */
bool tr_scan_take(tr_scanner *in, const char *spelling);
bool tr_scan_take_number(tr_scanner *in, double *number);

/* These fail if what they want does not come next. */
bool tr_scan_require(tr_scanner *in, const char *spelling);
char *tr_scan_string(tr_scanner *in); /* in any of the three quotes; a new string */

/** Fails with "expected WHAT, found ...". */
bool tr_scan_expected(tr_scanner *in, const char *what);

/** Fails if `depth` is past the limit on nesting. */
bool tr_scan_nest(tr_scanner *in, int depth);

/** Returns `ok`. If that is false, puts the column of `place` before the error. */
bool tr_scan_check(tr_scanner *in, const char *place, bool ok);
