/* The formats for programs, which keep every digit. */
#include "render/table.h"

#include <math.h>

#include "base/number.h"
#include "data/profile/labels.h"
#include "render/json.h"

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

void tr_render_table(tr_sink *out, const tr_table *table, tr_style style)
{
    if (style.take.call) {
        style.take.call(style.take.data, table);
    } else if (style.format == TR_FORMAT_CSV) {
        tr_render_csv(out, table);
    } else if (style.format == TR_FORMAT_JSON) {
        tr_json_writer w = tr_json_writer_for(out);
        tr_json_put_table(&w, NULL, table);
    } else if (style.format == TR_FORMAT_MD) {
        tr_render_markdown(out, table);
    } else {
        tr_render_aligned(out, table, style);
    }
}
