#include "formats/table/sheet.h"

#include "base/bounds.h"
#include "formats/headings.h"

static void free_column(void *data)
{
    tr_sheet_column *column = data;
    g_free(column->heading);
    g_ptr_array_unref(column->cells);
    g_free(column);
}

tr_sheet *tr_sheet_new(void)
{
    tr_sheet *sheet = g_new0(tr_sheet, 1);
    sheet->columns = g_ptr_array_new_with_free_func(free_column);
    sheet->lines = g_array_new(false, false, sizeof(size_t));
    sheet->line = 1;
    sheet->strings = g_string_chunk_new(1 << 12);
    sheet->notes = tr_notes_new();
    return sheet;
}

void tr_sheet_free(tr_sheet *sheet)
{
    g_ptr_array_unref(sheet->columns);
    g_array_unref(sheet->lines);
    g_string_chunk_free(sheet->strings);
    g_ptr_array_unref(sheet->notes);
    g_free(sheet);
}

void tr_sheet_clear(tr_sheet *sheet)
{
    g_ptr_array_set_size(sheet->columns, 0);
    g_array_set_size(sheet->lines, 0);
}

/* A unit keeps its case, since Mb is not MB; but every spelling of a time's unit is known. */
char *tr_sheet_heading(const char *text)
{
    GString *plain = g_string_new(text);
    g_string_replace(plain, "\u00A0", " ", 0);
    char *heading = g_strstrip(g_strdelimit(g_string_free(plain, false), "\t\r\n", ' '));
    tr_str unit = tr_unit_in_brackets(heading);
    g_autofree char *lower = g_ascii_strdown(unit.at ? unit.at : "", (gssize)unit.size);
    bool keeps_case =
        unit.size > 0 && tr_unit_seconds(lower) == 0 && tr_kind_in_heading(lower) == TR_KIND_OTHER;
    for (char *p = heading; *p && !(keeps_case && p == unit.at); p++)
        *p = g_ascii_tolower(*p);
    return heading;
}

void tr_sheet_rename(tr_sheet_column *column, const char *heading)
{
    char *plain = tr_sheet_heading(heading);
    g_free(column->heading);
    column->heading = plain;
    column->meaning = tr_meaning_of(column->heading, NULL);
}

static bool check_size(size_t columns, size_t rows, GError **error)
{
    if (columns > TR_MAX_METRICS)
        return tr_fail(error, TR_ERROR_INPUT, "more columns than the limit of %d", TR_MAX_METRICS);
    return columns * rows <= TR_MAX_TABLE_CELLS ||
           tr_fail(error, TR_ERROR_INPUT, "more cells than the limit of %d", TR_MAX_TABLE_CELLS);
}

tr_sheet_column *tr_sheet_add_column(tr_sheet *sheet, const char *heading, GError **error)
{
    if (!check_size(sheet->columns->len + 1, sheet->lines->len, error))
        return NULL;
    tr_sheet_column *column = g_new0(tr_sheet_column, 1);
    tr_sheet_rename(column, heading);
    column->cells = g_ptr_array_new();
    while (column->cells->len < sheet->lines->len)
        g_ptr_array_add(column->cells, (char *)"");
    g_ptr_array_add(sheet->columns, column);
    return column;
}

bool tr_sheet_add_row(tr_sheet *sheet, size_t line, GError **error)
{
    if (!check_size(MAX(sheet->columns->len, 1), sheet->lines->len + 1, error))
        return false;
    g_array_append_val(sheet->lines, line);
    for (size_t c = 0; c < sheet->columns->len; c++)
        g_ptr_array_add(tr_sheet_column_at(sheet, c)->cells, (char *)"");
    return true;
}

void tr_sheet_set(tr_sheet *sheet, tr_sheet_column *column, tr_str text)
{
    text = tr_str_trim(text);
    size_t row = sheet->lines->len - 1;
    char *above = row > 0 ? column->cells->pdata[row - 1] : NULL;
    column->cells->pdata[row] =
        above && tr_str_is(text, above)
            ? above
            : g_string_chunk_insert_len(sheet->strings, text.at, (gssize)text.size);
}

tr_sheet_column *tr_sheet_find(const tr_sheet *sheet, tr_role role)
{
    for (size_t c = 0; c < sheet->columns->len; c++)
        if (tr_sheet_column_at(sheet, c)->role == role)
            return sheet->columns->pdata[c];
    return NULL;
}
