#include "analysis/assess/roofline.h"
#include "analysis/assess/counts.h"
#include "cli/commands.h"
#include "cli/evidence.h"

enum { USUAL_ROWS = 20, USUAL_POINTS = 12 };

static struct {
    tr_counts_opts counts;
    double gflops, gbytes;
} given;

static const cli_option options[] = {
    {"flops-metric", "NAME", "the operations (default: flops, Flops/Rep or PAPI's)",
     .text = &given.counts.flops},
    {"bytes-metric", "NAME", "the memory traffic (default: traffic, Bytes/Rep or PAPI_L3_TCM)",
     .text = &given.counts.bytes},
    {"per-run", NULL, "make one point of each run, not of each region",
     .flag = &given.counts.per_run},
    {"peak-gflops", "N", "a peak from a data sheet, such as a GPU's, for all that a run had",
     .numbers = &given.gflops, .least = 1e-3, .most = 1e12},
    {"peak-gbytes", "N", "the bandwidth in GB/s that goes with it", .numbers = &given.gbytes,
     .least = 1e-3, .most = 1e12},
    CLI_TOP_OPTION,
    {0},
};

static bool read_counts(tr_evidence *e, const GPtrArray *inputs, tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) profiles = cli_read_evidence(e, inputs, error);
    if (!profiles || !cli_refuse_groups(error))
        return false;
    if (e->core.work->len > 0 && profiles->len == 0 &&
        (given.counts.per_run || given.counts.flops || given.counts.bytes))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--per-run, --flops-metric and --bytes-metric are for profiles and records, "
                       "such as those in an assessment's cores/");
    if (profiles->len > 0 || inputs->len == 0) {
        g_autoptr(tr_study) study = cli_load(profiles, notes, error);
        if (!study || !tr_count_work(e, study, study->runs, &given.counts, error) ||
            !cli_take_node_of(e, study, error))
            return false;
    }
    const tr_notes *warnings = e->of[TR_TOPIC_CORE].warnings;
    for (size_t i = 0; i < warnings->len; i++)
        tr_note(notes, "%s", (char *)warnings->pdata[i]);
    return e->core.work->len > 0 ||
           tr_fail(error, TR_ERROR_USAGE,
                   "no region has both a time and a count; `treering machine -o FILE.svg` "
                   "draws the ceilings alone");
}

static bool find_ceilings(tr_hardware *h, tr_notes *notes, GError **error)
{
    if (given.gflops > 0) {
        *h = tr_hardware_unknown();
        tr_hardware_ceiling(h, "stated", false)->one_core = 1e9 * given.gflops;
        tr_hardware_ceiling(h, TR_MEMORY, true)->one_core = 1e9 * given.gbytes;
    } else if (h->count == 0) {
        g_autoptr(tr_machine) machine = tr_machine_new();
        tr_hardware here = tr_machine_hardware(machine);
        if (h->cpu && here.cpu && h->cpu != here.cpu)
            return tr_fail(error, TR_ERROR_USAGE,
                           "the runs are from a node with %s, unlike this one; name the file of "
                           "`treering machine -o machine.json` from there among the inputs",
                           h->cpu);
        if (h->host != here.host)
            tr_note(notes,
                    "the ceilings are this node's; for runs from elsewhere, name that node's "
                    "machine.json among the inputs, or give --peak-gflops and --peak-gbytes");
        *h = tr_this_node(TR_CEILINGS_AS_NEEDED, cli_show_ceilings_progress, notes);
    }
    if (h->busy > TR_BUSY_LIMIT)
        tr_note(notes, "the ceilings were measured on a busy node, and may be too low");
    return true;
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    g_autoptr(tr_evidence) e = tr_evidence_new();
    if ((given.gflops > 0) != (given.gbytes > 0))
        return tr_fail(error, TR_ERROR_USAGE, "--peak-gflops and --peak-gbytes go together");
    if (!read_counts(e, inputs, notes, error) || !find_ceilings(&e->hardware, notes, error))
        return false;
    tr_roofline roofline = {&e->hardware, e->core.work, given.gflops > 0};
    if (cli_wants_image(&(tr_image_format){0})) {
        g_autoptr(tr_chart) chart =
            tr_roofline_chart(&roofline, cli_output.top >= 0 ? cli_top(0) : USUAL_POINTS, error);
        if (!chart || !cli_save_chart(chart, cli_output.path, error))
            return false;
    }
    g_autoptr(tr_table) table = tr_roofline_table(&roofline, cli_top(USUAL_ROWS), notes);
    g_autofree char *verdict = tr_roofline_verdict(&roofline);
    if (tr_table_rows(table) < e->core.work->len)
        tr_note(notes, "these are the longest %zu of %u; --top lists more", tr_table_rows(table),
                e->core.work->len);
    cli_page page = cli_page_open();
    tr_render_table(page.sink, table, page.style);
    g_string_append(page.sink->text, cli_page_is_for_people(page) ? "\n" : "");
    tr_render_caption(page.sink, page.style, "%s", verdict);
    return cli_page_close(page, error);
}

const cli_command cli_roofline = {
    .name = "roofline",
    .operands = "INPUT... [MACHINE]",
    .summary = "Place regions or runs under the node's ceilings, and say which one binds.",
    .examples = "  treering roofline runs -o roofline.svg\n"
                "  treering roofline flops.txt memory.txt machine.json\n"
                "  treering roofline rajaperf.cali --peak-gflops 7800 --peak-gbytes 900\n",
    .draws = true,
    .sections = {{"Roofline", options},
                 CLI_INPUT_SECTIONS,
                 {"Chart", cli_chart_options},
                 {"Output", cli_output_options}},
    .run = run,
};
