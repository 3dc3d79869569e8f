/* What each column of a table is for: by the options, else by its heading, else by its cells. */
#pragma once

#include "formats/table/sheet.h"

/** Gives every column a role, a survey and a decimal mark, and notes what it took from the cells.
 *  Errors start with a line number. */
bool tr_sheet_assign_roles(tr_sheet *sheet, const tr_table_opts *opts, GError **error);

/** Fails if a column of numbers has no heading, or that of another. Those that are empty, and the
 *  index that pandas and R write, become unused. The columns have their surveys. */
bool tr_sheet_check_headings(const tr_sheet *sheet, GError **error);

/** True for a column of whole numbers whose heading counts a resource. */
bool tr_sheet_is_count(const tr_sheet *sheet, const tr_sheet_column *column);
