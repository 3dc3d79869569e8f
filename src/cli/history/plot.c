#include "analysis/history/views.h"
#include "cli/history/query.h"

static const cli_option options[] = {
    CLI_OUTPUT_OPTION("the chart, as .svg, .png or .pdf (default: history.svg)"),
    {"top", "N", "draw the largest N series (default: 8)", .integer = &cli_output.top, .least = 1,
     .most = 100},
    CLI_MIN_CHANGE_OPTION,
    CLI_QUIET_OPTION,
    {0},
};

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    tr_image_format format = TR_IMAGE_SVG;
    double least = 0;
    if (cli_output.path && !cli_wants_image(&format))
        return tr_fail(error, TR_ERROR_USAGE, "-o names a chart, which ends in .svg, .png or .pdf");
    if (!cli_parse_percent("min-change", cli_min_change, &least, error))
        return false;
    g_autoptr(tr_history) history = cli_load_history(inputs, false, notes, error);
    if (!history)
        return false;
    g_autoptr(GPtrArray) tracks = tr_tracks_to_draw(history, cli_top(8), notes);
    g_autoptr(tr_chart) chart = tr_history_chart(history, tracks, least);
    if (!cli_output.path)
        tr_note(notes, "wrote history.svg");
    return cli_save_chart(chart, cli_output.path ? cli_output.path : "history.svg", error);
}

const cli_command cli_history_plot = {
    .name = "history plot",
    .operands = "STORE | FILE...",
    .summary = "Draw benchmarks or regions over the commits, with their steps.",
    .examples =
        "  treering history plot ~/results --benchmark solver --where threads=8 -o solver.png\n",
    .draws = true,
    .sections = {{"Output", options},
                 {"Selection", cli_history_options},
                 {"Chart", cli_chart_options}},
    .run = run,
};
