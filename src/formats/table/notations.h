/* Columns whose cells stand for other numbers: logarithms, "2k" or "2^11" cores, and grids such as
 * "2x4". */
#pragma once

#include "formats/table/sheet.h"

/** Writes those numbers out. It may rename and add columns. */
bool tr_sheet_expand_notations(tr_sheet *sheet, GError **error);
