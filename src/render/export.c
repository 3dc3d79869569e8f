#include "render/export.h"

#include <math.h>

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

static void append_metric_names(GString *out, const tr_export_column *columns, size_t count,
                                bool inclusive)
{
    const char *separator = "";
    g_string_append_printf(out, ",\n\"%s_metrics\": [", inclusive ? "inclusive" : "exclusive");
    for (size_t c = 0; c < count; c++) {
        if (columns[c].inclusive == inclusive) {
            tr_json_append_string(g_string_append(out, separator), columns[c].name);
            separator = ", ";
        }
    }
    g_string_append_c(out, ']');
}

static void append_graph(tr_sink *out, const tr_tree *tree)
{
    g_string_append(out->text, "{\"graph\": [{");
    for (tr_node node = 0; node < tree->count; node++) {
        g_string_append_printf(
            out->text,
            "%s\n  \"%u\": {\"data\": {\"type\": \"function\", \"name\": ", node ? "," : "", node);
        tr_json_append_string(out->text, tree->name[node]);
        g_string_append(out->text, "}, \"children\": [");
        for (tr_node child = node + 1; child < tree->end[node]; child = tree->end[child])
            g_string_append_printf(out->text, "%s%u", child > node + 1 ? ", " : "", child);
        g_string_append(out->text, "]}");
        tr_sink_drain(out);
    }
    g_string_append(out->text, "\n}]");
}

void tr_export_hatchet(tr_sink *out, const tr_tree *tree, const tr_export_column *columns,
                       size_t count)
{
    append_graph(out, tree);
    g_string_append(out->text, ",\n\"dataframe_indices\": [\"node\"],\n\"dataframe\": [");
    for (tr_node node = 0; node < tree->count; node++) {
        g_string_append_printf(out->text, "%s\n  {\"node\": %u, \"name\": ", node ? "," : "", node);
        tr_json_append_string(out->text, tree->name[node]);
        if (tree->origin) {
            tr_json_append_string(g_string_append(out->text, ", \"module\": "),
                                  tree->origin[node].module);
            tr_json_append_string(g_string_append(out->text, ", \"file\": "),
                                  tree->origin[node].file);
        }
        for (size_t c = 0; c < count; c++) {
            tr_json_append_string(g_string_append(out->text, ", "), columns[c].name);
            tr_json_append_number(g_string_append(out->text, ": "), columns[c].values[node]);
        }
        g_string_append_c(out->text, '}');
        tr_sink_drain(out);
    }
    g_string_append(out->text, "\n]");
    append_metric_names(out->text, columns, count, true);
    append_metric_names(out->text, columns, count, false);
    g_string_append(out->text, "}\n");
}
