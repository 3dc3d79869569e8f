#include "render/tree.h"

#include "base/text.h"
#include "render/terminal.h"

enum { MAX_NAME_CHARACTERS = 120 };

typedef struct {
    size_t index, width;
    tr_precision precision;
    char *title;
} column;

static void clear_column(void *data)
{
    g_free(((column *)data)->title);
}

static size_t first_of_type(const tr_table *table, tr_cell_type type)
{
    size_t index = 0;
    while (tr_table_heading(table, index)->type != type)
        index++;
    return index;
}

static tr_digits cell_digits(const tr_table *table, const column *c, size_t row)
{
    double value = tr_table_cell(table, row, c->index).number;
    return tr_table_heading(table, c->index)->type == TR_CELL_SHARE
               ? tr_print_share(value)
               : tr_precision_print(&c->precision, value);
}

static GArray *plan_columns(const tr_table *table)
{
    GArray *columns = g_array_new(false, false, sizeof(column));
    g_array_set_clear_func(columns, clear_column);
    for (size_t index = 0; index < table->headings->len; index++) {
        const tr_heading *heading = tr_table_heading(table, index);
        if (heading->detail || (heading->type != TR_CELL_NUMBER && heading->type != TR_CELL_SHARE))
            continue;
        column c = {.index = index, .title = tr_text_shorten(heading->name, 40)};
        c.width = tr_text_width(c.title);
        for (size_t row = 0; row < tr_table_rows(table); row++)
            tr_precision_fit(&c.precision, tr_table_cell(table, row, index).number);
        for (size_t row = 0; row < tr_table_rows(table); row++) {
            size_t width = strlen(cell_digits(table, &c, row).text);
            c.width = MAX(c.width, width);
        }
        g_array_append_val(columns, c);
    }
    return columns;
}

/* Brightness changes with the hue, so the steps stay apart for colour-blind readers too. */
static const char *heat(double share)
{
    return share >= 0.5    ? "\033[1;31m"
           : share >= 0.1  ? "\033[33m"
           : share >= 0.01 ? "\033[36m"
                           : TR_DIM;
}

/* `more[d]` says whether the branch at depth d has siblings still to come. */
static void append_branch(GString *out, const bool *more, uint32_t depth)
{
    for (uint32_t d = 1; d < MIN(depth, TR_MAX_INDENT); d++)
        g_string_append(out, more[d] ? "│  " : "   ");
    if (depth > TR_MAX_INDENT)
        g_string_append_printf(out, "[%u] ", depth);
    else if (depth > 0)
        g_string_append(out, more[depth] ? "├─ " : "└─ ");
}

void tr_render_tree(tr_sink *out, const tr_table *table, bool colour)
{
    const tr_tree *tree = table->tree;
    size_t paths = first_of_type(table, TR_CELL_BRANCH),
           shares = colour ? first_of_type(table, TR_CELL_SHARE) : 0;
    g_autofree tr_node *last_child = g_new(tr_node, tree->count);
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        tr_node node = tr_table_cell(table, row, paths).node;
        if (tree->parent[node] != TR_NO_NODE)
            last_child[tree->parent[node]] = node;
    }

    g_autoptr(GArray) planned = plan_columns(table);
    const column *columns = (column *)(void *)planned->data, *end = columns + planned->len;
    g_string_append(out->text, colour ? TR_BOLD : "");
    for (const column *c = columns; c < end; c++) {
        tr_append_padded(out->text, c->title, c->width, true);
        g_string_append(out->text, "  ");
    }
    g_string_append(out->text, colour ? "region" TR_PLAIN "\n" : "region\n");

    bool more[TR_MAX_INDENT + 1] = {false};
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        tr_node node = tr_table_cell(table, row, paths).node;
        uint32_t depth = tree->depth[node];
        if (depth > 0 && depth <= TR_MAX_INDENT)
            more[depth] = last_child[tree->parent[node]] != node;
        g_string_append(out->text, colour ? heat(tr_table_cell(table, row, shares).number) : "");
        for (const column *c = columns; c < end; c++) {
            tr_append_padded(out->text, cell_digits(table, c, row).text, c->width, true);
            g_string_append(out->text, "  ");
        }
        g_string_append(out->text, colour ? TR_PLAIN : "");
        append_branch(out->text, more, depth);
        g_autofree char *name = tr_text_shorten(tree->name[node], MAX_NAME_CHARACTERS);
        g_string_append(out->text, name);
        g_string_append_c(out->text, '\n');
        tr_sink_drain(out);
    }
}
