#include "render/export.h"

#include <math.h>

#include "base/json_writer.h"
#include "base/number.h"
#include "base/text.h"

void tr_export_folded(tr_sink *out, const tr_tree *tree, const tr_export_column *column,
                      tr_notes *notes)
{
    g_autoptr(GString) stack = g_string_new(NULL);
    g_autofree size_t *length = g_new(size_t, tree->count); /* of the stack down to each node */
    for (tr_node node = 0; node < tree->count; node++) {
        tr_node up = tree->parent[node];
        g_autofree char *name = g_strdelimit(tr_text_printable(tree->name[node]), ";", ':');
        if (strcmp(name, tree->name[node]) != 0)
            tr_note(notes, "folded stacks cannot hold a semicolon or a control character in a "
                           "name, so those were replaced");
        g_string_truncate(stack, up == TR_NO_NODE ? 0 : length[up]);
        length[node] =
            g_string_append(g_string_append(stack, up == TR_NO_NODE ? "" : ";"), name)->len;
        if (!isfinite(column->values[node]))
            continue;
        /* Other readers of the format take no exponent. */
        tr_digits digits = tr_number_exact(column->values[node]);
        if (strchr(digits.text, 'e'))
            digits = tr_number_fixed(column->values[node], fabs(column->values[node]) < 1 ? 18 : 0,
                                     false);
        g_string_append_printf(out->text, "%s %s\n", stack->str, digits.text);
        tr_sink_drain(out);
    }
}

static void append_dot_text(GString *out, const char *text)
{
    g_autofree char *printable = tr_text_shorten(text, 120);
    for (const char *p = printable; *p; p++) {
        if (*p == '"' || *p == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *p);
        if (*p == '&') /* or Graphviz would read an entity */
            g_string_append(out, "amp;");
    }
}

void tr_export_dot(tr_sink *out, const tr_tree *tree, const tr_export_column *columns, size_t count)
{
    double largest = 0;
    for (size_t node = 0; node < tree->count; node++)
        largest = fmax(largest, columns[0].values[node]);
    g_string_append(
        out->text,
        "digraph calls {\n  rankdir=LR;\n  node [shape=box, style=filled, fontname=Helvetica];\n");
    for (tr_node node = 0; node < tree->count; node++) {
        g_string_append_printf(out->text, "  n%u [label=\"", node);
        append_dot_text(out->text, tree->name[node]);
        for (const tr_export_column *c = columns; c < columns + count; c++) {
            if (isnan(c->values[node]))
                continue;
            g_autofree char *line =
                g_strconcat(c->name, ": ", tr_number_readable(c->values[node]).text,
                            *c->unit ? " " : "", c->unit, NULL);
            append_dot_text(g_string_append(out->text, "\\n"), line);
        }
        double heat = sqrt(fmin(fmax(columns[0].values[node] / largest, 0), 1));
        g_string_append_printf(out->text, "\", fillcolor=\"#ff%02x%02x\"];\n",
                               (unsigned)(255 - 95 * heat), (unsigned)(255 - 190 * heat));
        if (tree->parent[node] != TR_NO_NODE)
            g_string_append_printf(out->text, "  n%u -> n%u;\n", tree->parent[node], node);
        tr_sink_drain(out);
    }
    g_string_append(out->text, "}\n");
}

static void put_metric_names(tr_json_writer *w, const tr_export_column *columns, size_t count,
                             bool inclusive)
{
    tr_json_open_flat(w, inclusive ? "inclusive_metrics" : "exclusive_metrics", '[');
    for (size_t c = 0; c < count; c++)
        if (columns[c].inclusive == inclusive)
            tr_json_put_text(w, NULL, columns[c].name);
    tr_json_close(w, ']');
}

static void put_graph(tr_json_writer *w, const tr_tree *tree)
{
    tr_json_open(w, "graph", '[');
    tr_json_open(w, NULL, '{');
    for (tr_node node = 0; node < tree->count; node++) {
        tr_json_open_flat(w, tr_number_exact(node).text, '{');
        tr_json_open(w, "data", '{');
        tr_json_put_text(w, "type", "function");
        tr_json_put_text(w, "name", tree->name[node]);
        tr_json_close(w, '}');
        tr_json_open(w, "children", '[');
        for (tr_node child = node + 1; child < tree->end[node]; child = tree->end[child])
            tr_json_put_number(w, NULL, child);
        tr_json_close(w, ']');
        tr_json_close(w, '}');
    }
    tr_json_close(w, '}');
    tr_json_close(w, ']');
}

static void put_dataframe(tr_json_writer *w, const tr_tree *tree, const tr_export_column *columns,
                          size_t count)
{
    tr_json_open(w, "dataframe", '[');
    for (tr_node node = 0; node < tree->count; node++) {
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_number(w, "node", node);
        tr_json_put_text(w, "name", tree->name[node]);
        if (tree->origin) {
            tr_json_put_text(w, "module", tree->origin[node].module);
            tr_json_put_text(w, "file", tree->origin[node].file);
        }
        for (size_t c = 0; c < count; c++)
            tr_json_put_number(w, columns[c].name, columns[c].values[node]);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

void tr_export_hatchet(tr_sink *out, const tr_tree *tree, const tr_export_column *columns,
                       size_t count)
{
    tr_json_writer w = tr_json_writer_for(out);
    tr_json_open(&w, NULL, '{');
    put_graph(&w, tree);
    tr_json_put_texts(&w, "dataframe_indices", (const char *[]){"node", NULL});
    put_dataframe(&w, tree, columns, count);
    put_metric_names(&w, columns, count, true);
    put_metric_names(&w, columns, count, false);
    tr_json_close(&w, '}');
}
