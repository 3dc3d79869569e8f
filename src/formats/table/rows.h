/* The rows of the tables in a text: CSV and its kin, Markdown, or columns parted by blanks.
 *
 * A row of values has a number in it. What lies between two such rows is a gap: empty lines, rules,
 * comments, titles and headings. Headings that fit the row below a gap start a table. */
#pragma once

#include "base/csv.h"
#include "base/error.h"

typedef struct {
    tr_csv *csv;         /* has the row's cells, and its line */
    GPtrArray *headings; /* of the row's table; NULL if it has none */
    size_t table;        /* counts up at the first row of each */
    size_t start_line;   /* of the table's headings, or else of its first row */
    char *title;         /* the last line of text above it, or NULL */
    bool has_prose;      /* a line so far was neither a part of a table nor a comment */

    GArray *gap;     /* the lines since the last row */
    GArray *columns; /* between blanks: where they lie */
    GArray *cells;   /* and the line's cells */
    tr_str line;
    guint titles_hash;      /* of the gap above the table */
    size_t width;           /* of the table */
    double first_number;    /* the last row's first cell */
    bool starts_with_count; /* the table's first column counts resources, or has no heading */
} tr_rows;

tr_rows *tr_rows_new(tr_str text, char separator);
void tr_rows_free(tr_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_rows, tr_rows_free)

/** Moves to the next row of values; false at the end. */
bool tr_rows_next(tr_rows *rows);

/** How many cells the row has, up to the last that is not empty. */
size_t tr_rows_width(const tr_rows *rows);

/** The number in its first cell, or NaN. */
double tr_rows_first_number(const tr_rows *rows);
