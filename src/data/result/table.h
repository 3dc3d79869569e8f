/* What an analysis returns: typed columns, with no knowledge of any output format. */
#pragma once

#include "data/profile/meta.h"
#include "data/profile/tree.h"

typedef enum {
    TR_CELL_NUMBER,
    TR_CELL_SHARE, /* a fraction, which people see as a percentage */
    TR_CELL_FLAG,  /* a number: 0 for no, 1 for yes */
    TR_CELL_TEXT,
    TR_CELL_TEXTS,   /* a text of items, each followed by TR_ITEM_END */
    TR_CELL_NUMBERS, /* the same, of numbers */
    TR_CELL_META,
    TR_CELL_PATH,   /* a node of the table's tree; TR_NO_NODE is the whole run */
    TR_CELL_BRANCH, /* the same, in rows that follow the tree, so people see it indented */
} tr_cell_type;

#define TR_ITEM_END "\x1F"

typedef union {
    double number;       /* NaN if missing */
    const char *text;    /* NULL if missing; borrowed, or from tr_table_keep */
    const tr_meta *meta; /* the same */
    tr_node node;
} tr_cell;

typedef struct {
    const char *name;
    tr_cell_type type;
    const char *group; /* JSON nests neighbours of one group in an object of this name */
    const char *unit;
    bool detail;   /* for programs only: text and Markdown leave it out */
    bool optional; /* text may leave it out, and say so, where it is short of room */
    /* What people see, which is borrowed. Without one they see "late calls" for "late_calls", and
     * "wait [s]" for "wait_s". The names of metadata and of a group's columns stay as they are. */
    const char *title;
} tr_heading;

typedef struct {
    const tr_tree *tree; /* borrowed */
    GArray *headings;
    GArray *cells; /* row by row */
    GStringChunk *strings;
} tr_table;

tr_table *tr_table_new(const tr_tree *tree);
void tr_table_free(tr_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_table, tr_table_free)

/** Adds a column, copying its name. All columns come before the first cell. */
void tr_table_column(tr_table *table, tr_heading heading);
void tr_table_columns(tr_table *table, const tr_heading *headings, size_t count);

/** A copy of `text` that lives as long as the table. */
const char *tr_table_keep(tr_table *table, const char *text);

/* Each adds the next cell, from left to right and top to bottom. */
void tr_table_number(tr_table *table, double number);
void tr_table_numbers(tr_table *table, const double *numbers, size_t count);
void tr_table_text(tr_table *table, const char *text);
void tr_table_meta(tr_table *table, const tr_meta *meta);
void tr_table_node(tr_table *table, tr_node node);

/** Sorts the rows from `first_row` on by a numeric column, largest first and missing last, and
 *  keeps the first `top` of them. `by_size` disregards the sign. Equal rows keep their order. */
void tr_table_rank(tr_table *table, size_t first_row, const char *column, bool by_size, size_t top);

/** Adds the rows of `part`, which it frees, to a table with the same columns. If `*table` is NULL,
 *  `part` becomes it. */
void tr_table_join(tr_table **table, tr_table *part);

/** A new table of the first `rows`, which borrows from this one. */
tr_table *tr_table_head(const tr_table *table, size_t rows);

/** Drops all rows after the first `rows`. */
void tr_table_truncate(tr_table *table, size_t rows);

/** The cell in the column of this name, which has to exist; in the last one, if there are several.
 */
tr_cell tr_table_get(const tr_table *table, size_t row, const char *column);

static inline size_t tr_table_rows(const tr_table *table)
{
    return table->cells->len / MAX(table->headings->len, 1);
}

static inline const tr_heading *tr_table_heading(const tr_table *table, size_t column)
{
    return &g_array_index(table->headings, tr_heading, column);
}

static inline tr_cell tr_table_cell(const tr_table *table, size_t row, size_t column)
{
    return g_array_index(table->cells, tr_cell, row * table->headings->len + column);
}
