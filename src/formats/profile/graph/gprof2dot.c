/* The DOT graphs of gprof2dot. All that they record is in labels. A node's lines are perhaps a
 * process and a module, then a name, the figures that --node-label chose, and a count of calls. */
#include "base/number.h"
#include "base/tally.h"
#include "formats/headings.h"
#include "formats/profile/graph/graph.h"
#include "formats/reader.h"

enum { MAX_NAME_LINES = 200 };

typedef struct {
    tr_str text; /* without its quotes, but still escaped; no `at` at the end of the file */
    bool is_name;
} token;

typedef struct {
    tr_str from, to, label, tooltip; /* a node has no `to` */
} statement;

/* As in "12.3%", "(4.5%)", "1.23", "(0.45)" and "6×". */
typedef enum { TOTAL_SHARE, OWN_SHARE, TOTAL_TIME, OWN_TIME, CALLS, FIGURES } figure;

typedef struct {
    double of[FIGURES]; /* NaN where there is none */
    tr_str text;        /* the lines before them */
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
        else if (t.is_name && is_mark(before, "=") && key.is_name && tr_str_is(key.text, "tooltip"))
            s.tooltip = t.text;
    }
    return false;
}

/* Takes the last line off a label, in which a backslash and an n part the lines. */
static tr_str take_last_line(tr_str *label)
{
    const char *end = label->at + label->size, *start = label->at;
    for (const char *p = label->at; p + 1 < end; p += *p == '\\' ? 2 : 1)
        start = *p == '\\' && p[1] == 'n' ? p + 2 : start;
    *label = tr_str_between(label->at, start > label->at ? start - 2 : start);
    return tr_str_between(start, end);
}

/* FIGURES if the line is none. The sign after a count of calls comes in several encodings. */
static figure read_figure(tr_str line, double *value)
{
    bool is_own = tr_str_skip(&line, "(");
    const char *end = line.at + line.size, *stop = tr_scan_number(line.at, end, value);
    if (!stop)
        return FIGURES;
    tr_str rest = tr_str_between(stop, end);
    if (tr_str_is(rest, is_own ? "%)" : "%"))
        return is_own ? OWN_SHARE : TOTAL_SHARE;
    if (tr_str_is(rest, is_own ? ")" : ""))
        return is_own ? OWN_TIME : TOTAL_TIME;
    return !is_own && rest.size <= 4 && (*rest.at & 0x80) ? CALLS : FIGURES;
}

/* `has_name` keeps a name that is a number from being taken for a figure. */
static figures read_label(tr_str label, bool has_name)
{
    figures f = {{NAN, NAN, NAN, NAN, NAN}, label};
    while (label.size > 0) {
        double value = NAN;
        figure kind = read_figure(take_last_line(&label), &value);
        if (kind == FIGURES || !isnan(f.of[kind]) || (has_name && label.size == 0))
            break;
        f.of[kind] = value;
        f.text = label;
    }
    if (isnan(f.of[CALLS]) && isnan(f.of[OWN_TIME]) && f.of[TOTAL_TIME] == floor(f.of[TOTAL_TIME]))
        f.of[CALLS] = f.of[TOTAL_TIME]; /* old versions write no sign */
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

static int count_unopened(const char *name)
{
    int count = 0;
    for (const char *p = strstr(name, "operator") ? "" : name; *p; p++)
        count +=
            (*p == ')' || (*p == '>' && (p == name || p[-1] != '-'))) - (*p == '(' || *p == '<');
    return count;
}

/* With --wrap, a long name goes over several lines, which are parted within its brackets. */
static char *take_name(tr_str *text)
{
    char *name = unescape(take_last_line(text));
    for (int lines = 1; lines < MAX_NAME_LINES && text->size > 0 && count_unopened(name) > 0;
         lines++) {
        g_autofree char *rest = name, *start = unescape(take_last_line(text));
        name = g_strconcat(start, g_str_has_suffix(start, ",") ? "" : " ", rest, NULL);
    }
    return name;
}

/* `own` says which figure is the function's cost; the one before it is its inclusive cost. */
static bool add_node(tr_graph *graph, const statement *s, figure own, GHashTable *functions,
                     GError **error)
{
    figures f = read_label(s->label, true);
    g_autofree char *name = take_name(&f.text);
    g_autofree char *module = f.text.size > 0 ? unescape(take_last_line(&f.text)) : NULL;
    g_autofree char *file = s->tooltip.size > 0 ? unescape(s->tooltip) : NULL;
    tr_function function =
        tr_graph_function(graph, tr_str_of(name), module ? tr_str_of(module) : s->from, error);
    if (function == TR_NO_FUNCTION)
        return false;
    if (module || file)
        tr_tree_set_origin(graph->functions, function, (tr_origin){module, file});
    tr_cost *costs = tr_graph_costs(graph, function);
    costs[0].own += f.of[own];
    costs[0].inclusive += f.of[own - 1];
    costs[1].own += f.of[CALLS];
    g_hash_table_insert(functions, tr_str_dup(s->from), GUINT_TO_POINTER(function + 1));
    return true;
}

static bool is_node(const statement *s)
{
    return !s->to.at && !(tr_str_is(s->from, "graph") && s->from.at[-1] != '"');
}

/* Times say more than shares, so they are taken if the labels have them. */
static figure choose_figure(const GArray *statements)
{
    figure chosen = FIGURES;
    for (size_t i = 0; i < statements->len && chosen != OWN_TIME; i++) {
        const statement *s = &g_array_index(statements, statement, i);
        figures f = read_label(is_node(s) ? s->label : tr_str_of(""), true);
        bool has_only_total_share = isnan(f.of[TOTAL_TIME]) && !isnan(f.of[TOTAL_SHARE]);
        if (!isnan(f.of[OWN_SHARE]))
            chosen = OWN_SHARE;
        if (!isnan(f.of[OWN_TIME]) && !(chosen == OWN_SHARE && has_only_total_share))
            chosen = OWN_TIME;
    }
    return chosen;
}

static bool add_edge(tr_graph *graph, const statement *s, GHashTable *functions, GError **error)
{
    g_autofree char *from = tr_str_dup(s->from), *to = tr_str_dup(s->to);
    tr_call call = {GPOINTER_TO_UINT(g_hash_table_lookup(functions, from)) - 1,
                    GPOINTER_TO_UINT(g_hash_table_lookup(functions, to)) - 1};
    if (call.caller == TR_NO_FUNCTION || call.callee == TR_NO_FUNCTION)
        return tr_fail(error, TR_ERROR_INPUT, "an edge names '%s', which is no node",
                       call.caller == TR_NO_FUNCTION ? from : to);
    /* A call within a cycle has no percentage, and weighs nothing. */
    figures f = read_label(s->label, false);
    double *costs = tr_graph_call(graph, call, error);
    if (costs) {
        costs[0] += tr_or_zero(f.of[TOTAL_SHARE]);
        costs[1] += tr_or_zero(f.of[CALLS]);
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
    figure own = choose_figure(statements);
    if (own == FIGURES)
        return tr_fail_at(
            error, source->in,
            "the labels of this graph of gprof2dot give no function's own time; write "
            "it without --compare and --node-label, or add --node-label self-time-percentage");
    g_autoptr(tr_graph) graph = tr_graph_new();
    tr_metric metrics[] = {tr_metric_named("time", NULL, own == OWN_TIME ? "s" : "%"),
                           tr_metric_of_calls("calls")};
    metrics[0].priority = 10;
    metrics[0].is_time = true;
    g_array_append_vals(graph->metrics, metrics, G_N_ELEMENTS(metrics));
    graph->last_counts_calls = true;
    g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool ok = true;
    for (size_t i = 0; ok && i < statements->len; i++) {
        const statement *s = &g_array_index(statements, statement, i);
        ok = !is_node(s) || add_node(graph, s, own, functions, error);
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
    bool has_its_style = tr_str_holds(head, "nodesep=0.125") && tr_str_holds(head, "ranksep=0.25");
    return tr_str_skip(&head, "digraph") &&
           (has_its_style || (tr_str_holds(head, "%\\n(") && tr_str_holds(head, "%)")));
}

const tr_reader tr_reader_gprof2dot = {.name = "gprof2dot", .sniff = sniff_dot, .read = read_dot};
