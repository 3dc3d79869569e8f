/* How a sheet spells its numbers and dates. One cell may leave that open, so whole columns decide.
 */
#pragma once

#include "formats/table/sheet.h"

/** Sets the column's survey, and adds what its cells' unit says to its meaning. */
void tr_sheet_survey(const tr_sheet *sheet, tr_sheet_column *column);

/** Gives each column a decimal mark: `given`, or if that is 0 the one that the numbers need. The
 *  columns have their roles and surveys. Errors start with a line number, as all below do. */
bool tr_sheet_settle_marks(const tr_sheet *sheet, char given, GError **error);

/** False if the cell is no number. */
bool tr_sheet_number(const tr_sheet_column *column, size_t row, tr_cell_number *number);

/** The same, with an error. */
bool tr_sheet_require_number(const tr_sheet *sheet, const tr_sheet_column *column, size_t row,
                             tr_cell_number *number, GError **error);

/** The unit that the column's cells have, or "". Interned. */
const char *tr_sheet_unit(const tr_sheet_column *column);

/** A new array with the Unix time of each row. Fails if the day or the month could be first. */
double *tr_sheet_dates(const tr_sheet *sheet, const tr_sheet_column *column, GError **error);
