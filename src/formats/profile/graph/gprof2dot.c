/* The DOT graphs of gprof2dot. All that they record is in labels: a node's lines are a module (or
 * none), a name, "12.3%" inclusive, "(4.5%)" exclusive and a count of calls. */
#include "base/number.h"
#include "formats/headings.h"
#include "formats/profile/graph/graph.h"
#include "formats/profile/reader.h"

typedef struct {
    tr_str text; /* without its quotes, but still escaped; no `at` at the end of the file */
    bool is_name;
} token;

typedef struct {
    tr_str from, to, label; /* a node has no `to` */
} statement;

typedef struct {
    tr_str module, name;
    double inclusive, own, calls;
} figures;

static token take_token(tr_str *rest)
{
    *rest = tr_str_trim(*rest);
    const char *start = rest->at, *end = start + rest->size, *p = start;
    if (p == end)
        return (token){0};
    if (*p == '"') {
        for (p++; p < end && *p != '"'; p++)
            p += *p == '\\' && p + 1 < end;
        *rest = tr_str_between(p + (p < end), end);
        return p < end ? (token){tr_str_between(start + 1, p), true} : (token){0};
    }
    while (p < end && (g_ascii_isalnum(*p) || *p == '_' || *p == '.' || (*p & 0x80)))
        p++;
    token t = {.is_name = p > start};
    p += t.is_name ? 0 : *p == '-' && p + 1 < end && p[1] == '>' ? 2 : 1;
    t.text = tr_str_between(start, p);
    *rest = tr_str_between(p, end);
    return t;
}

static bool is_mark(token t, const char *mark)
{
    return t.text.at && !t.is_name && tr_str_is(t.text, mark);
}

/* Keeps the statements that have a label. False if the graph does not end. */
static bool list_statements(tr_str text, GArray *statements)
{
    statement s = {0};
    token before = {0}, key = {0};
    bool in_list = false;
    for (token t; (t = take_token(&text)).text.at; key = before, before = t) {
        if (is_mark(t, "}"))
            return true;
        if (is_mark(t, "]") && s.from.at && s.label.at)
            g_array_append_val(statements, s);
        in_list = is_mark(t, "[") || (in_list && !is_mark(t, "]"));
        if (t.is_name && !in_list)
            s = is_mark(before, "->") ? (statement){.from = s.from, .to = t.text}
                                      : (statement){.from = t.text};
        else if (t.is_name && is_mark(before, "=") && key.is_name && tr_str_is(key.text, "label"))
            s.label = t.text;
    }
    return false;
}

static tr_str take_line(tr_str *label)
{
    const char *end = label->at + label->size, *p = label->at;
    while (p < end && !(*p == '\\' && p + 1 < end && p[1] == 'n'))
        p += *p == '\\' && p + 1 < end ? 2 : 1;
    tr_str line = tr_str_between(label->at, p);
    *label = tr_str_between(p < end ? p + 2 : end, end);
    return line;
}

static bool is_percentage(tr_str line, double *value)
{
    tr_str number = tr_str_take_until(&line, '%');
    return number.at + number.size < line.at && (line.size == 0 || tr_str_is(line, ")")) &&
           tr_parse_number(number, value);
}

static figures read_label(tr_str label)
{
    figures f = {.inclusive = NAN, .own = NAN, .calls = NAN};
    while (label.size > 0 && isnan(f.inclusive)) {
        tr_str line = take_line(&label);
        if (!is_percentage(line, &f.inclusive))
            f = (figures){f.name, line, NAN, NAN, NAN};
    }
    for (tr_str line; label.size > 0;) {
        line = take_line(&label);
        double value = NAN;
        if (tr_str_skip(&line, "("))
            f.own = is_percentage(line, &value) ? value : f.own;
        else if (tr_scan_number(line.at, line.at + line.size, &value))
            f.calls = value;
    }
    return f;
}

static char *unescape(tr_str text)
{
    char *copy = g_malloc(text.size + 1), *out = copy;
    for (size_t i = 0; i < text.size; i++)
        *out++ = text.at[i += text.at[i] == '\\' && i + 1 < text.size];
    *out = '\0';
    return copy;
}

static bool add_node(tr_graph *graph, const statement *s, GHashTable *functions, GError **error)
{
    figures f = read_label(s->label);
    if (!f.name.at || isnan(f.inclusive) || isnan(f.own))
        return tr_fail(error, TR_ERROR_INPUT,
                       "the label of '%.*s' lacks a name, a total or a self time",
                       TR_STR_ARG(s->from));
    g_autofree char *name = unescape(f.name), *module = f.module.at ? unescape(f.module) : NULL;
    tr_function function =
        tr_graph_function(graph, tr_str_of(name), module ? tr_str_of(module) : s->from, error);
    if (function == TR_NO_FUNCTION)
        return false;
    if (module)
        tr_tree_set_origin(graph->functions, function, (tr_origin){.module = module});
    tr_cost *costs = tr_graph_costs(graph, function);
    costs[0].own += f.own;
    costs[0].inclusive += f.inclusive;
    costs[1].own += f.calls;
    g_hash_table_insert(functions, tr_str_dup(s->from), GUINT_TO_POINTER(function + 1));
    return true;
}

static bool add_edge(tr_graph *graph, const statement *s, GHashTable *functions, GError **error)
{
    g_autofree char *from = tr_str_dup(s->from), *to = tr_str_dup(s->to);
    tr_call call = {GPOINTER_TO_UINT(g_hash_table_lookup(functions, from)) - 1,
                    GPOINTER_TO_UINT(g_hash_table_lookup(functions, to)) - 1};
    if (call.caller == TR_NO_FUNCTION || call.callee == TR_NO_FUNCTION)
        return tr_fail(error, TR_ERROR_INPUT, "an edge names '%s', which is no node",
                       call.caller == TR_NO_FUNCTION ? from : to);
    figures f =
        read_label(s->label); /* a call within a cycle has no percentage, and weighs nothing */
    double *costs = tr_graph_call(graph, call, error);
    if (costs) {
        costs[0] += f.inclusive;
        costs[1] += f.calls;
    }
    return costs;
}

static bool read_dot(tr_source *source, GError **error)
{
    tr_str text;
    g_autoptr(GArray) statements = g_array_new(false, false, sizeof(statement));
    if (!tr_stream_rest(source->in, &text, error))
        return false;
    if (!list_statements(text, statements))
        return tr_fail_at(error, source->in, "the graph is cut off before its closing brace");
    g_autoptr(tr_graph) graph = tr_graph_new();
    tr_metric metrics[] = {tr_metric_named("time", NULL, "%"), tr_metric_of_calls("calls")};
    metrics[0].priority = 10;
    g_array_append_vals(graph->metrics, metrics, G_N_ELEMENTS(metrics));
    graph->last_counts_calls = true;
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < statements->len; i++) {
        const statement *s = &g_array_index(statements, statement, i);
        bool is_default = tr_str_is(s->from, "graph") && s->from.at[-1] != '"';
        ok = s->to.at || is_default || add_node(graph, s, functions, error);
    }
    for (size_t i = 0; ok && i < statements->len; i++) {
        const statement *s = &g_array_index(statements, statement, i);
        ok = !s->to.at || add_edge(graph, s, functions, error);
    }
    if (!ok)
        return tr_stream_blame(source->in, error);
    return tr_graph_fill_run(graph, tr_source_add_run(source, NULL), source->opts, error);
}

static bool sniff_dot(const char *path G_GNUC_UNUSED, tr_str head)
{
    head = tr_str_trim(head);
    return tr_str_skip(&head, "digraph") && tr_str_holds(head, "%\\n(") && tr_str_holds(head, "%)");
}

const tr_reader tr_reader_gprof2dot = {.name = "gprof2dot", .sniff = sniff_dot, .read = read_dot};
