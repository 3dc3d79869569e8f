#include "render/json.h"

#include <math.h>

#include "base/number.h"
#include "data/profile/run.h"

void tr_json_put_path(tr_json_writer *w, const char *key, const tr_tree *tree, tr_node node)
{
    size_t count = node == TR_NO_NODE ? 0 : tree->depth[node] + 1;
    g_autofree const char **names = g_new(const char *, count + 1);
    names[count] = NULL;
    for (size_t i = count; i-- > 0; node = tree->parent[node])
        names[i] = tree->name[node];
    tr_json_put_texts(w, key, names);
}

static void put_list(tr_json_writer *w, const char *key, const char *list, bool has_numbers)
{
    if (!list) {
        tr_json_put_null(w, key);
        return;
    }
    g_auto(GStrv) items = g_strsplit(list, TR_ITEM_END, -1);
    tr_json_open_flat(w, key, '[');
    for (size_t i = 0; items[i] && items[i + 1]; i++) { /* nothing follows the last terminator */
        double number = NAN;
        if (has_numbers && tr_parse_number(tr_str_of(items[i]), &number))
            tr_json_put_number(w, NULL, number);
        else
            tr_json_put_text(w, NULL, items[i]);
    }
    tr_json_close(w, ']');
}

static void put_meta(tr_json_writer *w, const char *key, const tr_meta *meta)
{
    if (meta && meta->typed)
        tr_json_put_number(w, key, meta->number);
    else
        tr_json_put_text(w, key, meta ? meta->text : NULL);
}

static void put_cell(tr_json_writer *w, const tr_table *table, size_t row, size_t column)
{
    const tr_heading *heading = tr_table_heading(table, column);
    tr_cell cell = tr_table_cell(table, row, column);
    switch (heading->type) {
    case TR_CELL_NUMBER:
    case TR_CELL_SHARE:
        tr_json_put_number(w, heading->name, cell.number);
        break;
    case TR_CELL_FLAG:
        if (isnan(cell.number))
            tr_json_put_null(w, heading->name);
        else
            tr_json_put_flag(w, heading->name, cell.number != 0);
        break;
    case TR_CELL_TEXT:
        tr_json_put_text(w, heading->name, cell.text);
        break;
    case TR_CELL_TEXTS:
    case TR_CELL_NUMBERS:
        put_list(w, heading->name, cell.text, heading->type == TR_CELL_NUMBERS);
        break;
    case TR_CELL_META:
        put_meta(w, heading->name, cell.meta);
        break;
    case TR_CELL_PATH:
    case TR_CELL_BRANCH:
        tr_json_put_path(w, heading->name, table->tree, cell.node);
        break;
    }
}

bool tr_lacks_number(const tr_table *table, size_t row, size_t column)
{
    tr_cell_type type = tr_table_heading(table, column)->type;
    return (type == TR_CELL_NUMBER || type == TR_CELL_SHARE) &&
           isnan(tr_table_cell(table, row, column).number);
}

/* The first column after `column` that is not in its group. */
static size_t end_of_group(const tr_table *table, size_t column)
{
    const char *group = tr_table_heading(table, column)->group;
    size_t end = column + 1;
    while (end < table->headings->len && g_strcmp0(tr_table_heading(table, end)->group, group) == 0)
        end++;
    return end;
}

static void put_row(tr_json_writer *w, const char *key, const tr_table *table, size_t row,
                    bool nulls_missing_groups)
{
    tr_json_open_flat(w, key, '{');
    for (size_t first = 0, end = 0; first < table->headings->len; first = end) {
        const char *group = tr_table_heading(table, first)->group;
        end = end_of_group(table, first);
        if (group && nulls_missing_groups && tr_lacks_number(table, row, first)) {
            tr_json_put_null(w, group);
            continue;
        }
        if (group)
            tr_json_open(w, group, '{');
        for (size_t column = first; column < end; column++)
            put_cell(w, table, row, column);
        if (group)
            tr_json_close(w, '}');
    }
    tr_json_close(w, '}');
}

void tr_json_put_table(tr_json_writer *w, const char *key, const tr_table *table)
{
    tr_json_open(w, key, '[');
    for (size_t row = 0; row < tr_table_rows(table); row++)
        put_row(w, NULL, table, row, false);
    tr_json_close(w, ']');
}

void tr_json_put_record(tr_json_writer *w, const char *key, const tr_table *table)
{
    put_row(w, key, table, 0, true);
}

void tr_json_put_runs(tr_json_writer *w, const char *key, const GPtrArray *runs)
{
    tr_json_open(w, key, '[');
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "name", run->name);
        tr_json_put_text(w, "file", run->path);
        tr_json_put_text(w, "format", run->format);
        tr_json_put_number(w, "ranks", (double)run->ranks);
        tr_json_put_number(w, "nodes", (double)run->rows);
        tr_json_open(w, "metadata", '{');
        for (size_t e = 0; e < run->metadata.entries->len; e++) {
            const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, e);
            put_meta(w, meta->key, meta);
        }
        tr_json_close(w, '}');
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}
