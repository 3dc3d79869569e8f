#include "render/trace/record.h"

#include "base/number.h"
#include "render/json.h"
#include "render/terminal.h"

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
        tr_json_writer w = tr_json_writer_for(out);
        tr_json_put_record(&w, NULL, table);
        return;
    }
    g_autoptr(tr_table) lines = tr_table_new(NULL);
    tr_table_columns(lines, (tr_heading[]){{"key", TR_CELL_TEXT}, {"value", TR_CELL_TEXT}}, 2);
    for (size_t c = 0; c < table->headings->len; c++) {
        const tr_heading *heading = tr_table_heading(table, c);
        tr_cell cell = tr_table_cell(table, 0, c);
        if (tr_lacks_number(table, 0, c))
            continue;
        g_autofree char *key = heading->group
                                   ? g_strconcat(heading->group, ": ", heading->name, NULL)
                                   : tr_heading_title(heading, tr_heading_unit(heading));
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
