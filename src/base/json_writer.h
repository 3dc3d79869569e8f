/* Writes indented JSON, and looks after the commas. */
#pragma once

#include "base/sink.h"

typedef struct {
    GString *out;
    int depth;
    int flat_from; /* the depth from which all stays on one line; 0 if none does */
} tr_json_writer;

/* In each, `key` is NULL inside an array. `bracket` is one of {}[]. */
void tr_json_open(tr_json_writer *w, const char *key, char bracket);
void tr_json_open_flat(tr_json_writer *w, const char *key, char bracket);
void tr_json_close(tr_json_writer *w, char bracket);

/** NULL and NaN become null. */
void tr_json_put_text(tr_json_writer *w, const char *key, const char *text);
void tr_json_put_number(tr_json_writer *w, const char *key, double number);
void tr_json_put_flag(tr_json_writer *w, const char *key, bool flag);

/** A number if that is how the number is written, and otherwise a text: "8", but not "1.10". */
void tr_json_put_written(tr_json_writer *w, const char *key, const char *text);

/** A NULL-terminated array of texts. */
void tr_json_put_texts(tr_json_writer *w, const char *key, const char *const *texts);
