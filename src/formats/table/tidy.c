#include "formats/table/tidy.h"

#include "base/text.h"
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

static bool is_footer(const tr_sheet *sheet, size_t last)
{
    static GRegex *summary;
    size_t filled = 0, numbers = 0, usual = 0;
    bool says_so = false, shows_it = false;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        const char *cell = tr_sheet_cell(sheet->columns->pdata[c], last);
        filled += *cell != '\0';
        usual += *tr_sheet_cell(sheet->columns->pdata[c], 0) != '\0';
        numbers += tr_cell_is_number(cell);
        says_so |= tr_text_matches(&summary, "^((grand )?totals?|sum|average|mean):?$", cell);
    }
    for (size_t c = 0; says_so && last > 1 && c < sheet->columns->len; c++)
        shows_it |= sums_up(sheet->columns->pdata[c], last);
    return filled < usual ? numbers == 0 || says_so : shows_it;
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
    g_array_set_size(sheet->lines, rows);
    for (size_t c = 0; c < sheet->columns->len; c++)
        g_ptr_array_set_size(((tr_sheet_column *)sheet->columns->pdata[c])->cells, (int)rows);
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
