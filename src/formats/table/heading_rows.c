#include "formats/table/heading_rows.h"

#include "base/number.h"
#include "data/vocabulary/labels.h"
#include "data/vocabulary/meaning.h"
#include "data/vocabulary/units.h"
#include "formats/table/cells.h"

static const char *cell_at(const GPtrArray *cells, size_t index)
{
    return index < cells->len ? cells->pdata[index] : "";
}

static void look_up(const char *cell, tr_heading_row *row)
{
    enum { LONGEST_HEADING = 60 };
    if (!*cell || strlen(cell) > LONGEST_HEADING)
        return;
    tr_category category = tr_meaning_of(cell, NULL).category;
    bool is_axis = category == TR_CATEGORY_COUNT || category == TR_CATEGORY_SIZE ||
                   tr_name_is(TR_LABEL_PATH, cell) || tr_name_is(TR_LABEL_REGION, cell) ||
                   tr_name_is(TR_LABEL_COMMIT, cell);
    row->axes += is_axis;
    row->known += is_axis || category != TR_CATEGORY_UNKNOWN || tr_name_is(TR_LABEL_NAME, cell);
}

/* The numbers are whole, rise, and follow all other cells. Two might as well be values. */
static bool ends_in_counts(const GPtrArray *cells, const tr_heading_row *row)
{
    size_t first = row->width - row->numbers;
    double last = 0;
    for (size_t c = first; c < row->width; c++) {
        double count = 0;
        if (!tr_parse_number(tr_str_of(cells->pdata[c]), &count) || count <= last ||
            cell_at(cells, c)[strspn(cell_at(cells, c), "0123456789")])
            return false;
        last = count;
    }
    return first > 0 && row->numbers >= (row->axes > 0 ? 2 : 3);
}

tr_heading_row tr_judge_headings(const GPtrArray *cells)
{
    enum { MAX_LOOKED_UP = 16 };
    tr_heading_row row = {0};
    for (size_t c = 0; c < cells->len; c++) {
        const char *cell = cells->pdata[c];
        bool is_number = tr_cell_is_number(cell);
        row.filled += *cell != '\0';
        row.width = *cell ? c + 1 : row.width;
        row.numbers += is_number;
        row.missing += *cell && tr_cell_is_missing(cell) && g_ascii_strcasecmp(cell, "error") != 0;
        if (row.numbers == 0 && c < MAX_LOOKED_UP)
            look_up(cell, &row);
    }
    row.has_counts = ends_in_counts(cells, &row);
    return row;
}

bool tr_starts_with_headings(tr_str text)
{
    g_autoptr(tr_csv) csv = tr_csv_new(text, tr_csv_separator(text));
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (size_t c = 0, count = tr_csv_next(csv) ? csv->starts->len : 0; c < count; c++)
        g_ptr_array_add(cells, (char *)tr_csv_cell(csv, c));
    tr_heading_row row = tr_judge_headings(cells);
    return tr_are_sure_headings(&row);
}

bool tr_same_headings(const GPtrArray *a, const GPtrArray *b)
{
    for (size_t c = 0; c < MAX(a->len, b->len); c++)
        if (g_ascii_strcasecmp(cell_at(a, c), cell_at(b, c)) != 0)
            return false;
    return true;
}

static char *without_brackets(const char *cell)
{
    return g_strstrip(g_strdelimit(g_strdup(cell), "()[]", ' '));
}

bool tr_are_units(const GPtrArray *cells)
{
    size_t units = 0;
    for (size_t c = 0; c < cells->len; c++) {
        g_autofree char *unit = without_brackets(cell_at(cells, c));
        units += tr_is_unit(unit);
        if (!tr_is_unit(unit) && !strchr("([%#-", *cell_at(cells, c)))
            return false;
    }
    return units > 0;
}

void tr_take_units(GPtrArray *headings, const GPtrArray *below)
{
    for (size_t c = 0; c < headings->len; c++) {
        g_autofree char *unit = without_brackets(cell_at(below, c));
        if (!tr_is_unit(unit) && strcmp(unit, "%") != 0)
            continue;
        g_autofree char *heading = headings->pdata[c];
        headings->pdata[c] = g_strdup_printf("%s (%s)", heading, unit);
    }
}
