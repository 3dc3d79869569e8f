/* Fitting a table's columns into a width. */
#pragma once

#include "render/text/columns.h"

enum { TR_COLUMN_GAP = 2 };

/** The arrays borrow their columns. */
typedef struct {
    GPtrArray *sections;  /* columns whose values head groups of rows */
    GPtrArray *keys;      /* columns that each block repeats */
    GPtrArray *blocks;    /* arrays of further columns, to be printed one below another */
    GPtrArray *legend;    /* lines that explain the titles */
    GPtrArray *footnotes; /* sentences on what the blocks do not show */
} tr_fit;

/** Sets the width of each column that is shown. A `width` of 0 is no limit. */
tr_fit tr_fit_columns(const GPtrArray *columns, tr_layout_kind kind, size_t width);

void tr_fit_clear(tr_fit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_fit, tr_fit_clear)

/** "ranks=8, size=30": what the columns of `sections` have in this row. A new string. */
char *tr_section_label(const GPtrArray *sections, size_t row);
