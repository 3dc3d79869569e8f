#include "render/trace/record.h"

#include <math.h>

#include "base/number.h"
#include "render/terminal.h"

static bool is_missing(const tr_table *table, size_t column)
{
    tr_cell_type type = tr_table_heading(table, column)->type;
    return (type == TR_CELL_NUMBER || type == TR_CELL_SHARE) &&
           isnan(tr_table_cell(table, 0, column).number);
}

/* A group is taken to be missing if its first value is. It becomes one missing number. */
void tr_render_json_record(tr_sink *out, const tr_table *table)
{
    g_autoptr(tr_table) copy = tr_table_new(table->tree);
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(tr_cell));
    const char *group = NULL;
    for (size_t c = 0, first = 0; c < table->headings->len; c++) {
        tr_heading heading = *tr_table_heading(table, c);
        first = g_strcmp0(heading.group, group) == 0 ? first : c;
        group = heading.group;
        bool is_null = group && is_missing(table, first);
        if (is_null && c > first)
            continue;
        tr_table_column(copy, is_null ? (tr_heading){group} : heading);
        g_array_append_vals(cells, &g_array_index(table->cells, tr_cell, c), 1);
    }
    g_array_append_vals(copy->cells, cells->data, cells->len);
    g_autoptr(tr_sink) array = tr_sink_new(NULL);
    tr_render_json_rows(array, copy);
    const char *object = strchr(array->text->str, '{');
    g_string_append_len(out->text, object, strrchr(object, '}') + 1 - object);
}

static void render_csv(tr_sink *out, const tr_table *table, tr_style style)
{
    g_autoptr(tr_table) copy = tr_table_new(table->tree);
    for (size_t c = 0; c < table->headings->len; c++) {
        tr_heading heading = *tr_table_heading(table, c);
        g_autofree char *name =
            heading.group ? g_strconcat(heading.group, "_", heading.name, NULL) : NULL;
        tr_table_column(copy, name ? (tr_heading){name, heading.type} : heading);
    }
    g_array_append_vals(copy->cells, table->cells->data, table->cells->len);
    tr_render_table(out, copy, style);
}

void tr_render_record(tr_sink *out, const tr_table *table, tr_style style)
{
    if (style.format == TR_FORMAT_CSV) {
        render_csv(out, table, style);
        return;
    }
    if (style.format == TR_FORMAT_JSON) {
        tr_render_json_record(out, table);
        g_string_append_c(out->text, '\n');
        return;
    }
    g_autoptr(tr_table) lines = tr_table_new(NULL);
    tr_table_columns(lines, (tr_heading[]){{"key", TR_CELL_TEXT}, {"value", TR_CELL_TEXT}}, 2);
    for (size_t c = 0; c < table->headings->len; c++) {
        const tr_heading *heading = tr_table_heading(table, c);
        tr_cell cell = tr_table_cell(table, 0, c);
        if (is_missing(table, c))
            continue;
        g_autofree char *key = heading->group
                                   ? g_strconcat(heading->group, ": ", heading->name, NULL)
                                   : g_strdup(heading->name);
        tr_table_text(lines, tr_table_keep(lines, key));
        tr_table_text(lines, heading->type == TR_CELL_TEXT ? cell.text
                             : heading->type == TR_CELL_META
                                 ? cell.meta->text
                                 : tr_table_keep(lines, (heading->type == TR_CELL_SHARE
                                                             ? tr_print_share
                                                             : tr_number_readable)(cell.number)
                                                            .text));
    }
    tr_render_table(out, lines, style);
}
