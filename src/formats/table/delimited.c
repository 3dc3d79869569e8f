/* Finds the table in a CSV file: its separator, and its headings below any title. */
#include "base/csv.h"
#include "formats/table/cells.h"
#include "formats/table/roles.h"

enum { ROWS_TO_JUDGE_BY = 200 };

typedef struct {
    size_t line, cells;
    size_t width;                  /* up to its last cell that is not empty */
    size_t filled, numbers, known; /* the last are headings with a usual meaning */
} outline;

typedef struct {
    char separator;
    outline headings;
    size_t fitting; /* the rows that have as many cells */
} layout;

/* Empty, a comment, or the rule below the headings of a Markdown table. */
static bool is_filler(const tr_csv *csv, bool above_headings)
{
    const char *first = tr_csv_cell(csv, 0);
    if (*first == '#' && !above_headings && (first[1] == ' ' || csv->starts->len == 1))
        return true;
    for (size_t c = 0; c < csv->starts->len; c++)
        if (tr_csv_cell(csv, c)[strspn(tr_csv_cell(csv, c), "-=:")])
            return false;
    return true;
}

/* Headings are often written as a comment, for gnuplot's sake. */
static const char *heading_at(const tr_csv *csv, size_t column)
{
    const char *cell = tr_csv_cell(csv, column);
    return column == 0 && *cell == '#' ? cell + strspn(cell, "# ") : cell;
}

static outline outline_of(const tr_csv *csv, bool with_headings)
{
    outline o = {.line = csv->line, .cells = csv->starts->len};
    for (size_t c = 0; c < o.cells; c++) {
        const char *cell = heading_at(csv, c);
        o.width = *cell ? c + 1 : o.width;
        o.filled += *cell != '\0';
        o.numbers += with_headings && tr_cell_is_number(cell);
        o.known +=
            with_headings && o.numbers == 0 && c < 8 && tr_role_of_heading(cell) != TR_ROLE_UNKNOWN;
    }
    return o;
}

/* The headings are a row without numbers, about as full as the rows with numbers below it. */
static layout try_separator(tr_str head, char separator)
{
    outline rows[ROWS_TO_JUDGE_BY];
    size_t count = 0;
    g_autoptr(tr_csv) csv = tr_csv_new(head, separator);
    while (count < G_N_ELEMENTS(rows) && tr_csv_next(csv))
        if (!is_filler(csv, true))
            rows[count++] = outline_of(csv, true);
    layout best = {0};
    for (const outline *h = rows; h < rows + count; h++) {
        layout l = {.separator = separator, .headings = *h};
        for (const outline *row = h + 1; h->numbers == 0 && h->filled > 1 && row < rows + count;
             row++)
            l.fitting += row->numbers > 0 && row->cells >= h->width && row->width <= h->cells &&
                         row->filled <= h->filled + 1;
        bool is_next =
            h > rows && h[-1].line == best.headings.line; /* then the other was a title */
        if (l.fitting > best.fitting ||
            (l.fitting > 0 && l.fitting == best.fitting &&
             (h->known > best.headings.known ||
              (is_next && h->known == best.headings.known && h->filled >= best.headings.filled))))
            best = l;
    }
    return best;
}

static layout find_layout(tr_str head)
{
    layout best = {0};
    for (const char *separator = "\t;,|"; *separator && !memchr(head.at, '\0', head.size);
         separator++) {
        layout l = try_separator(head, *separator);
        if (l.fitting * l.headings.filled > best.fitting * best.headings.filled)
            best = l;
    }
    return best;
}

bool tr_is_delimited(tr_str head)
{
    return find_layout(head).fitting > 0;
}

static bool repeats_headings(const tr_csv *csv, char *const *headings)
{
    for (size_t c = 0; headings[c]; c++)
        if (g_ascii_strcasecmp(heading_at(csv, c), headings[c]) != 0)
            return false;
    return true;
}

static bool add_row(tr_sheet *sheet, const tr_csv *csv, size_t least, GError **error)
{
    outline o = outline_of(csv, false);
    if (csv->quote_is_open || (csv->is_open && o.filled > 1 && o.cells < least))
        return tr_fail(error, TR_ERROR_INPUT,
                       csv->quote_is_open ? "a quote is not closed" : "the last row is cut off");
    if (o.width > sheet->columns->len)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%zu cells under %u headings; put quotes around a name or a number that has "
                       "a '%c' in it",
                       o.width, sheet->columns->len, csv->separator);
    if (!tr_sheet_add_row(sheet, csv->line, error))
        return false;
    for (size_t c = 0; c < o.width; c++) {
        const char *cell = tr_csv_cell(csv, c);
        bool is_guarded =
            *cell == '\'' && cell[1] && strchr("=+-@", cell[1]); /* against formulas */
        tr_sheet_set(sheet, sheet->columns->pdata[c], tr_str_of(cell + is_guarded));
    }
    return true;
}

bool tr_sheet_read_delimited(tr_sheet *sheet, tr_source *source, GError **error)
{
    layout l = find_layout(tr_stream_head(source->in));
    tr_str text;
    if (!tr_stream_rest(source->in, &text, error))
        return false;
    sheet->separator = l.separator;
    g_autoptr(tr_csv) csv = tr_csv_new(text, l.separator);
    while (tr_csv_next(csv) && csv->line < l.headings.line)
        if (!is_filler(csv, false) && outline_of(csv, true).numbers > 1)
            tr_note(sheet->notes, "left out the numbers above the headings of line %zu",
                    l.headings.line);
    g_auto(GStrv) headings = g_new0(char *, csv->starts->len + 1);
    bool ok = true;
    for (size_t c = 0; ok && c < csv->starts->len; c++)
        ok = tr_sheet_add_column(sheet, headings[c] = g_strdup(heading_at(csv, c)), error);
    while (ok && tr_csv_next(csv))
        ok = is_filler(csv, false) || repeats_headings(csv, headings) ||
             add_row(sheet, csv, l.headings.width, error);
    if (!ok)
        g_prefix_error(error, "%s:%zu: ", source->path, csv->line);
    return ok;
}
