/* The views that follow messages from rank to rank. Of a team, only the first process makes them.
 */
#include "analysis/trace/causes.h"
#include "ops/trace/gpu.h"
#include "ops/trace/views.h"

typedef struct {
    tr_excerpt_options excerpt;
    bool completion;
} options;

typedef enum { WAITS, CRITICAL_PATH, EFFICIENCY } view;

static bool run(view which, const tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    tr_trace_input in;
    if (!tr_open_view(a, &in, error))
        return false;
    const tr_gpu_profile *gpus = NULL;
    if (which == EFFICIENCY && !in.survey->has_mpi &&
        !tr_measure_gpus(a, &in.excerpt, &gpus, error))
        return false;
    if (gpus)
        return tr_keep_exhibit(a, tr_gpu_efficiency(gpus));
    if (!tr_is_root_rank(r))
        return true;
    tr_excerpt excerpt = which == WAITS ? in.excerpt : tr_excerpt_core(&in.excerpt, in.survey);
    g_autoptr(tr_comm_graph) graph = tr_comm_graph_new(&excerpt, in.survey, error);
    return graph &&
           tr_keep_exhibit(a, which == WAITS           ? tr_trace_waits(graph, o->completion, error)
                              : which == CRITICAL_PATH ? tr_trace_critical_path(graph, error)
                                                       : tr_trace_efficiency(graph));
}

static bool run_waits(tr_request *r, tr_analysis *a, GError **error)
{
    return run(WAITS, r, a, error);
}

static const tr_option wait_options[] = {
    {"completion", NULL, "add the time in a collective after the first rank has left it",
     TR_OWN(completion)},
    TR_ROWS_OPTION,
    {0},
};

const tr_op tr_op_trace_waits = {
    .name = "trace waits",
    .operands = "TRACE",
    .summary = "List who waited, where, for how long, and because of whom.",
    .examples = "  treering trace waits scorep-run/\n",
    .sections = {{"Waits", wait_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_waits,
    TR_DRAWN_VIEW,
};

static bool run_critical_path(tr_request *r, tr_analysis *a, GError **error)
{
    return run(CRITICAL_PATH, r, a, error);
}

static const tr_option path_options[] = {TR_ROWS_OPTION, {0}};

const tr_op tr_op_trace_critical_path = {
    .name = "trace critical-path",
    .operands = "TRACE",
    .summary = "List the call paths that decide how long the run takes.",
    .examples = "  treering trace critical-path scorep-run/\n",
    .sections = {{"Table", path_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_critical_path,
    TR_DRAWN_VIEW,
};

static bool run_efficiency(tr_request *r, tr_analysis *a, GError **error)
{
    return run(EFFICIENCY, r, a, error);
}

const tr_op tr_op_trace_efficiency = {
    .name = "trace efficiency",
    .operands = "TRACE",
    .summary = "Give POP's metrics: load balance, serialisation and transfer.",
    .examples = "  treering trace efficiency scorep-run/ --format json\n",
    .sections = {TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_efficiency,
    TR_DRAWN_VIEW,
};
