/* Valgrind's callgrind format, which cachegrind and several other profilers write too. */
#include "base/bounds.h"
#include "base/number.h"
#include "formats/headings.h"
#include "formats/profile/graph/graph.h"
#include "formats/profile/reader.h"

enum { OBJECTS, FILES, FUNCTIONS, TABLES };

typedef struct {
    tr_run *run;
    tr_graph *graph;
    GStringChunk *strings;
    GHashTable *names[TABLES]; /* by the number that stands for each */
    size_t positions, events;
    double *costs;          /* of the line just read */
    double sum, stated_sum; /* of the first event's own costs */
    bool promises_sum;

    const char *object, *file, *callee_object, *callee_name;
    tr_function function;
    bool is_deeper; /* the function is a further level of a recursion, such as f'2 */
    double calls;   /* how often, if the next line is a call's cost; or NaN */
    bool jumps;     /* the next line is where from */
} parser;

/* "(7) name" defines a number, and "(7)" uses it. */
static const char *expand(const parser *p, int table, tr_str text, GError **error)
{
    tr_str rest = text = tr_str_trim(text);
    double number = 0;
    if (!tr_str_skip(&rest, "(") || !tr_parse_number(tr_str_take_until(&rest, ')'), &number) ||
        number < 0 || number > G_MAXINT32)
        return g_string_chunk_insert_len(p->strings, text.at, (gssize)text.size);
    void *key = GINT_TO_POINTER((int)number);
    rest = tr_str_trim(rest);
    if (rest.size > 0)
        g_hash_table_insert(p->names[table], key,
                            g_string_chunk_insert_len(p->strings, rest.at, (gssize)rest.size));
    const char *name = g_hash_table_lookup(p->names[table], key);
    if (!name)
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "the name (%.0f) is used before it is defined",
                    number);
    return name;
}

/* "f'2'g'main" is f, at the second level of a recursion, called by g from main. An apostrophe that
 * opens something, as in "<'a>" or "::'lambda'", is the name's own. */
static tr_function find_function(const parser *p, const char *name, const char *object,
                                 bool *is_deeper, GError **error)
{
    const char *mark = strchr(name, '\''), *slash = strrchr(object, '/');
    mark = mark && mark > name && mark[1] && !strchr("<&:(, ", mark[-1]) ? mark : NULL;
    size_t digits = mark ? strspn(mark + 1, "0123456789") : 0;
    *is_deeper = digits > 0 && (mark[1 + digits] == '\0' || mark[1 + digits] == '\'');
    return tr_graph_function(p->graph, mark ? tr_str_between(name, mark) : tr_str_of(name),
                             tr_str_of(slash ? slash + 1 : object), error);
}

static bool enter_function(parser *p, const char *name, GError **error)
{
    if (p->events == 0)
        return tr_fail(error, TR_ERROR_INPUT, "a function comes before the 'events:' line");
    p->function = find_function(p, name, p->object, &p->is_deeper, error);
    if (p->function == TR_NO_FUNCTION)
        return false;
    tr_origin known = tr_tree_origin(p->graph->functions, p->function);
    if (!known.file)
        tr_tree_set_origin(p->graph->functions, p->function,
                           (tr_origin){*p->object ? p->object : NULL,
                                       g_strcmp0(p->file, "???") == 0 ? NULL : p->file});
    return true;
}

static bool read_setting(parser *p, tr_str key, tr_str value, GError **error)
{
    if (tr_str_is(key, "calls"))
        return (p->callee_name && tr_parse_number(tr_str_take_word(&value), &p->calls)) ||
               tr_fail(error, TR_ERROR_INPUT, "expected 'calls=COUNT' after 'cfn='");
    p->jumps = tr_str_is(key, "jump") || tr_str_is(key, "jcnd");
    if (p->jumps)
        return true;
    int table = tr_str_holds(key, "ob") ? OBJECTS : tr_str_holds(key, "fn") ? FUNCTIONS : FILES;
    const char *name = expand(p, table, value, error);
    if (name && tr_str_is(key, "fn"))
        return enter_function(p, name, error);
    p->object = tr_str_is(key, "ob") ? name : p->object;
    p->file = tr_str_is(key, "fl") ? name : p->file;
    p->callee_object = tr_str_is(key, "cob") ? name : p->callee_object;
    p->callee_name = tr_str_is(key, "cfn") ? name : p->callee_name;
    return name;
}

static bool add_call(parser *p, GError **error)
{
    bool is_deeper = false;
    tr_function callee = find_function(
        p, p->callee_name, p->callee_object ? p->callee_object : p->object, &is_deeper, error);
    double *call = callee == TR_NO_FUNCTION
                       ? NULL
                       : tr_graph_call(p->graph, (tr_call){p->function, callee}, error);
    if (!call)
        return false;
    /* The first level of a recursion includes the others. Where levels are not told apart, a call
     * to itself is already in the function's other costs. */
    bool counts = !p->is_deeper && (callee != p->function || is_deeper);
    for (size_t e = 0; e < p->events; e++) {
        call[e] += p->costs[e];
        tr_graph_costs(p->graph, p->function)[e].inclusive += counts ? p->costs[e] : 0;
    }
    call[p->events] += p->calls;
    tr_graph_costs(p->graph, callee)[p->events].own += p->calls;
    p->calls = NAN;
    p->callee_object = NULL;
    return true;
}

static bool read_costs(parser *p, tr_str line, GError **error)
{
    if (p->function == TR_NO_FUNCTION)
        return tr_fail(error, TR_ERROR_INPUT, "a cost comes before any 'fn=' line");
    for (size_t i = 0; i < p->positions; i++)
        tr_str_take_word(&line);
    for (size_t e = 0; e < p->events; e++) {
        tr_str word = tr_str_take_word(&line);
        p->costs[e] = 0;
        if (word.size > 0 && !tr_str_is(word, ".") && !tr_parse_number(word, &p->costs[e]))
            return tr_fail(error, TR_ERROR_INPUT, "expected a cost, found '%.*s'",
                           TR_STR_ARG(word));
    }
    if (tr_str_trim(line).size > 0)
        return tr_fail(error, TR_ERROR_INPUT, "more costs than the %zu events", p->events);
    if (!isnan(p->calls))
        return add_call(p, error);
    tr_cost *totals = tr_graph_costs(p->graph, p->function);
    for (size_t e = 0; e < p->events; e++) {
        totals[e].own += p->costs[e];
        totals[e].inclusive += p->is_deeper ? 0 : p->costs[e];
    }
    p->sum += p->costs[0];
    return true;
}

static bool read_events(parser *p, tr_str names, GError **error)
{
    size_t count = 0;
    bool same = true;
    for (tr_str word; (word = tr_str_take_word(&names)).size > 0 && count < TR_MAX_METRICS / 2;
         count++) {
        g_autofree char *name = tr_str_dup(word);
        tr_metric metric = tr_metric_named(name, NULL, tr_unit_seconds(name) > 0 ? name : NULL);
        metric.priority = count == 0 ? 3 : 2;
        if (p->events == 0)
            g_array_append_val(p->graph->metrics, metric);
        else
            same &=
                count < p->events &&
                g_array_index(p->graph->metrics, tr_metric, count).full_name == metric.full_name;
    }
    if (p->events > 0)
        return (same && count == p->events) ||
               tr_fail(error, TR_ERROR_INPUT,
                       "this part counts other events than the first; give it a file of its own");
    if (count == 0 || count == TR_MAX_METRICS / 2)
        return tr_fail(error, TR_ERROR_INPUT, "expected from 1 to %d events",
                       TR_MAX_METRICS / 2 - 1);
    tr_metric calls = tr_metric_of_calls("calls");
    g_array_append_val(p->graph->metrics, calls);
    p->graph->last_counts_calls = true;
    p->events = count;
    p->costs = g_new(double, count);
    return true;
}

static bool read_header(parser *p, tr_str key, tr_str value, GError **error)
{
    double total = 0;
    if (tr_str_is(key, "events"))
        return read_events(p, value, error);
    if (tr_str_is(key, "positions")) {
        for (p->positions = 0; tr_str_take_word(&value).size > 0;)
            p->positions++;
    } else if (tr_str_is(key, "totals") && tr_parse_number(tr_str_take_word(&value), &total)) {
        p->stated_sum = (isnan(p->stated_sum) ? 0 : p->stated_sum) + total;
    } else if (!tr_str_is(key, "desc") && !tr_str_is(key, "summary") && !tr_str_is(key, "event")) {
        g_autofree char *name = tr_str_dup(key), *text = tr_str_dup(tr_str_trim(value));
        tr_metadata_add(&p->run->metadata, name, text, false);
        p->promises_sum |= tr_str_is(key, "creator") && g_str_has_prefix(text, "callgrind-");
    }
    return true;
}

static bool read_line(parser *p, tr_str line, GError **error)
{
    line = tr_str_trim(line);
    if (line.size == 0 || *line.at == '#')
        return true;
    if (g_ascii_isdigit(*line.at) || strchr("+-*", *line.at)) {
        bool is_jump = p->jumps;
        p->jumps = false;
        return is_jump || read_costs(p, line, error);
    }
    tr_str key = {line.at, 0};
    while (key.size < line.size && g_ascii_isalpha(line.at[key.size]))
        key.size++;
    tr_str value = tr_str_between(key.at + key.size, line.at + line.size);
    if (!isnan(p->calls))
        return tr_fail(error, TR_ERROR_INPUT, "expected the cost of a call, found '%.*s'",
                       TR_STR_ARG(line));
    if (tr_str_skip(&value, "="))
        return read_setting(p, key, value, error);
    if (tr_str_skip(&value, ":"))
        return read_header(p, key, value, error);
    return tr_fail(error, TR_ERROR_INPUT, "expected a cost, 'key=' or 'key:', found '%.*s'",
                   TR_STR_ARG(line));
}

static void note_doubtful_totals(const parser *p)
{
    for (tr_function f = 0; f < p->graph->functions->count; f++)
        if (tr_graph_costs(p->graph, f)->inclusive > 1.01 * p->sum)
            tr_note(p->run->notes,
                    "some inclusive costs count a recursion more than once; use --separate-recs=2");
    if (p->graph->calls->len == 0)
        tr_note(p->run->notes, "the file records no calls, so inclusive costs are exclusive ones");
}

static bool read_lines(parser *p, tr_stream *in, GError **error)
{
    for (tr_str line; tr_stream_line(in, &line);)
        if (!read_line(p, line, error))
            return tr_stream_blame(in, error);
    if (!tr_stream_ok(in, error))
        return false;
    if (!isnan(p->calls) || p->events == 0 ||
        (isnan(p->stated_sum) && (p->promises_sum || tr_stream_line_is_open(in))))
        return tr_fail_at(error, in, "the file is cut off before its 'totals:' line");
    note_doubtful_totals(p);
    if (fabs(p->sum - p->stated_sum) > 1e-9 * p->stated_sum)
        tr_note(p->run->notes, "the costs add up to %.0f, but the 'totals:' line says %.0f", p->sum,
                p->stated_sum);
    return true;
}

static bool read_callgrind(tr_source *source, GError **error)
{
    g_autoptr(tr_graph) graph = tr_graph_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    parser p = {.run = tr_source_add_run(source, NULL),
                .graph = graph,
                .strings = strings,
                .positions = 1,
                .stated_sum = NAN,
                .object = "",
                .function = TR_NO_FUNCTION,
                .calls = NAN};
    for (int table = 0; table < TABLES; table++)
        p.names[table] = g_hash_table_new(NULL, NULL);
    bool ok =
        read_lines(&p, source->in, error) && tr_graph_fill_run(graph, p.run, source->opts, error);
    for (int table = 0; table < TABLES; table++)
        g_hash_table_unref(p.names[table]);
    g_free(p.costs);
    return ok;
}

/* The first line that names the format is optional; a header with 'events:' is not. */
static bool sniff_callgrind(const char *path G_GNUC_UNUSED, tr_str head)
{
    if (tr_str_skip(&head, "# callgrind format"))
        return true;
    for (tr_str rest = head; rest.size > 0;) {
        tr_str line = tr_str_trim(tr_str_take_until(&rest, '\n'));
        if (tr_str_skip(&line, "events:"))
            return tr_str_holds(rest, "\nfn=");
        if (line.size > 0 && *line.at != '#' &&
            !(g_ascii_islower(*line.at) && tr_str_holds(line, ":")))
            break;
    }
    return false;
}

const tr_reader tr_reader_callgrind = {
    .name = "callgrind", .sniff = sniff_callgrind, .read = read_callgrind};
