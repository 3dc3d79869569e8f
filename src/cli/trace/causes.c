/* The views that follow messages from rank to rank. Of a team, only the first process makes them.
 */
#include "analysis/trace/causes.h"
#include "cli/trace/views.h"

static bool completion;

typedef enum { WAITS, CRITICAL_PATH, EFFICIENCY } view;

static bool run(view which, const GPtrArray *operands, tr_notes *notes, GError **error)
{
    g_auto(cli_trace_input) in = {0};
    if (!cli_open_trace(&in, operands, true, notes, error))
        return false;
    if (!cli_is_root_rank())
        return true;
    tr_excerpt excerpt = which == WAITS ? in.excerpt : tr_excerpt_core(&in.excerpt, in.survey);
    g_autoptr(tr_comm_graph) graph = tr_comm_graph_new(&excerpt, in.survey, error);
    return graph && cli_show_exhibit(which == WAITS ? tr_trace_waits(graph, completion, error)
                                     : which == CRITICAL_PATH ? tr_trace_critical_path(graph, error)
                                                              : tr_trace_efficiency(graph),
                                     error);
}

static bool run_waits(GPtrArray *operands, tr_notes *notes, GError **error)
{
    return run(WAITS, operands, notes, error);
}

static const cli_option wait_options[] = {
    {"completion", NULL, "add the time in a collective after the first rank has left it",
     .flag = &completion},
    CLI_ROWS_OPTION,
    {0},
};

const cli_command cli_trace_waits = {
    .name = "trace waits",
    .operands = "TRACE",
    .summary = "List who waited, where, for how long, and because of whom.",
    .examples = "  treering trace waits scorep-run/\n",
    .draws = true,
    .sections = {{"Waits", wait_options}, CLI_TRACE_CHART_SECTIONS},
    .run = run_waits,
};

static bool run_critical_path(GPtrArray *operands, tr_notes *notes, GError **error)
{
    return run(CRITICAL_PATH, operands, notes, error);
}

static const cli_option path_options[] = {CLI_ROWS_OPTION, {0}};

const cli_command cli_trace_critical_path = {
    .name = "trace critical-path",
    .operands = "TRACE",
    .summary = "List the call paths that decide how long the run takes.",
    .examples = "  treering trace critical-path scorep-run/\n",
    .draws = true,
    .sections = {{"Table", path_options}, CLI_TRACE_CHART_SECTIONS},
    .run = run_critical_path,
};

static bool run_efficiency(GPtrArray *operands, tr_notes *notes, GError **error)
{
    return run(EFFICIENCY, operands, notes, error);
}

const cli_command cli_trace_efficiency = {
    .name = "trace efficiency",
    .operands = "TRACE",
    .summary = "Give POP's metrics: load balance, serialisation and transfer.",
    .examples = "  treering trace efficiency scorep-run/ --format json\n",
    .draws = true,
    .sections = {CLI_TRACE_CHART_SECTIONS},
    .run = run_efficiency,
};
