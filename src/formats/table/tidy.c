#include "formats/table/tidy.h"

#include "base/number.h"
#include "base/text.h"
#include "data/vocabulary/labels.h"
#include "formats/table/cells.h"

static double number_or_zero(const char *cell, char decimal_mark)
{
    tr_cell_number number;
    return tr_cell_read(cell, decimal_mark, &number) ? number.value : 0;
}

static bool sums_up(const tr_sheet_column *column, size_t last)
{
    for (const char *mark = ".,"; *mark; mark++) {
        double sum = 0;
        for (size_t row = 0; row < last; row++)
            sum += number_or_zero(tr_sheet_cell(column, row), *mark);
        if (sum > 0 && fabs(number_or_zero(tr_sheet_cell(column, last), *mark) - sum) < 1e-3 * sum)
            return true;
    }
    return false;
}

/* A word such as "mean" in place of a count. "max" on its own may be a run on all cores. */
static bool names_statistic(const tr_sheet_column *column, size_t last)
{
    static GRegex *statistic;
    const char *cell = tr_sheet_cell(column, last);
    if (column->meaning.category != TR_CATEGORY_COUNT ||
        !tr_cell_is_number(tr_sheet_cell(column, 0)))
        return false;
    if (g_ascii_strcasecmp(cell, "max") == 0)
        return last + 1 < column->cells->len || !tr_cell_is_number(tr_sheet_cell(column, last - 1));
    return tr_text_matches(&statistic,
                           "^(total|sum|average|avg|mean|median|min|std|stde?dev|ideal):?$", cell);
}

static bool is_footer(const tr_sheet *sheet, size_t last)
{
    static GRegex *summary;
    size_t filled = 0, numbers = 0, usual = 0;
    bool says_so = false, shows_it = false;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        const char *cell = tr_sheet_cell(sheet->columns->pdata[c], last);
        if (names_statistic(sheet->columns->pdata[c], last))
            return true;
        filled += *cell != '\0';
        usual += *tr_sheet_cell(sheet->columns->pdata[c], 0) != '\0';
        numbers += tr_cell_is_number(cell);
        says_so |= tr_text_matches(&summary, "^((grand )?totals?|sum|average|mean):?$", cell);
    }
    for (size_t c = 0; says_so && last > 1 && c < sheet->columns->len; c++)
        shows_it |= sums_up(sheet->columns->pdata[c], last);
    return filled < usual ? numbers == 0 || says_so : shows_it;
}

static void keep_first_rows(tr_sheet *sheet, size_t rows)
{
    g_array_set_size(sheet->lines, (guint)rows);
    for (size_t c = 0; c < sheet->columns->len; c++)
        g_ptr_array_set_size(tr_sheet_column_at(sheet, c)->cells, (int)rows);
}

void tr_sheet_drop_footers(tr_sheet *sheet)
{
    enum { MAX_FOOTERS = 20 };
    guint all = sheet->lines->len, rows = all;
    while (rows > 1 && all - rows < MAX_FOOTERS && is_footer(sheet, rows - 1))
        rows--;
    if (rows < all)
        tr_note(sheet->notes, "left out the totals or notes from line %zu on",
                g_array_index(sheet->lines, size_t, rows));
    keep_first_rows(sheet, rows);
}

/* Copies a row to an earlier place, to close the gap that others left. */
static void move_row(tr_sheet *sheet, size_t from, size_t to)
{
    for (size_t c = 0; to < from && c < sheet->columns->len; c++) {
        GPtrArray *cells = tr_sheet_column_at(sheet, c)->cells;
        cells->pdata[to] = cells->pdata[from];
    }
    g_array_index(sheet->lines, size_t, to) = g_array_index(sheet->lines, size_t, from);
}

/* Slurm writes an exit code with the signal, as "0:9". */
static bool says_success(const char *cell, bool is_code)
{
    static GRegex *code, *word;
    return (is_code && tr_text_matches(&code, "^0([:.]0)?$", cell)) ||
           tr_text_matches(
               &word, "^(ok|success(ful)?|pass(ed)?|completed?|done|finished|true|yes)$", cell);
}

static bool says_failure(const char *cell, bool is_code)
{
    static GRegex *code, *word;
    return (is_code && tr_text_matches(&code, "^-?(0:)?[1-9]", cell)) ||
           tr_text_matches(&word,
                           "fail|^(error|crash|abort|kill|cancel|segfault|preempted|time[d _]*out"
                           "|out.of.me)|^(oom|dnf|running|pending|false|no)$",
                           cell);
}

static void drop_failures_in(tr_sheet *sheet, const tr_sheet_column *status, bool is_code)
{
    size_t rows = sheet->lines->len, kept = 0;
    bool any_succeeded = false;
    for (size_t row = 0; !any_succeeded && row < rows; row++)
        any_succeeded = says_success(tr_sheet_cell(status, row), is_code);
    if (!any_succeeded)
        return;
    for (size_t row = 0; row < rows; row++)
        if (!says_failure(tr_sheet_cell(status, row), is_code))
            move_row(sheet, row, kept++);
    if (kept < rows)
        tr_note(sheet->notes, "left out %zu row%s whose '%s' shows a run that did not succeed",
                rows - kept, tr_plural(rows - kept), status->heading);
    keep_first_rows(sheet, kept);
}

void tr_sheet_drop_failures(tr_sheet *sheet)
{
    for (size_t c = 0; c < sheet->columns->len; c++) {
        const tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        bool is_code = tr_name_is(TR_LABEL_EXIT_CODE, column->heading);
        if (is_code || tr_name_is(TR_LABEL_STATUS, column->heading))
            drop_failures_in(sheet, column, is_code);
    }
}

static bool is_serial(const char *cell)
{
    return g_ascii_isalpha(*cell) && !strpbrk(cell, "0123456789") &&
           tr_meaning_of(cell, NULL).coverage == TR_COVERS_REFERENCE;
}

/* What all cells count in so many words, if they do. */
static tr_resource counted_in_cells(const tr_sheet_column *column)
{
    tr_resource all = TR_RESOURCE_NONE, counts = TR_RESOURCE_NONE;
    for (size_t row = 0; row < column->cells->len; row++) {
        const char *cell = tr_sheet_cell(column, row);
        if (is_serial(cell))
            continue;
        if (tr_count_in(cell, &counts) == 0 || (all && counts != all) ||
            (g_ascii_isalpha(*cell) && !strchr(cell, '=')))
            return TR_RESOURCE_NONE; /* "node17" is a name */
        all = counts;
    }
    return all;
}

/* Makes "8" of "8x A100" or "8 (2 sockets)", unless that would join rows that differ. */
static void drop_remarks(tr_sheet *sheet, tr_sheet_column *column)
{
    static GRegex *remarked;
    g_autoptr(GHashTable) cells = g_hash_table_new(g_str_hash, g_str_equal); /* by count */
    g_autoptr(GPtrArray) counts = g_ptr_array_new();
    for (size_t row = 0; row < column->cells->len; row++) {
        char *cell = column->cells->pdata[row], *count = cell;
        size_t digits = strspn(cell, "0123456789");
        if (digits > 0 && cell[digits] &&
            tr_text_matches(&remarked, "^( ?(x|\u00D7) ?[a-z]| ?\\()", cell + digits))
            count = g_string_chunk_insert_len(sheet->strings, cell, (gssize)digits);
        const char *other = g_hash_table_lookup(cells, count);
        if (other && strcmp(other, cell) != 0)
            return;
        g_hash_table_insert(cells, count, cell);
        g_ptr_array_add(counts, count);
    }
    memcpy(column->cells->pdata, counts->pdata, counts->len * sizeof *counts->pdata);
}

static void settle_serial_rows(tr_sheet *sheet, tr_sheet_column *column)
{
    size_t rows = sheet->lines->len, kept = 0;
    bool has_one = g_ptr_array_find_with_equal_func(column->cells, "1", g_str_equal, NULL);
    for (size_t row = 0; row < rows; row++) {
        bool serial = is_serial(tr_sheet_cell(column, row));
        if (serial && has_one) {
            tr_note(sheet->notes, "left out the row '%s', as there is one for %s=1",
                    tr_sheet_cell(column, row), column->heading);
            continue;
        }
        column->cells->pdata[row] = serial ? (char *)"1" : column->cells->pdata[row];
        move_row(sheet, row, kept++);
    }
    keep_first_rows(sheet, kept);
}

void tr_sheet_tidy_counts(tr_sheet *sheet)
{
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        tr_resource counts = counted_in_cells(column), ignored = TR_RESOURCE_NONE;
        for (size_t row = 0; counts && row < column->cells->len; row++) {
            int count = tr_count_in(tr_sheet_cell(column, row), &ignored);
            if (count > 0)
                column->cells->pdata[row] =
                    g_string_chunk_insert(sheet->strings, tr_number_exact(count).text);
        }
        if (counts && column->meaning.category != TR_CATEGORY_COUNT)
            tr_sheet_rename(column, tr_resource_name(counts));
        if (column->meaning.category == TR_CATEGORY_COUNT && sheet->lines->len > 0) {
            drop_remarks(sheet, column);
            settle_serial_rows(sheet, column);
        }
    }
}

void tr_sheet_note_lookalikes(const tr_sheet *sheet, const tr_sheet_column *column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_look = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = 0; column && column->survey.numbers == 0 && row < column->cells->len; row++) {
        char *name = column->cells->pdata[row];
        g_autofree char *normal =
            g_hash_table_add(seen, name) ? g_utf8_normalize(name, -1, G_NORMALIZE_NFKC) : NULL;
        if (!normal)
            continue;
        g_autofree char *look =
            g_utf8_casefold(normal, (gssize)strlen(normal) - g_str_has_suffix(normal, "."));
        const char *other = g_hash_table_lookup(by_look, look);
        if (other) {
            tr_note(sheet->notes, "'%.60s' and '%.60s' under '%s' look alike, but count as two",
                    other, name, column->heading);
            return;
        }
        g_hash_table_insert(by_look, g_steal_pointer(&look), name);
    }
}

/* "I/O" and "operator->" are names. A separator counts if the heading speaks of paths, or if what
 * comes before it is a region too, or starts several. */
static bool parts_paths(const tr_sheet_column *regions, GHashTable *names, const char *separator)
{
    g_autoptr(GHashTable) starts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_promised = strstr(regions->heading, "path") || strstr(regions->heading, "stack") ||
                       *separator == *TR_SHEET_PATH_MARK;
    size_t parted = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (char *name = NULL; g_hash_table_iter_next(&each, (void **)&name, NULL);) {
        const char *first = strstr(name, separator),
                   *last = first ? g_strrstr(name, separator) : NULL;
        if (!first || !last[strlen(separator)])
            continue;
        g_autofree char *caller = g_strchomp(g_strndup(name, (size_t)(last - name)));
        if (is_promised || g_hash_table_contains(names, caller))
            return true;
        g_hash_table_add(starts, g_strndup(name, (size_t)(first - name)));
        parted++;
    }
    return parted == g_hash_table_size(names) && parted > g_hash_table_size(starts);
}

const char *tr_path_separator(const tr_sheet_column *regions)
{
    static const char *const SEPARATORS[] = {TR_SHEET_PATH_MARK, "=>", "->", ";", " > ", "/"};
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < regions->cells->len; row++)
        g_hash_table_add(names, regions->cells->pdata[row]);
    for (size_t i = 0; i < G_N_ELEMENTS(SEPARATORS); i++)
        if (parts_paths(regions, names, SEPARATORS[i]))
            return SEPARATORS[i];
    return NULL;
}
