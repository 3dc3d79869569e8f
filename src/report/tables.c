/* A table on the page: as HTML, and as data. Both have the columns that are meant for people. */
#include "base/number.h"
#include "base/text.h"
#include "data/profile/labels.h"
#include "data/vocabulary/units.h"
#include "render/table.h"
#include "render/terminal.h"
#include "report/page.h"
#include "report/words.h"

enum { MAX_PLAIN_ROWS = 100 };

size_t tr_column_named(const tr_table *table, const char *name)
{
    size_t column = 0;
    while (strcmp(tr_table_heading(table, column)->name, name) != 0)
        column++;
    return column;
}

static bool is_path(tr_cell_type type)
{
    return type == TR_CELL_PATH || type == TR_CELL_BRANCH;
}

static bool is_number(tr_cell_type type)
{
    return type == TR_CELL_NUMBER || type == TR_CELL_SHARE;
}

/* The cells of such a column are names of ours, as "late_sender" is. */
static bool holds_terms(const tr_heading *heading)
{
    return heading->type == TR_CELL_TEXT &&
           g_strv_contains((const char *const[]){"state", "efficiency", NULL}, heading->name);
}

/* A cell that is no number, as a new string; NULL if it is missing. */
static char *text_of(const tr_table *table, const tr_heading *heading, tr_cell cell)
{
    tr_cell_type type = heading->type;
    if (holds_terms(heading) && cell.text)
        return tr_plain_words(cell.text);
    if (type == TR_CELL_FLAG)
        return g_strdup(isnan(cell.number) ? NULL : cell.number != 0 ? "yes" : "no");
    if (is_path(type) && cell.node == TR_NO_NODE)
        return g_strdup("(whole run)");
    g_autofree char *text = type == TR_CELL_TEXT     ? g_strdup(cell.text)
                            : type == TR_CELL_META   ? g_strdup(cell.meta ? cell.meta->text : NULL)
                            : type == TR_CELL_BRANCH ? g_strdup(table->tree->name[cell.node])
                            : type == TR_CELL_PATH   ? tr_node_label(table->tree, cell.node)
                                                     : tr_join_items(cell.text);
    return text ? tr_text_shorten(text, TR_PAGE_LONGEST_CELL) : NULL;
}

/* Without the unit. The page has room for more words than the terminal. */
static char *title_of(const tr_heading *heading)
{
    g_autofree char *title = tr_heading_title(heading, NULL);
    bool is_users = heading->title || heading->group || heading->type == TR_CELL_META;
    return is_users ? tr_text_shorten(title, TR_PAGE_LONGEST_CELL) : tr_plain_words(title);
}

static void append_cell(GString *out, const tr_table *table, const tr_heading *heading,
                        tr_cell cell, const tr_precision *precision)
{
    tr_cell_type type = heading->type;
    if (is_number(type)) {
        tr_digits digits = type == TR_CELL_SHARE ? tr_print_share(cell.number)
                                                 : tr_precision_print(precision, cell.number);
        g_string_append(out, "<td class=\"number\">");
        tr_append_html(out, digits.text);
        return;
    }
    if (type == TR_CELL_BRANCH && cell.node != TR_NO_NODE)
        g_string_append_printf(out, "<td style=\"padding-left:%uem\">",
                               1 + MIN(table->tree->depth[cell.node], TR_MAX_INDENT));
    else
        g_string_append(out, "<td>");
    g_autofree char *words = text_of(table, heading, cell);
    tr_append_html(out, words ? words : "-");
}

void tr_page_table(tr_page *page, const char *caption, const tr_table *table)
{
    GString *out = page->sections;
    size_t rows = MIN(tr_table_rows(table), MAX_PLAIN_ROWS), columns = table->headings->len;
    g_autofree tr_precision *precisions = g_new0(tr_precision, columns);
    g_string_append(out, "<div class=\"sheet\" tabindex=\"0\"><table><caption>");
    tr_append_html(out, caption);
    if (rows < tr_table_rows(table))
        g_string_append_printf(out, " (the first %zu of %zu rows)", rows, tr_table_rows(table));
    g_string_append(out, "</caption>\n<tr>");
    for (size_t c = 0; c < columns; c++) {
        const tr_heading *heading = tr_table_heading(table, c);
        if (heading->detail)
            continue;
        g_autofree char *title = title_of(heading);
        g_string_append(out, is_number(heading->type) ? "<th class=\"number\">" : "<th>");
        tr_append_html(out, title);
        if (tr_heading_unit(heading)) {
            tr_append_html(g_string_append(out, " ["), tr_heading_unit(heading));
            g_string_append_c(out, ']');
        }
        for (size_t row = 0; heading->type == TR_CELL_NUMBER && row < rows; row++)
            tr_precision_fit(&precisions[c], tr_table_cell(table, row, c).number);
    }
    for (size_t row = 0; row < rows; row++) {
        g_string_append(out, "\n<tr>");
        for (size_t c = 0; c < columns; c++)
            if (!tr_table_heading(table, c)->detail)
                append_cell(out, table, tr_table_heading(table, c), tr_table_cell(table, row, c),
                            &precisions[c]);
    }
    g_string_append(out, "\n</table></div>\n");
}

/* A region is [its name, which gives it its colour; its label]. */
static void put_cell(tr_json_writer *w, const tr_table *table, const tr_heading *heading,
                     tr_cell cell)
{
    tr_cell_type type = heading->type;
    if (is_number(type)) {
        double number = cell.number; /* with the digits that it would keep in an array */
        if (isfinite(number) && !tr_page_needs_double(number))
            tr_parse_number(tr_str_of(tr_number_short(number, FLT_DIG + 1).text), &number);
        tr_json_put_number(w, NULL, number);
        return;
    }
    g_autofree char *words = text_of(table, heading, cell);
    if (!is_path(type) || cell.node == TR_NO_NODE) {
        tr_json_put_text(w, NULL, words);
        return;
    }
    g_autofree char *name = tr_text_shorten(table->tree->name[cell.node], TR_PAGE_LONGEST_NAME);
    tr_json_put_texts(w, NULL, (const char *[]){name, words, NULL});
}

void tr_page_put_table(tr_page *page, const char *key, const tr_table *table)
{
    tr_json_writer *w = &page->json;
    tr_json_open(w, key, '{');
    tr_json_open(w, "columns", '[');
    for (size_t c = 0; c < table->headings->len; c++) {
        const tr_heading *heading = tr_table_heading(table, c);
        if (heading->detail)
            continue;
        g_autofree char *title = title_of(heading);
        tr_json_open(w, NULL, '{');
        tr_json_put_text(w, "title", title);
        if (tr_heading_unit(heading))
            tr_page_put_name(page, "unit", tr_heading_unit(heading));
        tr_json_put_text(w, "type",
                         heading->type == TR_CELL_SHARE ? "share"
                         : is_number(heading->type)     ? "number"
                         : holds_terms(heading)         ? "term"
                                                        : "text");
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
    tr_json_open(w, "rows", '[');
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        tr_json_open(w, NULL, '[');
        for (size_t c = 0; c < table->headings->len; c++)
            if (!tr_table_heading(table, c)->detail)
                put_cell(w, table, tr_table_heading(table, c), tr_table_cell(table, row, c));
        tr_json_close(w, ']');
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}
