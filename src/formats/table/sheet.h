/* A table of texts with one row of headings, however its file spelt it. */
#pragma once

#include "formats/source.h"
#include "formats/table/cells.h"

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
    TR_ROLE_DATE, /* of a commit */
    TR_ROLES,
} tr_role;

/** What a column's cells show. Rows are counted from 1, so that 0 is none. */
typedef struct {
    size_t numbers, texts;
    size_t fractions;              /* of the numbers */
    size_t sure_fractions;         /* with either decimal mark, unlike "1.024" */
    size_t only_point, only_comma; /* a row whose number needs that mark */
    size_t either;                 /* one whose number depends on it */
    size_t with_unit, with_clock;  /* one whose number has that */
} tr_survey;

typedef struct {
    char *heading;      /* in lower case, but for a unit in brackets */
    tr_meaning meaning; /* of the heading, and of the cells' unit once they are surveyed */
    GPtrArray *cells;   /* trimmed, and borrowed from `strings`; "" if empty */
    tr_role role;
    tr_survey survey;
    char decimal_mark; /* 0 until it is known */
    double clock_s;    /* the seconds in the 30 of "1:30"; 0 if that is open */
    bool in_minutes;   /* its "(min)" is no minimum */
    tr_metric metric;  /* of a column of values */
    bool is_timer;     /* it times a region of the sheet's `total` */
} tr_sheet_column;

typedef struct {
    GPtrArray *columns;
    GArray *lines; /* where each row starts in the file */
    size_t line;   /* and where the headings are */
    GStringChunk *strings;
    char separator;         /* a blank for any run of them; 0 for JSON */
    tr_sheet_column *total; /* the whole run's time, if other columns time its regions */
    tr_notes *notes;
} tr_sheet;

/** Parts the names of a call path that came as an array. */
#define TR_SHEET_PATH_MARK "\x1F"

tr_sheet *tr_sheet_new(void);
void tr_sheet_free(tr_sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_sheet, tr_sheet_free)

/** Leaves it without columns and rows. */
void tr_sheet_clear(tr_sheet *sheet);

/** A new copy of a heading, in the form that a column keeps. */
char *tr_sheet_heading(const char *text);

void tr_sheet_rename(tr_sheet_column *column, const char *heading);

/** Each adds empty cells. They fail past the limits. */
tr_sheet_column *tr_sheet_add_column(tr_sheet *sheet, const char *heading, GError **error);
bool tr_sheet_add_row(tr_sheet *sheet, size_t line, GError **error);

/** Sets a cell of the last row. */
void tr_sheet_set(tr_sheet *sheet, tr_sheet_column *column, tr_str text);

/** The first column with this role, or NULL. */
tr_sheet_column *tr_sheet_find(const tr_sheet *sheet, tr_role role);

static inline tr_sheet_column *tr_sheet_column_at(const tr_sheet *sheet, size_t index)
{
    return sheet->columns->pdata[index];
}

static inline const char *tr_sheet_cell(const tr_sheet_column *column, size_t row)
{
    return column ? column->cells->pdata[row] : "";
}

/** Fails with "LINE: message", which the caller starts with the path. */
#define tr_sheet_fail(error, sheet, row, format, ...)                                              \
    tr_fail(error, TR_ERROR_INPUT, "%zu: " format, g_array_index((sheet)->lines, size_t, row),     \
            __VA_ARGS__)

/** The same for a fault of the table as a whole. */
#define tr_sheet_fail_headings(error, sheet, format, ...)                                          \
    tr_fail(error, TR_ERROR_INPUT, "%zu: " format, (sheet)->line, ##__VA_ARGS__)

/** The tables of rows.h. */
bool tr_is_delimited(tr_str head);
bool tr_sheet_read_delimited(tr_sheet *sheet, tr_stream *in, const tr_table_opts *opts,
                             GError **error);

/** JSON objects, one a line or in an array. */
bool tr_is_records(tr_str head);
bool tr_sheet_read_records(tr_sheet *sheet, tr_source *source, GError **error);
