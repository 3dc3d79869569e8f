/* Tables and call trees as aligned text. */
#include "base/text.h"
#include "render/text/fit.h"
#include "render/text/wrap.h"

typedef struct {
    tr_sink *out;
    const tr_table *table;
    tr_style style;
    const GPtrArray *columns; /* of the block that is being printed */

    /* For a tree. */
    tr_node *last_child;          /* of each node, among the rows */
    bool more[TR_MAX_INDENT + 1]; /* whether the branch at this depth has siblings still to come */
} printer;

/* Brightness changes with the hue, so the steps stay apart for colour-blind readers too. */
static const char *heat(const tr_table *table, size_t row)
{
    size_t index = 0;
    while (tr_table_heading(table, index)->type != TR_CELL_SHARE)
        index++;
    double share = tr_table_cell(table, row, index).number;
    return share >= 0.5    ? "\033[1;31m"
           : share >= 0.1  ? "\033[33m"
           : share >= 0.01 ? "\033[36m"
                           : TR_DIM;
}

static void append_branches(GString *out, printer *p, const tr_text_column *c, size_t row)
{
    tr_node node = tr_table_cell(p->table, row, c->index).node;
    uint32_t depth = tr_cell_depth(c, row);
    if (depth > 0 && depth <= c->max_depth)
        p->more[depth] = p->last_child[p->table->tree->parent[node]] != node;
    for (uint32_t d = 1; d <= MIN(depth, c->max_depth); d++) {
        if (d == depth)
            g_string_append_printf(out, "%s%s ", p->more[d] ? "├" : "└", c->step > 2 ? "─" : "");
        else
            tr_append_padded(out, p->more[d] ? "│" : "", c->step, false);
    }
}

static GPtrArray *cell_lines(printer *p, const tr_text_column *c, size_t row)
{
    g_autoptr(GString) lead = g_string_new(NULL);
    uint32_t depth = tr_cell_depth(c, row);
    if (p->last_child && c->step > 0)
        append_branches(lead, p, c, row);
    else
        tr_append_padded(lead, "", (size_t)c->step * MIN(depth, c->max_depth), false);
    if (depth > c->max_depth)
        g_string_append_printf(lead, "[%u] ", depth);

    g_autofree char *text = tr_cell_text(c, row);
    size_t indent = tr_text_width(lead->str);
    GPtrArray *lines = tr_wrap_cell(text, c->width - MIN(indent, c->width));
    for (size_t i = 0; indent > 0 && i < lines->len; i++) {
        g_autofree char *line = lines->pdata[i];
        lines->pdata[i] = i == 0 ? g_strconcat(lead->str, line, NULL)
                                 : g_strdup_printf("%*s%s", (int)indent, "", line);
    }
    return lines;
}

/* `cells` has the lines of each column. The colour lasts up to a tree's branches. */
static void print_lines(const printer *p, const GPtrArray *cells, bool is_title, const char *colour)
{
    GString *out = p->out->text;
    size_t height = 1;
    for (size_t i = 0; i < cells->len; i++)
        height = MAX(height, ((GPtrArray *)cells->pdata[i])->len);
    for (size_t line = 0; line < height; line++) {
        bool is_coloured = colour;
        g_string_append(out, colour ? colour : "");
        for (size_t i = 0; i < cells->len; i++) {
            const tr_text_column *c = p->columns->pdata[i];
            const GPtrArray *lines = cells->pdata[i];
            size_t at = is_title ? line + lines->len - height : line; /* titles sit low */
            if (is_coloured && !is_title && c->step > 0) {
                g_string_append(out, TR_PLAIN);
                is_coloured = false;
            }
            tr_append_padded(out, at < lines->len ? lines->pdata[at] : "", c->width,
                             c->is_right_aligned);
            tr_append_padded(out, "", TR_COLUMN_GAP, false);
        }
        while (out->len > 0 && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        g_string_append(out, is_coloured ? TR_PLAIN "\n" : "\n");
    }
}

static GPtrArray *cells_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

static void print_titles(const printer *p)
{
    g_autoptr(GPtrArray) cells = cells_new();
    for (size_t i = 0; i < p->columns->len; i++) {
        const tr_text_column *c = p->columns->pdata[i];
        g_ptr_array_add(cells, tr_wrap_cell(c->title, c->width));
    }
    print_lines(p, cells, true, p->style.colour ? TR_BOLD : NULL);
}

static void print_row(printer *p, size_t row)
{
    g_autoptr(GPtrArray) cells = cells_new();
    for (size_t i = 0; i < p->columns->len; i++)
        g_ptr_array_add(cells, cell_lines(p, p->columns->pdata[i], row));
    print_lines(p, cells, false, p->style.colour && p->last_child ? heat(p->table, row) : NULL);
    tr_sink_drain(p->out);
}

static void print_blocks(printer *p, const tr_fit *fit, size_t first_row, size_t end_row)
{
    for (size_t b = 0; b < fit->blocks->len; b++) {
        /* A tree's branches come last, where they push no number out of line. */
        GPtrArray *block = fit->blocks->pdata[b];
        g_autoptr(GPtrArray) columns =
            g_ptr_array_copy(p->last_child ? block : fit->keys, NULL, NULL);
        g_ptr_array_extend(columns, p->last_child ? fit->keys : block, NULL, NULL);
        p->columns = columns;
        g_string_append(p->out->text, b > 0 ? "\n" : "");
        print_titles(p);
        for (size_t row = first_row; row < end_row; row++)
            print_row(p, row);
    }
}

static size_t end_of_section(const GPtrArray *sections, const char *label, size_t row, size_t rows)
{
    for (; sections->len > 0 && row < rows; row++) {
        g_autofree char *next = tr_section_label(sections, row);
        if (strcmp(label, next) != 0)
            return row;
    }
    return rows;
}

static void print_notes(const printer *p, const GPtrArray *notes)
{
    for (size_t i = 0; i < notes->len; i++)
        tr_append_wrapped(p->out->text, notes->pdata[i], 2, p->style.width);
}

static void print_table(printer *p, tr_layout_kind kind)
{
    g_autoptr(GPtrArray) columns = tr_text_columns(p->table, kind);
    g_auto(tr_fit) fit = tr_fit_columns(columns, kind, p->style.width);
    print_notes(p, fit.legend);
    size_t rows = tr_table_rows(p->table);
    if (rows == 0)
        print_blocks(p, &fit, 0, 0);
    for (size_t row = 0, end = 0; row < rows; row = end) {
        g_autofree char *label = tr_section_label(fit.sections, row);
        end = end_of_section(fit.sections, label, row, rows);
        if (*label) {
            g_string_append(p->out->text,
                            row > 0 || (end < rows && p->out->text->len > 0) ? "\n" : "");
            tr_append_wrapped(p->out->text, label, 2, p->style.width);
        }
        print_blocks(p, &fit, row, end);
    }
    print_notes(p, fit.footnotes);
}

void tr_render_aligned(tr_sink *out, const tr_table *table, tr_style style)
{
    print_table(&(printer){out, table, style}, TR_AS_TABLE);
}

void tr_render_tree(tr_sink *out, const tr_table *table, tr_style style)
{
    const tr_tree *tree = table->tree;
    size_t paths = 0;
    while (tr_table_heading(table, paths)->type != TR_CELL_BRANCH)
        paths++;
    g_autofree tr_node *last_child = g_new(tr_node, tree->count + 1);
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        tr_node node = tr_table_cell(table, row, paths).node;
        if (tree->parent[node] != TR_NO_NODE)
            last_child[tree->parent[node]] = node;
    }
    print_table(&(printer){out, table, style, .last_child = last_child}, TR_AS_TREE);
}
