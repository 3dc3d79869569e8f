/* The table formats for people: aligned text and Markdown. */
#include <math.h>

#include "base/text.h"
#include "data/profile/labels.h"
#include "data/vocabulary/units.h"
#include "render/table.h"
#include "render/terminal.h"

enum { MAX_NAME_CHARACTERS = 70, MAX_TEXT_CHARACTERS = 110 };

typedef struct {
    size_t index, width;
    bool numeric;
    tr_precision precision;
    char *title;
    GHashTable *contexts; /* of paths: node to the callers that tell it apart */
} column;

static void clear_column(void *data)
{
    column *c = data;
    g_free(c->title);
    g_clear_pointer(&c->contexts, g_hash_table_unref);
}

static GHashTable *find_contexts(const tr_table *table, size_t index)
{
    GHashTable *by_node = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(tr_node));
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        tr_node node = tr_table_cell(table, row, index).node;
        if (node != TR_NO_NODE && g_hash_table_insert(by_node, GUINT_TO_POINTER(node), NULL))
            g_array_append_val(nodes, node);
    }
    const tr_node *listed = (tr_node *)(void *)nodes->data;
    g_autoptr(GPtrArray) contexts = tr_node_contexts(table->tree, listed, nodes->len);
    for (size_t i = 0; i < nodes->len; i++)
        g_hash_table_insert(by_node, GUINT_TO_POINTER(listed[i]),
                            g_steal_pointer(&contexts->pdata[i]));
    return by_node;
}

static char *path_text(const tr_tree *tree, const column *c, tr_node node)
{
    if (node == TR_NO_NODE)
        return g_strdup("(whole run)");
    g_autofree char *name = tr_text_shorten(tree->name[node], MAX_NAME_CHARACTERS);
    uint32_t depth = tree->depth[node];
    if (!c->contexts && depth > TR_MAX_INDENT)
        return g_strdup_printf("%*s[%u] %s", 2 * TR_MAX_INDENT, "", depth, name);
    if (!c->contexts)
        return g_strdup_printf("%*s%s", 2 * (int)depth, "", name);

    const char *context = g_hash_table_lookup(c->contexts, GUINT_TO_POINTER(node));
    g_autofree char *callers = context ? tr_text_shorten(context, MAX_NAME_CHARACTERS) : NULL;
    return g_strconcat(name, callers ? " ‹ " : NULL, callers, NULL);
}

static char *cell_text(const tr_table *table, const column *c, size_t row)
{
    tr_cell cell = tr_table_cell(table, row, c->index);
    switch (tr_table_heading(table, c->index)->type) {
    case TR_CELL_NUMBER:
        return g_strdup(tr_precision_print(&c->precision, cell.number).text);
    case TR_CELL_SHARE:
        return g_strdup(tr_print_share(cell.number).text);
    case TR_CELL_FLAG:
        return g_strdup(isnan(cell.number) ? "-" : cell.number != 0 ? "yes" : "no");
    case TR_CELL_TEXTS:
    case TR_CELL_NUMBERS: {
        g_autofree char *items = tr_join_items(cell.text);
        return tr_text_shorten(*items ? items : "-", MAX_NAME_CHARACTERS);
    }
    case TR_CELL_TEXT:
        return tr_text_shorten(cell.text ? cell.text : "-",
                               (size_t)MAX_TEXT_CHARACTERS *
                                   (c->index + 1 == table->headings->len ? 4 : 1));
    case TR_CELL_META:
        return tr_text_shorten(cell.meta ? cell.meta->text : "-", MAX_NAME_CHARACTERS);
    default:
        return path_text(table->tree, c, cell.node);
    }
}

static column plan_column(const tr_table *table, size_t index, tr_format format)
{
    const tr_heading *heading = tr_table_heading(table, index);
    bool is_path = heading->type == TR_CELL_PATH || heading->type == TR_CELL_BRANCH;
    bool has_unit =
        heading->unit && *heading->unit && !tr_name_shows_unit(heading->name, heading->unit);
    g_autofree char *title = g_strconcat(is_path ? "region" : heading->name, has_unit ? " [" : NULL,
                                         heading->unit, "]", NULL);
    column c = {.index = index,
                .title = tr_text_printable(title),
                .numeric = heading->type == TR_CELL_NUMBER || heading->type == TR_CELL_SHARE};
    /* Markdown drops leading spaces, so a path there names its callers instead. */
    if (heading->type == TR_CELL_PATH || (is_path && format == TR_FORMAT_MD))
        c.contexts = find_contexts(table, index);
    for (size_t row = 0; heading->type == TR_CELL_NUMBER && row < tr_table_rows(table); row++)
        tr_precision_fit(&c.precision, tr_table_cell(table, row, index).number);
    c.width = tr_text_width(c.title);
    for (size_t row = 0; format == TR_FORMAT_TEXT && row < tr_table_rows(table); row++) {
        g_autofree char *text = cell_text(table, &c, row);
        size_t width = tr_text_width(text);
        c.width = MAX(c.width, width);
    }
    return c;
}

/* Names stay text: no markup, HTML, link, mention or emoji can start in them. */
static void append_markdown(GString *out, const char *text)
{
    for (const char *p = text; *p; p++) {
        if (strchr("\\`*_[]<>|&~$#!@:", *p))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *p);
    }
}

static void append_cell(GString *out, const column *c, const char *text, tr_format format,
                        bool last)
{
    if (format == TR_FORMAT_MD) {
        g_string_append(out, "| ");
        append_markdown(out, text);
        g_string_append(out, last ? " |" : " ");
    } else {
        tr_append_padded(out, text, last && !c->numeric ? 0 : c->width, c->numeric);
        g_string_append(out, last ? "" : "  ");
    }
}

void tr_render_aligned(tr_sink *out, const tr_table *table, tr_style style)
{
    g_autoptr(GArray) shown = g_array_new(false, false, sizeof(column));
    g_array_set_clear_func(shown, clear_column);
    for (size_t index = 0; index < table->headings->len; index++) {
        if (!tr_table_heading(table, index)->detail) {
            column c = plan_column(table, index, style.format);
            g_array_append_val(shown, c);
        }
    }
    const column *columns = (column *)(void *)shown->data, *end = columns + shown->len;

    g_string_append(out->text, style.colour ? TR_BOLD : "");
    for (const column *c = columns; c < end; c++)
        append_cell(out->text, c, c->title, style.format, c + 1 == end);
    g_string_append(out->text, style.colour ? TR_PLAIN "\n" : "\n");
    for (const column *c = columns; style.format == TR_FORMAT_MD && c < end; c++)
        g_string_append_printf(out->text, "|%s%s", c->numeric ? "---:" : "---",
                               c + 1 == end ? "|\n" : "");
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        for (const column *c = columns; c < end; c++) {
            g_autofree char *text = cell_text(table, c, row);
            append_cell(out->text, c, text, style.format, c + 1 == end);
        }
        g_string_append_c(out->text, '\n');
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
    if (style.format == TR_FORMAT_MD)
        append_markdown(out->text, text);
    else
        g_string_append(out->text, text);
    g_string_append(out->text, style.format == TR_FORMAT_MD && *text ? "\n\n" : "\n");
}
