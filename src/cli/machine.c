#include "analysis/assess/node.h"
#include "analysis/assess/roofline.h"
#include "cli/commands.h"
#include "cli/evidence.h"
#include "formats/assess/saved.h"

static struct {
    bool refresh;
} given;

static const cli_option options[] = {
    {"refresh", NULL, "measure the ceilings again", .flag = &given.refresh},
    {0},
};

static bool print_node(const tr_hardware *h, GError **error)
{
    cli_page page = cli_page_open();
    g_autoptr(tr_table) parts = tr_node_table(h), ceilings = tr_ceilings_table(h);
    if (page.style.format == TR_FORMAT_JSON) {
        tr_write_hardware(page.sink, h);
    } else if (!cli_page_is_for_people(page)) {
        tr_render_table(page.sink, ceilings, page.style);
    } else {
        tr_render_table(page.sink, parts, page.style);
        g_string_append(page.sink->text, h->count > 0 ? "\n" : "");
        if (h->count > 0)
            tr_render_table(page.sink, ceilings, page.style);
    }
    return cli_page_close(page, error);
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    g_autoptr(tr_evidence) e = tr_evidence_new();
    tr_hardware *h = &e->hardware;
    if (given.refresh && inputs->len > 0)
        return tr_fail(error, TR_ERROR_USAGE, "--refresh measures this node, and takes no file");
    g_autoptr(GPtrArray) others = cli_read_evidence(e, inputs, error);
    if (!others)
        return false;
    if (others->len > 0)
        return tr_fail(
            error, TR_ERROR_INPUT, "%s: %s", (char *)others->pdata[0],
            g_file_test(others->pdata[0], G_FILE_TEST_EXISTS)
                ? "not a machine, an assessment, or the output of likwid-bench or likwid-topology"
                : "no such file");
    if (inputs->len == 0)
        *h = tr_this_node(given.refresh ? TR_CEILINGS_ANEW : TR_CEILINGS_AS_NEEDED,
                          cli_show_ceilings_progress, notes);
    if (h->count == 0 && isnan(h->cores))
        return tr_fail(error, TR_ERROR_INPUT, "%s says nothing of a node",
                       (char *)inputs->pdata[0]);
    if (h->busy > TR_BUSY_LIMIT)
        tr_note(notes,
                "other work took %.0f%% of the node when the ceilings were measured, so they may "
                "be too low",
                100 * h->busy);
    if (cli_wants_image(&(tr_image_format){0})) {
        g_array_set_size(e->core.work, 0);
        g_autoptr(tr_chart) chart = tr_roofline_chart(&(tr_roofline){h, e->core.work}, 0, error);
        if (!chart || !cli_save_chart(chart, cli_output.path, error))
            return false;
    }
    return print_node(h, error);
}

const cli_command cli_machine = {
    .name = "machine",
    .operands = "[FILE...]",
    .summary = "Describe this node, and measure its peak FLOP/s and its bandwidths.",
    .examples = "  treering machine\n"
                "  srun --exclusive treering machine -o machine.json\n"
                "  treering machine machine.json -o ceilings.svg\n",
    .draws = true,
    .sections = {{"Ceilings", options},
                 {"Chart", cli_chart_options},
                 {"Output", cli_output_options}},
    .run = run,
};
