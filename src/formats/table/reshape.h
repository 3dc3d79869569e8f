/* Tables that spread a parameter over their columns, made into ones with a row for each value. */
#pragma once

#include "formats/table/sheet.h"

/** For a column for each process count: "region,1,2,4,8", or "cores,1,2,4" above "time,8,4,2".
 * Comes before the roles. */
bool tr_sheet_gather_counts(tr_sheet *sheet, GError **error);

/** For "Run 1", "Run 2" and so on. Comes after the roles. */
bool tr_sheet_gather_repeats(tr_sheet *sheet, tr_columns_are given, GError **error);
