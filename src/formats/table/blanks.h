/* Lines whose cells are parted by blanks, as gnuplot and NumPy take them. A cell or a heading may
 * have blanks in it too, so the width of the table and the columns' places help to part them. */
#pragma once

#include "base/csv.h"

/** Where the cells of a full row lie in their line. */
typedef struct {
    size_t start, end;
} tr_span;

/** Sets `cells` (of tr_str) to those of a row of values. A unit stays with its number, and a
 *  comment at the end is left out. */
void tr_part_values(tr_str line, GArray *cells);

/** Sets `columns` (of tr_span) to the places of `cells` in `line`. */
void tr_locate_cells(tr_str line, const GArray *cells, GArray *columns);

/** Makes the cells of a row as many as `columns`, if the line shows which are empty or belong
 *  together. Leaves them as they are if it does not. */
void tr_fit_values(tr_str line, const GArray *columns, GArray *cells);

/** A new array of one heading for each of `columns`, or NULL. `text` is the part of `line` that
 *  follows a comment's mark. */
GPtrArray *tr_part_headings(tr_str line, tr_str text, const GArray *columns);

/** Appends the words of a second line of headings to those that they stand under. */
void tr_continue_headings(tr_str line, tr_str text, const GArray *columns, GPtrArray *headings);
