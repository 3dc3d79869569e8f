/* Makes a sheet of the table in a text, or of the one that is meant if it has several. */
#include "base/text.h"
#include "formats/table/heading_rows.h"
#include "formats/table/rows.h"
#include "formats/table/separator.h"
#include "formats/table/sheet.h"

/* How likely a table is to hold the measurements. */
typedef enum { NO_HEADINGS, OTHER_HEADINGS, HAS_AXIS } standing;

typedef struct {
    size_t number, line, rows; /* as tr_rows counts them */
    GPtrArray *headings;       /* or NULL */
    char *title;
    standing standing;
    bool has_series; /* its rows differ in a count of resources, or it has no such count */
} table;

static void clear_table(void *data)
{
    table *t = data;
    g_clear_pointer(&t->headings, g_ptr_array_unref);
    g_free(t->title);
}

static table *table_at(const GArray *tables, size_t index)
{
    return &g_array_index(tables, table, index);
}

static size_t first_count(const GPtrArray *headings)
{
    for (size_t c = 0; headings && c < headings->len; c++)
        if (tr_meaning_of(headings->pdata[c], NULL).category == TR_CATEGORY_COUNT)
            return c;
    return SIZE_MAX;
}

static GArray *list_tables(tr_str text, char separator)
{
    GArray *tables = g_array_new(false, false, sizeof(table));
    g_array_set_clear_func(tables, clear_table);
    g_autoptr(tr_rows) rows = tr_rows_new(text, separator);
    g_autofree char *count = NULL;
    size_t column = 0;
    for (table *t = NULL; tr_rows_next(rows);) {
        if (!t || t->number != rows->table) {
            g_array_append_vals(tables,
                                &(table){rows->table, rows->start_line, 0,
                                         rows->headings ? g_ptr_array_ref(rows->headings) : NULL,
                                         g_strdup(rows->title)},
                                1);
            t = table_at(tables, tables->len - 1);
            column = first_count(t->headings);
            g_free(count);
            count = g_strdup(tr_csv_cell(rows->csv, column));
        }
        t->rows++;
        t->has_series |= column == SIZE_MAX || strcmp(count, tr_csv_cell(rows->csv, column)) != 0;
    }
    return tables;
}

/* Keeps the tables that stand highest. A few settings above the headings look like a table too. */
static void keep_likely(GArray *tables, tr_notes *notes)
{
    standing best = NO_HEADINGS;
    size_t kept = 0, first_left = 0;
    table longest = {0};
    for (table *t = table_at(tables, 0); t < table_at(tables, tables->len); t++) {
        t->standing = !t->headings                              ? NO_HEADINGS
                      : tr_judge_headings(t->headings).axes > 0 ? HAS_AXIS
                                                                : OTHER_HEADINGS;
        best = MAX(best, t->standing);
    }
    for (const table *t = table_at(tables, 0); t < table_at(tables, tables->len); t++)
        longest = t->standing == best && t->rows > longest.rows ? *t : longest;
    for (size_t i = 0; i < tables->len; i++) {
        table t = *table_at(tables, i);
        if (t.standing == best &&
            (t.rows > 1 || longest.rows == 1 ||
             (t.headings && tr_same_headings(t.headings, longest.headings)))) {
            *table_at(tables, i) = *table_at(tables, kept);
            *table_at(tables, kept++) = t;
        } else if (t.rows > 1 && first_left == 0) {
            tr_note(notes, "left out the numbers from line %zu, which are no part of the table",
                    first_left = t.line);
        }
    }
    g_array_set_size(tables, (guint)kept);
}

static bool have_same_headings(const GArray *tables)
{
    const GPtrArray *first = table_at(tables, 0)->headings;
    for (size_t i = 1; first && i < tables->len; i++)
        if (!tr_same_headings(first, table_at(tables, i)->headings))
            return false;
    return true;
}

static bool fail_several(const GArray *tables, GError **error)
{
    enum { MAX_LISTED = 6, LONGEST_TITLE = 40 };
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < tables->len; i++) {
        const table *t = table_at(tables, i);
        g_autofree char *title = t->title ? tr_text_shorten(t->title, LONGEST_TITLE) : NULL;
        g_ptr_array_add(names, title ? g_strdup_printf("%zu ('%s')", i + 1, title)
                                     : g_strdup_printf("%zu (line %zu)", i + 1, t->line));
    }
    g_autofree char *list = tr_text_list(names, MAX_LISTED);
    return tr_fail(
        error, TR_ERROR_INPUT, "%zu: the file has %u table%s: %s; choose one, as in --table 1%s",
        table_at(tables, tables->len > 1)->line, tables->len, tr_plural(tables->len), list,
        tables->len > 1 && have_same_headings(tables) ? ", or join them with --table all" : "");
}

/* Tables with the same headings, each for one count, are the output of one run after another. */
static bool choose_tables(GArray *tables, const char *wanted, GError **error)
{
    guint64 number = 0;
    bool has_series = false;
    for (size_t i = 0; i < tables->len; i++)
        has_series |= table_at(tables, i)->has_series;
    if (wanted && g_ascii_string_to_unsigned(wanted, 10, 1, tables->len, &number, NULL)) {
        g_array_set_size(tables, (guint)number);
        g_array_remove_range(tables, 0, (guint)number - 1);
        return true;
    }
    bool joins = wanted ? strcmp(wanted, "all") == 0 : tables->len == 1 || !has_series;
    return (joins && have_same_headings(tables)) || fail_several(tables, error);
}

static bool add_columns(tr_sheet *sheet, const tr_rows *rows, const GPtrArray *given,
                        GError **error)
{
    const GPtrArray *headings = rows->headings;
    size_t margin = sheet->separator == '|' && !*tr_csv_cell(rows->csv, 0), width = rows->width;
    while (headings && width > tr_rows_width(rows) && !*(char *)headings->pdata[width - 1])
        width--;
    width = (headings ? width : tr_rows_width(rows)) - margin;
    if (given && given->len > 0 && given->len != width)
        return tr_fail(error, TR_ERROR_INPUT, "the table has %zu columns, but --headings names %u",
                       width, given->len);
    headings = given && given->len > 0 ? given : headings;
    if (!headings)
        return tr_fail(error, TR_ERROR_INPUT,
                       "no line above has one heading for each of the %zu columns; name them, as "
                       "in --headings ranks,time%s",
                       width, width > 2 ? ",..." : "");
    bool ok = headings != given || margin == 0 || tr_sheet_add_column(sheet, "", error);
    for (size_t c = 0; ok && c < headings->len; c++)
        ok = tr_sheet_add_column(sheet, headings->pdata[c], error);
    return ok;
}

static bool add_row(tr_sheet *sheet, const tr_rows *rows, GError **error)
{
    const tr_csv *csv = rows->csv;
    size_t width = tr_rows_width(rows), cells = csv->starts->len;
    const tr_sheet_column *next = cells < sheet->columns->len ? sheet->columns->pdata[cells] : NULL;
    if (csv->quote_is_open)
        return tr_fail(error, TR_ERROR_INPUT, "a quote is not closed");
    if (csv->is_open && next && *next->heading)
        return tr_fail(error, TR_ERROR_INPUT, "the last row is cut off");
    if (width > sheet->columns->len)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%zu cells under %u headings; put quotes around a name or a number that has "
                       "a '%c' in it",
                       width, sheet->columns->len, csv->separator);
    if (!tr_sheet_add_row(sheet, csv->line, error))
        return false;
    for (size_t c = 0; c < width; c++) {
        const char *cell = tr_csv_cell(csv, c);
        bool is_guarded =
            *cell == '\'' && cell[1] && strchr("=+-@", cell[1]); /* against formulas */
        tr_sheet_set(sheet, sheet->columns->pdata[c], tr_str_of(cell + is_guarded));
    }
    return true;
}

/* Adds the rows of `tables`. Without them it adds the text's one table, and is true with an empty
 * sheet if there is more to choose from. */
static bool add_rows(tr_sheet *sheet, tr_str text, const GArray *tables, const tr_table_opts *opts,
                     GError **error)
{
    g_autoptr(tr_rows) rows = tr_rows_new(text, sheet->separator);
    for (size_t next = 0; tr_rows_next(rows);) {
        if (!tables && (rows->table > 1 || !rows->headings)) {
            tr_sheet_clear(sheet);
            return true;
        }
        next += tables && next + 1 < tables->len && table_at(tables, next)->number < rows->table;
        if (tables && table_at(tables, next)->number != rows->table)
            continue;
        sheet->line = sheet->columns->len == 0 ? rows->start_line : sheet->line;
        if ((sheet->columns->len == 0 && !add_columns(sheet, rows, opts->headings, error)) ||
            !add_row(sheet, rows, error)) {
            g_prefix_error(error, "%zu: ", rows->csv->line);
            return false;
        }
    }
    return true;
}

static bool read_tables(tr_sheet *sheet, tr_str text, const tr_table_opts *opts, GError **error)
{
    /* Most files are one table, and are read in one pass. */
    if ((!opts->number || strcmp(opts->number, "all") == 0) &&
        add_rows(sheet, text, NULL, opts, NULL) && sheet->columns->len > 0)
        return true;
    tr_sheet_clear(sheet);
    g_autoptr(GArray) tables = list_tables(text, sheet->separator);
    keep_likely(tables, sheet->notes);
    return choose_tables(tables, opts->number, error) && add_rows(sheet, text, tables, opts, error);
}

/* A title or a comment may be in any encoding. */
static bool require_utf8(const tr_sheet *sheet, const char *path, GError **error)
{
    bool ok = true;
    for (size_t c = 0; ok && c < sheet->columns->len; c++) {
        const tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        ok = tr_require_utf8(path, column->heading, error);
        for (size_t row = 0; ok && row < column->cells->len; row++)
            ok = tr_require_utf8(path, tr_sheet_cell(column, row), error);
    }
    return ok;
}

bool tr_sheet_read_delimited(tr_sheet *sheet, tr_stream *in, const tr_table_opts *opts,
                             GError **error)
{
    const char *path = tr_stream_path(in);
    tr_str text;
    if (!tr_stream_rest(in, &text, error))
        return false;
    if (!(sheet->separator = tr_find_separator(text)))
        return tr_fail(
            error, TR_ERROR_INPUT, "%s:1: %s", path,
            memchr(text.at, '\0', text.size) ? "the table has a NUL byte in it; save it as UTF-8"
            : tr_starts_with_headings(text)
                ? "there are no values below the headings"
                : "expected a row of headings, such as 'cores,seconds', above rows of numbers");
    if (!read_tables(sheet, text, opts, error)) {
        g_prefix_error(error, "%s:", path);
        return false;
    }
    return g_utf8_validate_len(text.at, text.size, NULL) || require_utf8(sheet, path, error);
}

/* The headings of a very wide table may fill all of the head. */
bool tr_is_delimited(tr_str head)
{
    return tr_find_separator(head) || tr_starts_with_headings(head);
}
