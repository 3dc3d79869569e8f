#include "analysis/history/views.h"
#include "ops/inputs/history.h"

enum { USUAL_SERIES = 8 };

typedef struct {
    tr_query_options query;
    const char *min_change;
} options;

typedef struct {
    const tr_history *history;
    double min_change;
} result;

static const tr_option own_options[] = {
    TR_OUTPUT_OPTION("the chart, as .svg, .png or .pdf (default: history.svg)"),
    {"top", "N", "draw the largest N series (default: 8)", TR_TOP, .min = 1, .max = 100},
    TR_MIN_CHANGE_OPTION,
    TR_QUIET_OPTION,
    {0},
};

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    if (r->output.path && !r->is_drawn)
        return tr_fail(error, TR_ERROR_USAGE, "-o names a chart, which ends in .svg, .png or .pdf");
    if (!tr_parse_percent("min-change", o->min_change, &made->min_change, error))
        return false;
    made->history = tr_load_history(a, &o->query, false, error);
    return made->history;
}

static bool draw(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    g_autoptr(GPtrArray) tracks =
        tr_tracks_to_draw(made->history, tr_output_series(out, USUAL_SERIES), out->notes);
    g_autoptr(tr_chart) chart = tr_history_chart(made->history, tracks, made->min_change);
    return tr_output_chart(out, chart, error);
}

static bool deliver(const tr_analysis *a, GError **error)
{
    const char *path = a->request->output.path;
    if (!tr_deliver_picture(a, path ? path : "history.svg", error))
        return false;
    if (!path)
        tr_note(a->request->notes, "wrote history.svg");
    return true;
}

const tr_op tr_op_history_plot = {
    .name = "history plot",
    .operands = "STORE | FILE...",
    .summary = "Draw benchmarks or regions over the commits, with their steps.",
    .examples =
        "  treering history plot ~/results --benchmark solver --where threads=8 -o solver.png\n",
    .sections = {{"Output", own_options}, TR_HISTORY_SECTION, {"Chart", tr_chart_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .draw = draw,
    .deliver = deliver,
};
