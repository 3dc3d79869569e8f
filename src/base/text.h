/* Users' text: ordering it as people do, and showing it safely. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/** Like strcmp, but runs of digits compare as numbers: "run9" comes before "run10". */
int tr_text_compare(const char *a, const char *b);

/** Sorts an array of strings in that order. */
void tr_text_sort(GPtrArray *texts);

/** Appends `text` as valid UTF-8 on one line, with control characters spelt out ("\n", "\x1b"). */
void tr_text_append_printable(GString *out, const char *text);
char *tr_text_printable(const char *text);

/** The terminal columns that valid UTF-8 takes. */
size_t tr_text_width(const char *text);

/** A printable copy of at most `most` characters; a longer text loses its middle. */
char *tr_text_shorten(const char *text, size_t most);

/** "a, b and c"; past `most` items, "a, b and 5 more". */
char *tr_text_list(const GPtrArray *items, size_t most);

/** `text` as one word of a shell command, quoted only if it has to be. */
char *tr_text_shell_word(const char *text);

/** Case-insensitive search for `pattern`, compiled on first use into the static `*cache`. */
bool tr_text_matches(GRegex **cache, const char *pattern, const char *text);

static inline const char *tr_plural(size_t count)
{
    return count == 1 ? "" : "s";
}
