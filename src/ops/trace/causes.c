/* The views that follow messages from rank to rank. */
#include "analysis/waits/views.h"
#include "ops/trace/gpu.h"
#include "ops/trace/views.h"

typedef struct {
    tr_excerpt_options excerpt;
    bool completion;
    GPtrArray *regions;
    double speedup;
} options;

typedef enum { WAITS, CAUSES, WHAT_IF, CRITICAL_PATH, EFFICIENCY } view;

static tr_exhibit *make(view which, const tr_comm_graph *graph, const options *o, GError **error)
{
    switch (which) {
    case WAITS:
        return tr_trace_waits(graph, o->completion, error);
    case CAUSES:
        return tr_trace_causes(graph, error);
    case WHAT_IF:
        return tr_trace_what_if(graph, o->regions, o->speedup, error);
    case CRITICAL_PATH:
        return tr_trace_critical_path(graph, error);
    default:
        return tr_trace_efficiency(graph);
    }
}

static bool run(view which, const tr_request *r, tr_analysis *a, GError **error)
{
    tr_trace_input in;
    if (!tr_open_view(a, &in, error))
        return false;
    const tr_gpu_profile *gpus = NULL;
    if (which == EFFICIENCY && !in.survey->has_mpi &&
        !tr_measure_gpus(a, &in.excerpt, &gpus, error))
        return false;
    if (gpus)
        return tr_keep_exhibit(a, tr_gpu_efficiency(gpus));
    tr_excerpt excerpt = which == WAITS ? in.excerpt : tr_excerpt_core(&in.excerpt, in.survey);
    g_autoptr(tr_comm_graph) graph = tr_comm_graph_new(&excerpt, in.survey, error);
    return graph && tr_keep_exhibit(a, make(which, graph, r->options, error));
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

static bool run_causes(tr_request *r, tr_analysis *a, GError **error)
{
    return run(CAUSES, r, a, error);
}

static const tr_option rows_options[] = {TR_ROWS_OPTION, {0}};

const tr_op tr_op_trace_causes = {
    .name = "trace causes",
    .operands = "TRACE",
    .summary = "List the code that made others wait, directly or through a chain.",
    .examples = "  treering trace causes scorep-run/\n",
    .sections = {{"Table", rows_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_causes,
    TR_DRAWN_VIEW,
};

static bool run_what_if(tr_request *r, tr_analysis *a, GError **error)
{
    return run(WHAT_IF, r, a, error);
}

static const tr_option what_if_options[] = {
    {"region", "NAME", "try this one, with all that it calls (default: the likeliest); repeatable",
     TR_OWN(regions)},
    {"speedup", "N", "how many times as fast (default: 2)", TR_OWN(speedup), .usual = 2,
     .min = 0.01, .max = 1e6},
    {0},
};

const tr_op tr_op_trace_what_if = {
    .name = "trace what-if",
    .operands = "TRACE",
    .summary = "Predict how much sooner the run ends if a region is balanced, or faster.",
    .examples = "  treering trace what-if scorep-run/\n"
                "  treering trace what-if scorep-run/ --region assemble --speedup 4\n",
    .sections = {{"Change", what_if_options}, TR_TRACE_CHART_SECTIONS},
    .options_size = sizeof(options),
    .run = run_what_if,
    TR_DRAWN_VIEW,
};

static bool run_critical_path(tr_request *r, tr_analysis *a, GError **error)
{
    return run(CRITICAL_PATH, r, a, error);
}

const tr_op tr_op_trace_critical_path = {
    .name = "trace critical-path",
    .operands = "TRACE",
    .summary = "List the call paths that decide how long the run takes.",
    .examples = "  treering trace critical-path scorep-run/\n",
    .sections = {{"Table", rows_options}, TR_TRACE_CHART_SECTIONS},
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
