#include "data/result/table.h"

#include <math.h>

tr_table *tr_table_new(const tr_tree *tree)
{
    tr_table *table = g_new(tr_table, 1);
    *table = (tr_table){
        .tree = tree,
        .headings = g_array_new(false, false, sizeof(tr_heading)),
        .cells = g_array_new(false, false, sizeof(tr_cell)),
        .strings = g_string_chunk_new(1024),
    };
    return table;
}

void tr_table_free(tr_table *table)
{
    g_array_unref(table->headings);
    g_array_unref(table->cells);
    g_string_chunk_free(table->strings);
    g_free(table);
}

void tr_table_column(tr_table *table, tr_heading heading)
{
    g_assert(table->cells->len == 0);
    heading.name = tr_table_keep(table, heading.name);
    g_array_append_val(table->headings, heading);
}

void tr_table_columns(tr_table *table, const tr_heading *headings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tr_table_column(table, headings[i]);
}

const char *tr_table_keep(tr_table *table, const char *text)
{
    return g_string_chunk_insert_const(table->strings, text);
}

void tr_table_number(tr_table *table, double number)
{
    g_array_append_vals(table->cells, &(tr_cell){.number = isfinite(number) ? number : NAN}, 1);
}

void tr_table_numbers(tr_table *table, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tr_table_number(table, numbers[i]);
}

void tr_table_text(tr_table *table, const char *text)
{
    g_array_append_vals(table->cells, &(tr_cell){.text = text}, 1);
}

void tr_table_meta(tr_table *table, const tr_meta *meta)
{
    g_array_append_vals(table->cells, &(tr_cell){.meta = meta}, 1);
}

void tr_table_node(tr_table *table, tr_node node)
{
    g_array_append_vals(table->cells, &(tr_cell){.node = node}, 1);
}

static size_t find_column(const tr_table *table, const char *name)
{
    size_t column = table->headings->len - 1;
    while (strcmp(tr_table_heading(table, column)->name, name) != 0)
        column--;
    return column;
}

tr_cell tr_table_get(const tr_table *table, size_t row, const char *column)
{
    return tr_table_cell(table, row, find_column(table, column));
}

typedef struct {
    size_t column;
    bool by_size;
} sort_key;

static int largest_first(const void *left, const void *right, void *data)
{
    const sort_key *key = data;
    double a = ((const tr_cell *)left)[key->column].number;
    double b = ((const tr_cell *)right)[key->column].number;
    if (isnan(a) || isnan(b))
        return !!isnan(a) - !!isnan(b);
    return key->by_size ? (fabs(a) < fabs(b)) - (fabs(a) > fabs(b)) : (a < b) - (a > b);
}

/* Drops rows that cannot be among the first `top`, to spare a full sort. Whenever twice as many are
 * kept, they are sorted and halved, and the last one becomes the cutoff for further rows. */
static void keep_top_candidates(tr_table *table, size_t first_row, sort_key *key, size_t top)
{
    size_t width = table->headings->len, size = width * sizeof(tr_cell), kept = 0;
    tr_cell *rows = &g_array_index(table->cells, tr_cell, first_row * width);
    bool has_cutoff = false;
    for (size_t row = 0; row < tr_table_rows(table) - first_row; row++) {
        if (has_cutoff && largest_first(rows + row * width, rows + (top - 1) * width, key) >= 0)
            continue;
        memmove(rows + kept++ * width, rows + row * width, size);
        if (kept == 2 * top) {
            g_qsort_with_data(rows, (int)kept, size, largest_first, key);
            kept = top;
            has_cutoff = true;
        }
    }
    tr_table_truncate(table, first_row + kept);
}

void tr_table_rank(tr_table *table, size_t first_row, const char *column, bool by_size, size_t top)
{
    size_t width = table->headings->len;
    sort_key key = {.column = find_column(table, column), .by_size = by_size};
    if (top > 0 && top < (tr_table_rows(table) - first_row) / 2)
        keep_top_candidates(table, first_row, &key, top);
    if (first_row < tr_table_rows(table))
        g_qsort_with_data(&g_array_index(table->cells, tr_cell, first_row * width),
                          (int)(tr_table_rows(table) - first_row), width * sizeof(tr_cell),
                          largest_first, &key);
    tr_table_truncate(table, first_row + MIN(top, tr_table_rows(table)));
}

static void append_rows(tr_table *table, const tr_table *other)
{
    for (size_t i = 0; i < other->cells->len; i++) {
        tr_cell cell = g_array_index(other->cells, tr_cell, i);
        if (tr_table_heading(table, i % table->headings->len)->type == TR_CELL_TEXT && cell.text)
            cell.text = tr_table_keep(table, cell.text);
        g_array_append_val(table->cells, cell);
    }
}

void tr_table_join(tr_table **table, tr_table *part)
{
    if (*table) {
        append_rows(*table, part);
        tr_table_free(part);
    } else {
        *table = part;
    }
}

tr_table *tr_table_head(const tr_table *table, size_t rows)
{
    tr_table *head = tr_table_new(table->tree);
    g_array_append_vals(head->headings, table->headings->data, table->headings->len);
    g_array_append_vals(head->cells, table->cells->data,
                        (guint)(MIN(rows, tr_table_rows(table)) * table->headings->len));
    return head;
}

void tr_table_truncate(tr_table *table, size_t rows)
{
    g_array_set_size(table->cells, (guint)(MIN(rows, tr_table_rows(table)) * table->headings->len));
}
