/* What a table's columns of values measure, and which of them stands for the whole run. */
#pragma once

#include "formats/table/sheet.h"

/** The metric of this name in a table. Its priority says how likely it is to be the main one. */
tr_metric tr_table_metric(const tr_sheet *sheet, const char *name, const char *unit, tr_kind usual);

/** The metric of a column that has its decimal mark, by its heading and its cells' unit. */
tr_metric tr_column_metric(const tr_sheet *sheet, const tr_sheet_column *column, tr_kind usual);

/** A new array of a column's numbers, in the unit of its metric; NaN where it has none. */
double *tr_column_values(const tr_sheet_column *column);

/** Makes a column the table's whole run, as sure as one whose heading says "total time". */
void tr_take_for_total(tr_sheet_column *column);

/** Gives each column of values its metric. A column "Ideal", or the author's own speedups, show
 *  which is the main one, and which way it gets better. */
void tr_sheet_describe_values(const tr_sheet *sheet, tr_kind usual);
