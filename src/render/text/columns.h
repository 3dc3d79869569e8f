/* A table's columns as people see them: their titles, the text of their cells, and their widths. */
#pragma once

#include "render/table.h"
#include "render/terminal.h"

/** How a column gives way where it is short of room. */
typedef enum {
    TR_RIGID,  /* numbers and flags do not */
    TR_NAMES,  /* they are shortened, but stay apart */
    TR_PROSE,  /* it goes on in further lines */
    TR_LISTED, /* the last items are counted: "3, 5 +2" */
} tr_give;

typedef enum { TR_AS_TABLE, TR_AS_TREE, TR_AS_MARKDOWN } tr_layout_kind;

typedef struct {
    const tr_table *table;
    size_t index;
    char *title;
    tr_give give;
    bool is_key; /* it says what a row is about; the last such column is the table's subject */
    bool is_right_aligned, is_optional;
    bool is_constant;
    size_t content; /* the width of the widest cell */
    size_t width;

    tr_precision precision; /* of numbers, */
    double factor;          /* once they are multiplied by this */
    GHashTable *names;      /* from a node, or a text, to its tr_name */
    uint32_t step;          /* of the indentation of branches; 0 in other columns */
    uint32_t max_depth;     /* beyond which the depth is given as a number */
} tr_text_column;

/** A new array of tr_text_column, for those that are no details. */
GPtrArray *tr_text_columns(const tr_table *table, tr_layout_kind kind);

/** Sets the width, and shortens the names and the indentation to it. */
void tr_text_column_set_width(tr_text_column *column, size_t width);

/** The cell's text, without indentation. It is new, and may still be wider than the column. */
char *tr_cell_text(const tr_text_column *column, size_t row);

/** The same in a column of any width. */
char *tr_cell_whole_text(const tr_text_column *column, size_t row);

/** How far the cell is indented. */
uint32_t tr_cell_depth(const tr_text_column *column, size_t row);
