#include "analysis/tree/flame.h"
#include "cli/commands.h"
#include "cli/sides.h"
#include "render/chart/flame.h"

static bool differential;
static const char *title;

static const cli_option options[] = {
    {"diff", NULL, "the inputs are OLD NEW; colour each region by its change",
     .flag = &differential},
    {"chart-title", "TEXT", "replace the title", .text = &title},
    {0},
};

static const cli_option output_options[] = {
    CLI_OUTPUT_OPTION("write an .svg, .png or .pdf (default: SVG on standard output)"),
    CLI_QUIET_OPTION,
    {0},
};

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    g_auto(cli_sides) loaded = {0};
    cli_read_only(NULL);
    if (differential || cli_has_sides() ? !cli_load_sides(&loaded, inputs, notes, error)
                                        : !(loaded.study = cli_load_averaged(inputs, notes, error)))
        return false;
    tr_measure measure;
    if (!cli_measure(loaded.study, TR_VIEW_EXCLUSIVE, &measure, notes, error) ||
        !tr_measure_require(&measure, loaded.study, error))
        return false;
    tr_sides sides = {.old = loaded.old, .new = loaded.old ? loaded.new : loaded.study->runs};
    g_autoptr(tr_flame) flame = tr_flame_new(loaded.study, sides, &measure, error);
    if (!flame)
        return false;
    if (title) {
        g_free(flame->title);
        flame->title = g_strdup(title);
    }
    tr_image_format format = TR_IMAGE_SVG;
    cli_wants_image(&format);
    g_autoptr(tr_sink) sink = tr_sink_new(cli_output.path ? NULL : cli_stdout());
    return tr_render_flame(sink, flame, format, error) &&
           tr_sink_commit(sink, cli_output.path, error);
}

const cli_command cli_flame = {
    .name = "flame",
    .operands = "INPUT... | --diff OLD NEW",
    .summary = "Draw a flame graph, or a differential one.",
    .examples = "  treering flame run.cali -o flame.svg\n"
                "  treering flame --diff before.cali after.cali -o change.svg\n",
    .draws = true,
    .sections = {{"Graph", options},
                 {NULL, cli_side_options},
                 {"Values", cli_metric_options},
                 CLI_INPUT_SECTIONS,
                 {"Output", output_options}},
    .run = run,
};
