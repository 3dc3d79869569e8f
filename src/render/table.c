/* The formats for programs, which keep every digit. */
#include "render/table.h"

#include <math.h>

#include "base/number.h"
#include "data/profile/labels.h"

char *tr_join_items(const char *items)
{
    GString *text = g_string_new(items);
    g_string_truncate(text, text->len - (text->len > 0));
    g_string_replace(text, TR_ITEM_END, ", ", 0);
    return g_string_free(text, false);
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static void append_csv_text(GString *out, const char *text)
{
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    char first = text[strspn(text, " ")];
    bool quoted = strpbrk(text, ",;\t\"\r\n");
    if (quoted)
        g_string_append_c(out, '"');
    if (first && strchr("=+-@\t\r", first))
        g_string_append_c(out, '\'');
    const char *rest = mended ? mended : text;
    for (const char *quote = NULL; quoted && (quote = strchr(rest, '"')); rest = quote + 1)
        g_string_append(g_string_append_len(out, rest, quote - rest), "\"\"");
    g_string_append(out, rest);
    if (quoted)
        g_string_append_c(out, '"');
}

static void append_csv_cell(GString *out, const tr_table *table, tr_cell_type type, tr_cell cell)
{
    if (type == TR_CELL_NUMBER || type == TR_CELL_SHARE) {
        g_string_append(out, isnan(cell.number) ? "" : tr_number_exact(cell.number).text);
    } else if (type == TR_CELL_FLAG) {
        g_string_append(out, isnan(cell.number) ? "" : cell.number != 0 ? "true" : "false");
    } else if (type == TR_CELL_TEXTS || type == TR_CELL_NUMBERS) {
        g_autofree char *items = tr_join_items(cell.text);
        append_csv_text(out, items);
    } else if (type == TR_CELL_TEXT) {
        append_csv_text(out, cell.text ? cell.text : "");
    } else if (type == TR_CELL_META && cell.meta && !isnan(cell.meta->number)) {
        g_string_append(out, cell.meta->text);
    } else if (type == TR_CELL_META) {
        append_csv_text(out, cell.meta ? cell.meta->text : "");
    } else {
        g_autoptr(GString) path = g_string_sized_new(128);
        tr_append_path(path, table->tree, cell.node);
        append_csv_text(out, path->str);
    }
}

void tr_render_csv(tr_sink *out, const tr_table *table)
{
    size_t width = table->headings->len;
    for (size_t c = 0; c < width; c++) {
        append_csv_text(out->text, tr_table_heading(table, c)->name);
        g_string_append_c(out->text, c + 1 < width ? ',' : '\n');
    }
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        for (size_t c = 0; c < width; c++) {
            append_csv_cell(out->text, table, tr_table_heading(table, c)->type,
                            tr_table_cell(table, row, c));
            g_string_append_c(out->text, c + 1 < width ? ',' : '\n');
        }
        tr_sink_drain(out);
    }
}

static void append_json_path(GString *out, const tr_tree *tree, tr_node node)
{
    size_t count = node == TR_NO_NODE ? 0 : tree->depth[node] + 1;
    g_autofree const char **names = g_new(const char *, count);
    for (size_t i = count; i-- > 0; node = tree->parent[node])
        names[i] = tree->name[node];
    g_string_append_c(out, '[');
    for (size_t i = 0; i < count; i++) {
        g_string_append(out, i ? ", " : "");
        tr_json_append_string(out, names[i]);
    }
    g_string_append_c(out, ']');
}

static void append_json_items(GString *out, const char *text, bool quoted)
{
    g_auto(GStrv) items = g_strsplit(text, TR_ITEM_END, -1);
    g_string_append_c(out, '[');
    for (size_t i = 0; items[i] && items[i + 1]; i++) {
        g_string_append(out, i ? ", " : "");
        if (quoted)
            tr_json_append_string(out, items[i]);
        else
            g_string_append(out, items[i]);
    }
    g_string_append_c(out, ']');
}

static void append_json_cell(GString *out, const tr_table *table, tr_cell_type type, tr_cell cell)
{
    if (type == TR_CELL_NUMBER || type == TR_CELL_SHARE)
        tr_json_append_number(out, cell.number);
    else if (type == TR_CELL_FLAG)
        g_string_append(out, isnan(cell.number) ? "null" : cell.number != 0 ? "true" : "false");
    else if (cell.text && (type == TR_CELL_TEXTS || type == TR_CELL_NUMBERS))
        append_json_items(out, cell.text, type == TR_CELL_TEXTS);
    else if (type == TR_CELL_TEXT || type == TR_CELL_TEXTS || type == TR_CELL_NUMBERS)
        tr_json_append_string(out, cell.text);
    else if (type == TR_CELL_META && cell.meta && cell.meta->typed)
        tr_json_append_number(out, cell.meta->number);
    else if (type == TR_CELL_META)
        tr_json_append_string(out, cell.meta ? cell.meta->text : NULL);
    else
        append_json_path(out, table->tree, cell.node);
}

static void append_json_row(GString *out, const tr_table *table, size_t row)
{
    const char *group = NULL;
    g_string_append_c(out, '{');
    for (size_t c = 0; c < table->headings->len; c++) {
        const tr_heading *heading = tr_table_heading(table, c);
        bool new_group = g_strcmp0(group, heading->group) != 0;
        if (new_group && group)
            g_string_append_c(out, '}');
        if (c > 0)
            g_string_append(out, ", ");
        if (new_group && heading->group) {
            tr_json_append_string(out, heading->group);
            g_string_append(out, ": {");
        }
        group = heading->group;
        tr_json_append_string(out, heading->name);
        g_string_append(out, ": ");
        append_json_cell(out, table, heading->type, tr_table_cell(table, row, c));
    }
    g_string_append(out, group ? "}}" : "}");
}

void tr_render_json_rows(tr_sink *out, const tr_table *table)
{
    g_string_append_c(out->text, '[');
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        g_string_append(out->text, row ? ",\n  " : "\n  ");
        append_json_row(out->text, table, row);
        tr_sink_drain(out);
    }
    g_string_append(out->text, "\n]");
}

void tr_render_table(tr_sink *out, const tr_table *table, tr_style style)
{
    if (style.take) {
        style.take(table);
    } else if (style.format == TR_FORMAT_CSV) {
        tr_render_csv(out, table);
    } else if (style.format == TR_FORMAT_JSON) {
        tr_render_json_rows(out, table);
        g_string_append_c(out->text, '\n');
    } else {
        tr_render_aligned(out, table, style);
    }
}
