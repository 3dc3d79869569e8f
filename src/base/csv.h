/* The rows of a CSV text, as RFC 4180 has them, with any separator and any line end. */
#pragma once

#include "base/str.h"

typedef struct {
    tr_str rest;
    char separator;
    size_t line, next_line; /* where the row just read starts, from 1, and how many have ended */
    GString *text;          /* of its cells, each ended by a NUL */
    GArray *starts;         /* of size_t: where each is in `text` */
    bool is_open;           /* it has no line end */
    bool quote_is_open;     /* nor has its last cell a closing quote */
} tr_csv;

tr_csv *tr_csv_new(tr_str text, char separator);
void tr_csv_free(tr_csv *csv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_csv, tr_csv_free)

/** The separators that programs and spreadsheets write, the least likely to be text first. */
#define TR_CSV_SEPARATORS "\t;,|"

/** The one that parts a row of headings into the most cells; the comma if none does. */
char tr_csv_separator(tr_str headings);

/** Reads the next row; false at the end. Cells are trimmed. */
bool tr_csv_next(tr_csv *csv);

/** For rows that the caller parts itself: takes the next line, and leaves the row without cells. */
bool tr_csv_take_line(tr_csv *csv, tr_str *line);
void tr_csv_add_cell(tr_csv *csv, tr_str cell);

/** A cell of that row; "" past its end. */
static inline const char *tr_csv_cell(const tr_csv *csv, size_t column)
{
    return column < csv->starts->len ? csv->text->str + g_array_index(csv->starts, size_t, column)
                                     : "";
}
