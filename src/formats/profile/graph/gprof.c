/* gprof's report. Its flat profile has each function's own time and calls. An entry of its call
 * graph is a function's line, marked "[3]", below its callers and above its callees. */
#include "formats/headings.h"
#include "formats/log/template.h"
#include "formats/profile/graph/graph.h"
#include "formats/reader.h"

enum { TIME, CALLS };
enum { FLAT, FLAT_UNCOUNTED, ENTRY, CALL, CALL_IN_CYCLE, LAYOUTS };

#define NAME "{region:[^\\s\\d].*?}{:( <cycle \\d+>)? [[(]\\d+[])]$}"

static const char *const TEMPLATES[LAYOUTS] = {
    [FLAT] = "{#} {#} {own} {calls} {#} {#} {region}",
    [FLAT_UNCOUNTED] = "{#} {#} {own} {region:[^\\s\\d].*}",
    [ENTRY] = "[{#}] {#} {own} {_children} {calls:\\d*}{:(\\+\\d+)?} " NAME,
    [CALL] = "{own} {_children} {calls}{:(/\\d+)?} " NAME,
    [CALL_IN_CYCLE] = "{calls}{:(/\\d+)?} " NAME,
};

typedef struct {
    tr_graph *graph;
    tr_template *templates[LAYOUTS];
    enum { BEFORE, IN_FLAT, IN_GRAPH, AFTER } part;
    tr_function caller; /* of the open entry */
    bool has_flat;
} parser;

static void clear_parser(parser *p)
{
    tr_graph_free(p->graph);
    for (size_t i = 0; i < LAYOUTS; i++)
        tr_template_free(p->templates[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

static tr_function find_function(const parser *p, const tr_match *match, GError **error)
{
    return tr_graph_function(p->graph, tr_str_trim(tr_match_text(match, "region")), tr_str_of(""),
                             error);
}

static double number_or_zero(const tr_match *match, const char *field)
{
    double number = tr_match_number(match, field);
    return isfinite(number) ? number : 0;
}

static bool take_flat(parser *p, tr_str line, GError **error)
{
    tr_match match;
    if (!tr_template_match(p->templates[FLAT], line, 0, &match) &&
        !tr_template_match(p->templates[FLAT_UNCOUNTED], line, 0, &match))
        return true;
    tr_function function = find_function(p, &match, error);
    if (function == TR_NO_FUNCTION)
        return false;
    tr_cost *costs = tr_graph_costs(p->graph, function);
    costs[TIME].own += number_or_zero(&match, "own");
    costs[TIME].inclusive = costs[TIME].own;
    costs[CALLS].own += number_or_zero(&match, "calls");
    return p->has_flat = true;
}

static bool take_entry(parser *p, const tr_match *match, GError **error)
{
    if (tr_str_holds(match->line, "as a whole>"))
        return true;
    if ((p->caller = find_function(p, match, error)) == TR_NO_FUNCTION)
        return false;
    tr_cost *costs = tr_graph_costs(p->graph, p->caller);
    if (!p->has_flat) {
        costs[TIME].own += number_or_zero(match, "own");
        costs[CALLS].own += number_or_zero(match, "calls");
    }
    costs[TIME].inclusive = costs[TIME].own + number_or_zero(match, "_children");
    return true;
}

static bool take_graph(parser *p, tr_str line, GError **error)
{
    tr_match match;
    if (tr_template_match(p->templates[ENTRY], line, 0, &match))
        return take_entry(p, &match, error);
    if (tr_str_skip(&line, "-----"))
        p->caller = TR_NO_FUNCTION;
    if (p->caller == TR_NO_FUNCTION ||
        (!tr_template_match(p->templates[CALL], line, 0, &match) &&
         !tr_template_match(p->templates[CALL_IN_CYCLE], line, 0, &match)))
        return true;
    tr_function callee = find_function(p, &match, error);
    double *costs = callee == TR_NO_FUNCTION
                        ? NULL
                        : tr_graph_call(p->graph, (tr_call){p->caller, callee}, error);
    if (costs) {
        costs[TIME] += number_or_zero(&match, "own") + number_or_zero(&match, "_children");
        costs[CALLS] += number_or_zero(&match, "calls");
    }
    return costs;
}

static bool take_line(parser *p, tr_str line, GError **error)
{
    if (tr_str_holds(line, " cumulative ") && p->part == BEFORE)
        p->part = IN_FLAT;
    else if (tr_str_holds(line, "index % time"))
        p->part = IN_GRAPH;
    else if (tr_str_holds(line, "Index by function name"))
        p->part = AFTER;
    else if (line.size < 1 << 16 && p->part == IN_FLAT)
        return take_flat(p, line, error);
    else if (line.size < 1 << 16 && p->part == IN_GRAPH)
        return take_graph(p, line, error);
    return true;
}

static bool read_gprof(tr_source *source, GError **error)
{
    g_auto(parser) p = {.graph = tr_graph_new(), .caller = TR_NO_FUNCTION};
    for (size_t i = 0; i < LAYOUTS; i++)
        p.templates[i] = tr_template_new(TEMPLATES[i], NULL);
    tr_metric metrics[] = {
        [TIME] = tr_metric_named("time", NULL, "s"), [CALLS] = tr_metric_of_calls("calls")};
    metrics[TIME].priority = 10;
    g_array_append_vals(p.graph->metrics, metrics, G_N_ELEMENTS(metrics));
    p.graph->last_counts_calls = true;
    bool is_cut = false;
    for (tr_str line; !is_cut && tr_stream_line(source->in, &line);) {
        is_cut = tr_stream_line_is_open(source->in) && p.part != AFTER;
        if (!is_cut && !take_line(&p, line, error))
            return tr_stream_blame(source->in, error);
    }
    if (!tr_stream_ok(source->in, error))
        return false;
    if (is_cut || p.caller != TR_NO_FUNCTION)
        return tr_fail_at(error, source->in, "gprof's report is cut off");
    return tr_graph_fill_run(p.graph, tr_source_add_run(source, NULL), source->opts, error);
}

static bool sniff_gprof(const char *path G_GNUC_UNUSED, tr_str head)
{
    head = tr_str_trim(head);
    return (tr_str_skip(&head, "Flat profile:") && tr_str_holds(head, "Each sample counts as")) ||
           (tr_str_skip(&head, "Call graph") && tr_str_holds(head, "index % time"));
}

const tr_reader tr_reader_gprof = {.name = "gprof", .sniff = sniff_gprof, .read = read_gprof};
