/* A line of a log, written as it looks: "Loop time of {time} on {ranks} procs".
 *
 * A template matches from the first character of a line that is no blank, and the line may go on
 * after it. `{name}` is a field, `{name:REGEX}` one with its own syntax, `{#}` any number, `{}` any
 * text and `{{` a brace. Several blanks, or one beside a field, stand for any number of them. */
#pragma once

#include "base/error.h"
#include "base/str.h"

enum { TR_MAX_FIELDS = 16 };

typedef struct {
    const char *name;
    tr_str text;
} tr_capture;

typedef struct {
    tr_str line;
    size_t end; /* of the match, in the line */
    size_t count;
    tr_capture fields[TR_MAX_FIELDS];
} tr_match;

typedef struct tr_template tr_template;

/** Checks the braces. Its regular expression is compiled only when a line needs it. */
tr_template *tr_template_new(const char *text, GError **error);
void tr_template_free(tr_template *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_template, tr_template_free)

bool tr_template_compile(tr_template *t, GError **error);

/** The longest text that every matching line holds. It may be empty. */
tr_str tr_template_cue(const tr_template *t);

bool tr_template_has(const tr_template *t, const char *field);

/** Matches at `start` in the line. The fields borrow from the template and the line. */
bool tr_template_match(tr_template *t, tr_str line, size_t start, tr_match *match);

/** A field's text; it has no `at` if there is none. */
tr_str tr_match_text(const tr_match *match, const char *field);

/** A field's number: NaN if there is none, and infinite for the stars of a Fortran overflow. */
double tr_match_number(const tr_match *match, const char *field);

/** The same for a time: "1h13m", "0:01:30", or a number in the unit that follows it in the line,
 *  or else in units of `usual_seconds`. */
double tr_match_seconds(const tr_match *match, const char *field, double usual_seconds);
