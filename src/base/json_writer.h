/* Writes JSON, and looks after the commas, the indentation and the escapes. */
#pragma once

#include "base/sink.h"

/** Set `out`, or use tr_json_writer_for. Closing the outermost bracket also ends the line. */
typedef struct {
    GString *out;
    tr_sink *sink;   /* if not NULL, it owns `out`, and is drained as the text grows */
    bool is_compact; /* no blanks after commas and colons, for very large documents */

    int depth;
    int flat_from; /* the depth from which all stays on one line; 0 if none does */
    bool is_empty; /* the innermost object or array has no member yet */
} tr_json_writer;

static inline tr_json_writer tr_json_writer_for(tr_sink *sink)
{
    return (tr_json_writer){.out = sink->text, .sink = sink};
}

/* In each, `key` is NULL inside an array. `bracket` is one of {}[]. */
void tr_json_open(tr_json_writer *w, const char *key, char bracket);
void tr_json_close(tr_json_writer *w, char bracket);

/** Opens an object or array that stays on one line, with all that it holds. */
void tr_json_open_flat(tr_json_writer *w, const char *key, char bracket);

/** NULL, NaN and the infinities become null. */
void tr_json_put_text(tr_json_writer *w, const char *key, const char *text);
void tr_json_put_number(tr_json_writer *w, const char *key, double number);
void tr_json_put_flag(tr_json_writer *w, const char *key, bool flag);
void tr_json_put_null(tr_json_writer *w, const char *key);

/** A number that has a decimal point even if it is whole, for readers that guess its type by that.
 */
void tr_json_put_real(tr_json_writer *w, const char *key, double number);

/** A number if that is how the number is written, and otherwise a text: "8", but not "1.10". */
void tr_json_put_written(tr_json_writer *w, const char *key, const char *text);

/** A NULL-terminated array of texts. */
void tr_json_put_texts(tr_json_writer *w, const char *key, const char *const *texts);
