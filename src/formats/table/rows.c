#include "formats/table/rows.h"

#include <math.h>

#include "base/number.h"
#include "data/vocabulary/meaning.h"
#include "formats/table/blanks.h"
#include "formats/table/cells.h"
#include "formats/table/heading_rows.h"

typedef enum { EMPTY, RULE, COMMENT, TEXT, VALUES } line_kind;

typedef struct {
    line_kind kind;
    size_t number;
    tr_str whole, text; /* with and without a comment's mark */
} gap_line;

tr_rows *tr_rows_new(tr_str text, char separator)
{
    tr_rows *rows = g_new(tr_rows, 1);
    *rows = (tr_rows){.csv = tr_csv_new(text, separator),
                      .gap = g_array_new(false, false, sizeof(gap_line)),
                      .columns = g_array_new(false, false, sizeof(tr_span)),
                      .cells = g_array_new(false, false, sizeof(tr_str))};
    return rows;
}

void tr_rows_free(tr_rows *rows)
{
    tr_csv_free(rows->csv);
    g_clear_pointer(&rows->headings, g_ptr_array_unref);
    g_free(rows->title);
    g_array_unref(rows->gap);
    g_array_unref(rows->columns);
    g_array_unref(rows->cells);
    g_free(rows);
}

size_t tr_rows_width(const tr_rows *rows)
{
    size_t width = rows->csv->starts->len;
    while (width > 0 && !*tr_csv_cell(rows->csv, width - 1))
        width--;
    return width;
}

static bool by_blanks(const tr_rows *rows)
{
    return rows->csv->separator == ' ';
}

static bool has_only(tr_str text, const char *bytes)
{
    for (size_t i = 0; i < text.size; i++)
        if (!strchr(bytes, text.at[i]))
            return false;
    return true;
}

static bool is_rule(tr_str text)
{
    return has_only(text, "-=:+|_*,; \t") && !has_only(text, "|,; \t");
}

static void strip_escapes(char *cell)
{
    char *to = cell;
    for (const char *from = cell; *from; from++)
        if (*from != '\\' || !from[1] || !strchr("[]()_*#", from[1]))
            *to++ = *from;
    *to = '\0';
}

/* Markdown's emphasis and escapes are no part of a cell. */
static void strip_markup(tr_csv *csv)
{
    for (size_t c = 0; csv->separator == '|' && c < csv->starts->len; c++) {
        char *cell = (char *)tr_csv_cell(csv, c);
        strip_escapes(cell);
        size_t size = strlen(cell), marks = strspn(cell, "*`");
        if (marks == 0 || size <= 2 * marks || strspn(cell + size - marks, "*`") != marks)
            continue;
        cell[size - marks] = '\0';
        g_array_index(csv->starts, size_t, c) += marks;
    }
}

static GPtrArray *copy_cells(const tr_csv *csv)
{
    GPtrArray *cells = g_ptr_array_new_full(csv->starts->len, g_free);
    for (size_t c = 0; c < csv->starts->len; c++)
        g_ptr_array_add(cells, g_strdup(tr_csv_cell(csv, c)));
    return cells;
}

/* A line's cells as headings would have them; NULL if they do not fit columns between blanks. */
static GPtrArray *headings_in(const tr_rows *rows, const gap_line *line)
{
    if (by_blanks(rows))
        return tr_part_headings(line->whole, line->text, rows->columns);
    g_autoptr(tr_csv) csv = tr_csv_new(line->text, rows->csv->separator);
    tr_csv_next(csv);
    strip_markup(csv);
    return copy_cells(csv);
}

static bool is_value(const char *cell)
{
    return tr_cell_is_number(cell) ||
           (*cell && tr_cell_is_missing(cell) && g_ascii_strcasecmp(cell, "error") != 0);
}

/* Prose has numbers in it too, so most words must be values, unless they fill the open table. */
static bool are_values(const GArray *cells, size_t table_width)
{
    size_t values = 0;
    bool ends_in_value = false;
    for (size_t c = 0; c < cells->len; c++) {
        g_autofree char *cell = tr_str_dup(g_array_index(cells, tr_str, c));
        if (g_str_has_suffix(cell, ":") || g_str_has_suffix(cell, "="))
            return false;
        values += ends_in_value = is_value(cell);
    }
    bool fills_table = cells->len == table_width;
    return cells->len > 1 && (2 * values >= cells->len || (ends_in_value && fills_table) ||
                              (values > 1 && (ends_in_value || fills_table)));
}

/* That of the open table, or else of the line that may be its headings. */
static size_t expected_width(const tr_rows *rows)
{
    size_t width = 0;
    for (size_t i = rows->gap->len; !rows->headings && width == 0 && i-- > 0;) {
        tr_str text = g_array_index(rows->gap, gap_line, i).text;
        while (g_array_index(rows->gap, gap_line, i).kind != RULE &&
               tr_str_take_word(&text).size > 0)
            width++;
    }
    return rows->headings ? rows->width : width;
}

static bool rule_follows(tr_str rest)
{
    return is_rule(tr_str_trim(tr_str_take_until(&rest, '\n')));
}

static bool follows_sure_headings(const tr_rows *rows)
{
    const gap_line *last =
        rows->gap->len > 0 ? &g_array_index(rows->gap, gap_line, rows->gap->len - 1) : NULL;
    return last && last->kind == TEXT && tr_starts_with_headings(last->text);
}

/* A row without numbers is still one of its table's, as "solve,slow" is, unless it looks like
 * headings or their units. */
static line_kind kind_of_words(const tr_rows *rows)
{
    g_autoptr(GPtrArray) cells = copy_cells(rows->csv);
    tr_heading_row row = tr_judge_headings(cells);
    if (tr_are_units(cells) && rows->gap->len > 0)
        return TEXT;
    if (row.missing > 0 && !rule_follows(rows->csv->rest))
        return VALUES;
    if (row.filled < 2 || tr_are_sure_headings(&row) || rule_follows(rows->csv->rest))
        return TEXT;
    if (!rows->headings)
        return row.known == 0 && follows_sure_headings(rows) ? VALUES : TEXT;
    return row.width > rows->width || tr_same_headings(cells, rows->headings) ? TEXT : VALUES;
}

static line_kind kind_of_cells(const tr_rows *rows)
{
    const tr_csv *csv = rows->csv;
    if (csv->quote_is_open && rows->headings)
        return VALUES;
    if (csv->starts->len == 1)
        return TEXT;
    for (size_t c = csv->starts->len; c-- > 0;)
        if (tr_cell_is_number(tr_csv_cell(csv, c)))
            return VALUES;
    return kind_of_words(rows);
}

/* Without a blank after it, '#' may start a name in a row of CSV, such as "#pragma". */
static bool take_comment_mark(const tr_rows *rows, tr_str *text)
{
    bool is_name = !by_blanks(rows) && rows->headings && text->size > 1 && text->at[1] != ' ' &&
                   !g_ascii_isdigit(text->at[1]) &&
                   tr_str_holds(*text, (char[]){rows->csv->separator, 0});
    tr_str rest = *text;
    if (!(tr_str_skip(&rest, "#") && !is_name) && !tr_str_skip(&rest, "// ") &&
        !(by_blanks(rows) && (tr_str_skip(&rest, "%") || tr_str_skip(&rest, "!"))))
        return false;
    while (tr_str_skip(&rest, "#"))
        continue;
    *text = tr_str_trim(rest);
    return true;
}

/* Reads a line, or a row of CSV that has several. */
static bool read_line(tr_rows *rows, gap_line *line)
{
    tr_csv *csv = rows->csv;
    tr_str before = csv->rest;
    if (!tr_csv_take_line(csv, &line->whole))
        return false;
    line->number = csv->line;
    line->text = tr_str_trim(line->whole);
    bool is_comment = take_comment_mark(rows, &line->text);
    line->kind = has_only(line->text, "|,; \t\"") ? EMPTY
                 : is_rule(line->text)            ? RULE
                 : is_comment                     ? COMMENT
                                                  : TEXT;
    rows->line = line->whole;
    if (line->kind == TEXT && by_blanks(rows)) {
        tr_part_values(line->whole, rows->cells);
        line->kind = are_values(rows->cells, expected_width(rows)) ? VALUES : TEXT;
    } else if (line->kind == TEXT && memchr(line->whole.at, csv->separator, line->whole.size)) {
        csv->rest = before;
        csv->next_line--;
        tr_csv_next(csv);
        strip_markup(csv);
        line->text = tr_str_between(before.at, csv->rest.at);
        line->kind = kind_of_cells(rows);
    }
    return true;
}

/* The first row may lack cells, so the columns are those of the widest of the next few. */
static void locate_columns(tr_rows *rows)
{
    enum { ROWS_AHEAD = 8 };
    g_autoptr(tr_csv) ahead = tr_csv_new(rows->csv->rest, ' ');
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(tr_str));
    tr_locate_cells(rows->line, rows->cells, rows->columns);
    for (tr_str line; ahead->line < ROWS_AHEAD && tr_csv_take_line(ahead, &line);) {
        tr_part_values(line, cells);
        if (!are_values(cells, rows->columns->len))
            break;
        g_autofree char *last = tr_str_dup(g_array_index(cells, tr_str, cells->len - 1)),
                        *first = tr_str_dup(g_array_index(cells, tr_str, 0));
        if (cells->len > rows->columns->len && is_value(first) && is_value(last))
            tr_locate_cells(line, cells, rows->columns);
    }
}

static void set_cells(tr_rows *rows)
{
    g_array_set_size(rows->csv->starts, 0);
    for (size_t c = 0; c < rows->cells->len; c++)
        tr_csv_add_cell(rows->csv, g_array_index(rows->cells, tr_str, c));
}

static const gap_line *gap_at(const tr_rows *rows, size_t index)
{
    return &g_array_index(rows->gap, gap_line, index);
}

static bool is_text(const gap_line *line)
{
    return line->kind == TEXT || line->kind == COMMENT;
}

static bool fit_the_row(const tr_rows *rows, const GPtrArray *cells, const tr_heading_row *row)
{
    size_t filled = 0;
    for (size_t c = 0; c < rows->csv->starts->len; c++)
        filled += *tr_csv_cell(rows->csv, c) != '\0';
    return (row->numbers == 0 || row->has_counts) && row->filled > 1 &&
           (by_blanks(rows) ||
            ((row->axes > 0 || rows->csv->starts->len >= row->width) &&
             (row->known > 1 || (tr_rows_width(rows) <= cells->len && filled <= row->filled + 1))));
}

typedef struct {
    GPtrArray *cells; /* NULL if the gap has none */
    tr_heading_row row;
    size_t index; /* in the gap */
} found_headings;

/* The line that fits, and has the most known headings; then the fullest, then the nearest. Within a
 * table, a comment is taken for headings only if it is surely that. */
static found_headings find_headings(const tr_rows *rows)
{
    found_headings best = {0};
    bool is_nearest = true;
    for (size_t i = rows->gap->len; i-- > 0;) {
        const gap_line *line = gap_at(rows, i);
        g_autoptr(GPtrArray) cells = is_text(line) ? headings_in(rows, line) : NULL;
        tr_heading_row row = cells ? tr_judge_headings(cells) : (tr_heading_row){0};
        bool is_loose = line->kind == COMMENT || by_blanks(rows),
             is_sure = (row.axes > 0 && (row.known > 1 || is_nearest || !rows->headings)) ||
                       (cells && rows->headings && tr_same_headings(cells, rows->headings));
        /* In Markdown, the rule settles it. */
        if (cells && rows->csv->separator == '|' && line->kind == TEXT && i + 1 < rows->gap->len &&
            gap_at(rows, i + 1)->kind == RULE && row.filled > 1) {
            g_clear_pointer(&best.cells, g_ptr_array_unref);
            return (found_headings){g_steal_pointer(&cells), row, i};
        }
        if (cells && fit_the_row(rows, cells, &row) &&
            (!is_loose || is_sure || (is_nearest && !rows->headings && !row.has_counts)) &&
            (!best.cells || row.known > best.row.known ||
             (row.known == best.row.known && row.filled > best.row.filled))) {
            g_clear_pointer(&best.cells, g_ptr_array_unref);
            best = (found_headings){g_steal_pointer(&cells), row, i};
        }
        is_nearest &= !is_text(line);
    }
    return best;
}

/* The line right below the headings may hold their units, or their ends. */
static void take_second_line(const tr_rows *rows, const found_headings *found)
{
    const gap_line *next =
        found->index + 1 < rows->gap->len ? gap_at(rows, found->index + 1) : NULL;
    if (!next || !is_text(next))
        return;
    g_autoptr(GPtrArray) below = by_blanks(rows) ? NULL : headings_in(rows, next);
    if (below && tr_are_units(below))
        tr_take_units(found->cells, below);
    else if (!below)
        tr_continue_headings(next->whole, next->text, rows->columns, found->cells);
}

/* The lines of text among the first `count` of the gap. A row that is commented out is none. */
static guint hash_titles(const tr_rows *rows, size_t count, tr_str *last)
{
    guint hash = 0;
    for (size_t i = 0; i < count; i++) {
        const gap_line *line = gap_at(rows, i);
        if (!is_text(line) ||
            (line->kind == COMMENT && has_only(line->text, "0123456789.eE+-,;| \t")))
            continue;
        g_autofree char *text = tr_str_dup(*last = tr_str_trim(line->text));
        hash = 31 * hash + g_str_hash(text);
    }
    return hash;
}

static void start_table(tr_rows *rows, GPtrArray *headings, size_t line, size_t titles)
{
    tr_str title = {0};
    g_clear_pointer(&rows->headings, g_ptr_array_unref);
    g_free(rows->title);
    rows->headings = headings;
    rows->table++;
    rows->start_line = line;
    rows->titles_hash = hash_titles(rows, titles, &title);
    rows->title = tr_str_dup(title);
    rows->width = headings ? headings->len : rows->csv->starts->len;
    rows->starts_with_count =
        !headings || tr_meaning_of(headings->pdata[0], NULL).category == TR_CATEGORY_COUNT;
}

double tr_rows_first_number(const tr_rows *rows)
{
    double number = NAN;
    return tr_parse_number(tr_str_of(tr_csv_cell(rows->csv, 0)), &number) ? number : NAN;
}

/* Counts that start again below a title, or below gnuplot's two empty lines, are another series. */
static bool starts_again(const tr_rows *rows)
{
    tr_str title = {0};
    size_t empty = 0;
    for (size_t i = 0; i < rows->gap->len; i++)
        empty += gap_at(rows, i)->whole.size == 0;
    hash_titles(rows, rows->gap->len, &title);
    return rows->starts_with_count && tr_rows_first_number(rows) < rows->first_number &&
           (title.at || (by_blanks(rows) && empty > 1));
}

/* Numbers make headings only where they rise, and where headings are to be expected. */
static bool take_counts(tr_rows *rows)
{
    g_autoptr(GPtrArray) cells = copy_cells(rows->csv);
    tr_heading_row row = tr_judge_headings(cells);
    if (!row.has_counts ||
        (rows->headings && !tr_same_headings(cells, rows->headings) &&
         !(row.axes > 0 && rows->gap->len > 0) && !rule_follows(rows->csv->rest)))
        return false;
    start_table(rows, g_steal_pointer(&cells), rows->csv->line, rows->gap->len);
    return true;
}

/* Decides which table the row below a gap belongs to. False if it is a row of headings itself. */
static bool cross_gap(tr_rows *rows)
{
    g_autoptr(GArray) columns = by_blanks(rows) ? g_array_copy(rows->columns) : NULL;
    if (columns) {
        locate_columns(rows);
        set_cells(rows);
    }
    found_headings found = find_headings(rows);
    for (size_t i = 0; i < rows->gap->len; i++)
        rows->has_prose |= gap_at(rows, i)->kind == TEXT && (!found.cells || i != found.index);
    if (found.cells) {
        tr_str title = {0};
        take_second_line(rows, &found);
        guint hash = hash_titles(rows, found.index, &title);
        if (rows->headings && tr_same_headings(found.cells, rows->headings) &&
            (!title.at || hash == rows->titles_hash)) /* files that were joined */
            g_ptr_array_unref(found.cells);
        else
            start_table(rows, found.cells, gap_at(rows, found.index)->number, found.index);
    } else if (take_counts(rows)) {
        return false;
    } else if (rows->table == 0 || starts_again(rows) ||
               (!rows->headings && rows->width != rows->csv->starts->len)) {
        start_table(rows, rows->headings ? g_ptr_array_ref(rows->headings) : NULL, rows->csv->line,
                    rows->gap->len);
    } else if (columns && columns->len == rows->width) {
        g_array_set_size(rows->columns, 0);
        g_array_append_vals(rows->columns, columns->data, columns->len);
    }
    return true;
}

bool tr_rows_next(tr_rows *rows)
{
    enum { MAX_GAP_LINES = 100 };
    for (gap_line line; read_line(rows, &line);) {
        if (line.kind != VALUES) {
            if (rows->gap->len == MAX_GAP_LINES)
                g_array_remove_range(rows->gap, 0, MAX_GAP_LINES / 2);
            g_array_append_val(rows->gap, line);
            continue;
        }
        bool is_row = (rows->table > 0 && rows->gap->len == 0) || cross_gap(rows);
        g_array_set_size(rows->gap, 0);
        if (!is_row)
            continue;
        if (by_blanks(rows)) {
            tr_fit_values(rows->line, rows->columns, rows->cells);
            set_cells(rows);
        }
        rows->first_number = rows->starts_with_count ? tr_rows_first_number(rows) : NAN;
        return true;
    }
    for (size_t i = 0; i < rows->gap->len; i++)
        rows->has_prose |= gap_at(rows, i)->kind == TEXT;
    return false;
}
