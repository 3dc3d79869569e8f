/* Columns that time the parts of a run, in a table with a row for each run. */
#pragma once

#include "formats/table/sheet.h"

/** Marks the timers, and sets the sheet's total: a column of the table, or a new one with their
 * sum. Columns are added up only if their headings name different phases, or `given` says so. The
 *  columns have their metrics. */
bool tr_sheet_find_timers(tr_sheet *sheet, tr_columns_are given, GError **error);
