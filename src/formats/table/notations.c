#include "formats/table/notations.h"

#include "base/number.h"
#include "base/text.h"

static const char TIMES[] = " ?(?:x|\\*|\u00D7) ?";

static void set_number(tr_sheet *sheet, tr_sheet_column *column, size_t row, double value)
{
    column->cells->pdata[row] = g_string_chunk_insert(sheet->strings, tr_number_exact(value).text);
}

static bool is_count(const char *heading)
{
    return tr_meaning_of(heading, NULL).category == TR_CATEGORY_COUNT;
}

static bool undo_logarithm(tr_sheet *sheet, tr_sheet_column *column, GError **error)
{
    if (!g_str_has_prefix(column->heading, "log") && !g_str_has_prefix(column->heading, "ln"))
        return true;
    /* "log time" may be that of writing a log, so a bare "log" needs brackets. */
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?|(ln|log_?(?:2|10)?) ?\\((.+)\\)|(ln|log_?(?:2|10))[ _](.+))$", column->heading, 0, 0);
    tr_category category =
        g_strv_length(parts) > 2 ? tr_meaning_of(parts[2], NULL).category : TR_CATEGORY_UNKNOWN;
    if (category != TR_CATEGORY_COUNT && category != TR_CATEGORY_TIME &&
        category != TR_CATEGORY_RATE)
        return true;
    for (size_t c = 0; c < sheet->columns->len; c++)
        if (strcmp(tr_sheet_column_at(sheet, c)->heading, parts[2]) == 0) {
            column->role = TR_ROLE_UNUSED; /* the numbers themselves stand beside it */
            return true;
        }
    double base = strchr(parts[1], '2') ? 2 : strchr(parts[1], '1') ? 10 : G_E;
    if (base == G_E && strcmp(parts[1], "ln") != 0)
        return tr_sheet_fail_headings(error, sheet,
                                      "'%s' does not give its base; call it log2, log10 or ln "
                                      "with --headings",
                                      column->heading);
    for (size_t row = 0; row < column->cells->len; row++) {
        tr_cell_number number;
        const char *cell = tr_sheet_cell(column, row);
        if (!tr_cell_read(cell, strchr(cell, ',') ? ',' : '.', &number))
            continue;
        double value = pow(base, number.value);
        set_number(sheet, column, row, category == TR_CATEGORY_COUNT ? round(value) : value);
    }
    tr_note(sheet->notes, "converted '%s' to '%s'", column->heading, parts[2]);
    tr_sheet_rename(column, parts[2]);
    return true;
}

/* The other counts show whether a "k" is 1024, as after 512, or 1000. */
static void expand_thousands(tr_sheet *sheet, tr_sheet_column *column)
{
    double largest = 0, value = 0;
    for (size_t row = 0; row < column->cells->len; row++)
        if (tr_parse_number(tr_str_of(tr_sheet_cell(column, row)), &value))
            largest = fmax(largest, value);
    double thousand = fmod(largest, 50) == 0 ? 1000 : 1024;
    for (size_t row = 0; row < column->cells->len; row++) {
        const char *cell = tr_sheet_cell(column, row);
        size_t size = strcspn(cell, "kK");
        if (!cell[size] || cell[size + 1] || !tr_parse_number((tr_str){cell, size}, &value))
            continue;
        set_number(sheet, column, row, round(value * thousand));
        tr_note(sheet->notes, "took the k under '%s' for %.0f", column->heading, thousand);
    }
}

static void expand_powers(tr_sheet *sheet, tr_sheet_column *column)
{
    for (size_t row = 0; row < column->cells->len; row++) {
        tr_str cell = tr_str_of(tr_sheet_cell(column, row));
        double power = 0;
        if ((tr_str_skip(&cell, "2^") || tr_str_skip(&cell, "2**")) &&
            tr_parse_number(cell, &power))
            set_number(sheet, column, row, exp2(power));
    }
}

/* The product of "2x4x4"; NaN for any other text. */
static double product_in(const char *cell, const GRegex *times)
{
    g_auto(GStrv) factors = g_regex_split(times, cell, 0);
    double product = *factors ? 1 : NAN, factor = 0;
    for (char **text = factors; *text; text++)
        product *= tr_parse_number(tr_str_of(*text), &factor) ? factor : NAN;
    return product;
}

static bool holds_grids(const tr_sheet_column *column)
{
    static GRegex *grid;
    for (size_t row = 0; row < column->cells->len; row++) {
        const char *cell = tr_sheet_cell(column, row);
        if (cell[strspn(cell, "0123456789")] &&
            tr_text_matches(&grid, "^\\d+( ?(x|\\*|\u00D7) ?\\d+)+$", cell))
            return true;
    }
    return false;
}

/* The shape stays as a parameter, so that "1x4" and "2x2" are no repeats of each other. */
static bool multiply_grids(tr_sheet *sheet, tr_sheet_column *column, const GRegex *times,
                           GError **error)
{
    tr_sheet_column *shapes = tr_sheet_add_column(sheet, "shape", error);
    if (!shapes)
        return false;
    shapes->role = TR_ROLE_PARAMETER;
    for (size_t row = 0; row < column->cells->len; row++) {
        shapes->cells->pdata[row] = column->cells->pdata[row];
        double product = product_in(tr_sheet_cell(column, row), times);
        if (isfinite(product))
            set_number(sheet, column, row, product);
    }
    return true;
}

/* Makes two columns of "ranks x threads". */
static bool part_grids(tr_sheet *sheet, tr_sheet_column *column, char **names, const GRegex *times,
                       GError **error)
{
    tr_sheet_column *second = tr_sheet_add_column(sheet, names[1], error);
    for (size_t row = 0; second && row < column->cells->len; row++) {
        g_auto(GStrv) counts = g_regex_split(times, tr_sheet_cell(column, row), 0);
        if (g_strv_length(counts) != 2)
            return tr_sheet_fail(error, sheet, row, "expected two counts under '%s', found '%.60s'",
                                 column->heading, tr_sheet_cell(column, row));
        column->cells->pdata[row] = g_string_chunk_insert(sheet->strings, counts[0]);
        second->cells->pdata[row] = g_string_chunk_insert(sheet->strings, counts[1]);
    }
    tr_sheet_rename(column, names[0]);
    return second;
}

static bool expand_grids(tr_sheet *sheet, tr_sheet_column *column, GError **error)
{
    g_autoptr(GRegex) times = g_regex_new(TIMES, G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) names = g_regex_split(times, column->heading, 0);
    if (g_strv_length(names) == 2 && is_count(names[0]) && is_count(names[1]))
        return part_grids(sheet, column, names, times, error);
    return !is_count(column->heading) || multiply_grids(sheet, column, times, error);
}

bool tr_sheet_expand_notations(tr_sheet *sheet, GError **error)
{
    for (size_t c = 0, count = sheet->columns->len; c < count; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        if (!undo_logarithm(sheet, column, error) ||
            (!tr_is_result(column->meaning.category) && holds_grids(column) &&
             !expand_grids(sheet, column, error)))
            return false;
        if (column->meaning.category == TR_CATEGORY_COUNT) {
            expand_powers(sheet, column);
            expand_thousands(sheet, column);
        }
    }
    return true;
}
