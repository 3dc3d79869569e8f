/* Markdown's tables, and the sentences around tables. */
#include "base/text.h"
#include "render/text/columns.h"
#include "render/text/wrap.h"

/* Names stay text: no markup, HTML, link, mention or emoji can start in them. */
static void append_markdown(GString *out, const char *text)
{
    for (const char *p = text; *p; p++) {
        if (strchr("\\`*_[]<>|&~$#!@:", *p))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *p);
    }
}

static void append_cell(GString *out, const char *text, bool is_last)
{
    append_markdown(g_string_append(out, "| "), text);
    g_string_append(out, is_last ? " |\n" : " ");
}

void tr_render_markdown(tr_sink *out, const tr_table *table)
{
    g_autoptr(GPtrArray) array = tr_text_columns(table, TR_AS_MARKDOWN);
    tr_text_column **columns = (tr_text_column **)array->pdata;
    for (size_t i = 0; i < array->len; i++) {
        tr_text_column_set_width(columns[i], columns[i]->content);
        append_cell(out->text, columns[i]->title, i + 1 == array->len);
    }
    for (size_t i = 0; i < array->len; i++)
        g_string_append(out->text, columns[i]->is_right_aligned ? "|---:" : "|---");
    g_string_append(out->text, "|\n");
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        for (size_t i = 0; i < array->len; i++) {
            g_autofree char *text = tr_cell_text(columns[i], row);
            append_cell(out->text, text, i + 1 == array->len);
        }
        tr_sink_drain(out);
    }
}

void tr_render_caption(tr_sink *out, tr_style style, const char *format, ...)
{
    if (style.format != TR_FORMAT_TEXT && style.format != TR_FORMAT_MD)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *raw = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *text = tr_text_printable(raw);
    if (style.format == TR_FORMAT_MD) {
        append_markdown(out->text, text);
        g_string_append(out->text, *text ? "\n\n" : "\n");
        return;
    }
    size_t indent = strspn(text, " ");
    if (indent > 0 && g_str_has_prefix(text + indent, "treering "))
        tr_append_command(out->text, text, style.width);
    else
        tr_append_wrapped(out->text, text, indent > 0 ? indent + 2 : 0, style.width);
}
