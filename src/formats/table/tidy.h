/* What people put around the measurements in a table. */
#pragma once

#include "formats/table/sheet.h"

/** Drops footnotes, and a last row that sums up the others; notes both. Needs no roles. */
void tr_sheet_drop_footers(tr_sheet *sheet);

/** Leaves out the rows of runs that failed, by a column such as "status" or "exit code". */
void tr_sheet_drop_failures(tr_sheet *sheet);

/** Makes "4" of "4 threads" in a column that has only such cells. A row for the "serial" program
 *  counts as 1, or is left out with a note if there is a row for 1. Needs no roles. */
void tr_sheet_tidy_counts(tr_sheet *sheet);

/** Notes the first two names in a column that differ only as typing does: "Solve" and "solve.".
 * They stay apart, as they would in a program. `column` may be NULL. */
void tr_sheet_note_lookalikes(const tr_sheet *sheet, const tr_sheet_column *column);

/** What parts the names of the call paths in this column, or NULL if they are plain names. */
const char *tr_path_separator(const tr_sheet_column *regions);
