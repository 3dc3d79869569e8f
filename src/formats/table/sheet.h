/* A table of texts with one row of headings, however its file spelt it. */
#pragma once

#include "formats/source.h"

typedef enum {
    TR_ROLE_UNKNOWN,
    TR_ROLE_UNUSED,
    TR_ROLE_PARAMETER,
    TR_ROLE_VALUE,
    /* At most one column has each of these. */
    TR_ROLE_REGION,
    TR_ROLE_RANK,
    TR_ROLE_THREAD,
    TR_ROLE_METRIC, /* names what the row's value measures */
    TR_ROLE_UNIT,
    TR_ROLE_MODULE,
    TR_ROLE_FILE,
    TR_ROLES,
} tr_role;

typedef struct {
    char *heading;    /* in lower case, but for a unit in brackets */
    GPtrArray *cells; /* trimmed, and borrowed from `strings`; "" if empty */
    tr_role role;
    char decimal_mark; /* 0 until it is known */
} tr_sheet_column;

typedef struct {
    GPtrArray *columns;
    GArray *lines; /* where each row starts in the file */
    GStringChunk *strings;
    char separator; /* 0 for JSON */
    tr_notes *notes;
} tr_sheet;

/** Parts the names of a call path that came as an array. */
#define TR_SHEET_PATH_MARK "\x1F"

tr_sheet *tr_sheet_new(void);
void tr_sheet_free(tr_sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_sheet, tr_sheet_free)

/** A new copy of a heading, in the form that a column keeps. */
char *tr_sheet_heading(const char *text);

/** Each adds empty cells. They fail past the limits. */
tr_sheet_column *tr_sheet_add_column(tr_sheet *sheet, const char *heading, GError **error);
bool tr_sheet_add_row(tr_sheet *sheet, size_t line, GError **error);

/** Sets a cell of the last row. */
void tr_sheet_set(tr_sheet *sheet, tr_sheet_column *column, tr_str text);

/** The first column with this role, or NULL. */
tr_sheet_column *tr_sheet_find(const tr_sheet *sheet, tr_role role);

static inline const char *tr_sheet_cell(const tr_sheet_column *column, size_t row)
{
    return column ? column->cells->pdata[row] : "";
}

/** Fails with "LINE: message", which the caller starts with the path. */
#define tr_sheet_fail(error, sheet, row, format, ...)                                              \
    tr_fail(error, TR_ERROR_INPUT, "%zu: " format, g_array_index((sheet)->lines, size_t, row),     \
            __VA_ARGS__)

/** CSV and its kin. The separator and the row of headings are found from the start of the text. */
bool tr_is_delimited(tr_str head);
bool tr_sheet_read_delimited(tr_sheet *sheet, tr_source *source, GError **error);

/** JSON objects, one a line or in an array. */
bool tr_is_records(tr_str head);
bool tr_sheet_read_records(tr_sheet *sheet, tr_source *source, GError **error);
