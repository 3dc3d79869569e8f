#include "cli/assess.h"

#include "analysis/assess/counts.h"
#include "analysis/assess/runs.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/evidence.h"
#include "formats/assess/evidence.h"
#include "formats/assess/saved.h"

/* A number that was not given is 0. */
static struct {
    GPtrArray *timings;
    const char *time_column, *charts;
    int node_cores, plot;
    double serial_s, run_s, flops, bytes, core_gflops, gpu_gflops, cost_exponent, thresholds[2];
} given;

// clang-format off
#define AMOUNT(target) .numbers = &(target), .least = 1e-9, .most = 1e30
// clang-format on

static const cli_option evidence_options[] = {
    {"timings", "CSV", "a table of run times against cores or nodes; repeatable",
     .list = &given.timings},
    {"time-column", "NAME", "its column of times, if it has several", .text = &given.time_column},
    {"node-cores", "N", "the cores of a node", .integer = &given.node_cores, .least = 1,
     .most = 1e6},
    {"serial-time", "SECONDS", "the run time of a build without parallelism",
     AMOUNT(given.serial_s)},
    {"flops", "N", "the floating-point operations of the whole run", AMOUNT(given.flops)},
    {"bytes", "N", "the bytes that it moves to and from memory", AMOUNT(given.bytes)},
    {"run-time", "SECONDS", "its time: on one core for those two, without the profiler for a GPU",
     AMOUNT(given.run_s)},
    {"core-gflops", "N", "the scalar peak of one core, in place of the measured one",
     AMOUNT(given.core_gflops)},
    {"gpu-gflops", "N", "the data sheet's peak of one GPU, in single precision",
     AMOUNT(given.gpu_gflops)},
    {0},
};

static const cli_option method_options[] = {
    {"thresholds", "GREEN AMBER", "the least score of each colour (default: 0.8 0.6)",
     .numbers = given.thresholds, .count = 2, .least = 0.01, .most = 1},
    {"cost-exponent", "G", "the work grows as the size to this power (default: 1)",
     .numbers = &given.cost_exponent, .least = 0.01, .most = 20},
    {0},
};

static const cli_option plot_options[] = {
    {"charts", "DIR", "write every chart there as SVG; Markdown shows them", .text = &given.charts},
    {"chart", "scores|time|efficiency|nodes|roofline", "what -o FILE.svg, .png or .pdf shows",
     .choice = &given.plot},
    {0},
};

static void take(double *value, double stated)
{
    *value = stated > 0 ? stated : *value;
}

/* What the user states counts for more than any file or measurement. */
static void apply_options(tr_evidence *e)
{
    take(&e->green, given.thresholds[0]);
    take(&e->amber, given.thresholds[1]);
    take(&e->inter.cost_exponent, given.cost_exponent);
    take(&e->hardware.cores, given.node_cores);
    take(&e->intra.serial_seconds, given.serial_s);
    take(&e->gpu.seconds, given.run_s);
    take(&e->gpu.peak_flops, 1e9 * given.gpu_gflops);
    if (isnan(e->io.seconds) && e->of[TR_TOPIC_IO].source)
        take(&e->io.seconds, given.run_s);
    tr_ceiling *scalar =
        given.core_gflops > 0 ? tr_hardware_ceiling(&e->hardware, TR_SCALAR, false) : NULL;
    if (scalar)
        scalar->one_core = 1e9 * given.core_gflops;
}

static bool read_inputs(tr_evidence *e, const GPtrArray *inputs, tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) profiles = cli_read_evidence(e, inputs, error);
    if (!profiles || !cli_refuse_groups(error))
        return false;
    for (size_t i = 0; i < given.timings->len; i++)
        if (!tr_evidence_read_timings(e, given.timings->pdata[i],
                                      (tr_timings_opts){given.time_column, cli_decimal_mark()},
                                      error))
            return false;
    if (profiles->len == 0)
        return true;
    cli.keep_ranks = true;
    g_autoptr(tr_study) study = cli_load(profiles, notes, error);
    for (size_t i = 0; !study && i < profiles->len; i++) {
        g_autofree char *program = g_find_program_in_path(profiles->pdata[i]);
        if (program) {
            g_prefix_error(error, "a program to run goes after --; ");
            break;
        }
    }
    g_autofree char *source =
        profiles->len > 1 ? g_path_get_dirname(profiles->pdata[0]) : g_strdup(profiles->pdata[0]);
    return study && tr_evidence_add_runs(e, study, source, error) &&
           cli_take_node_of(e, study, error);
}

/* A page refers to a chart from its own folder. */
static char *link_to(const char *path)
{
    g_autofree char *page = g_path_get_dirname(cli_output.path ? cli_output.path : "."),
                    *folder = g_canonicalize_filename(page, NULL),
                    *from = g_build_filename(folder, "/", NULL),
                    *to = g_canonicalize_filename(path, NULL);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    GString *link = g_string_new(to + shared);
    for (const char *c = from + shared; *c; c++)
        g_string_prepend(link, *c == '/' ? "../" : "");
    return g_string_free(link, false);
}

static bool save_charts(const tr_assessment *a, GPtrArray *links, GError **error)
{
    g_ptr_array_set_size(links, TR_PLOTS);
    if (given.charts && !tr_make_folder(given.charts, error))
        return false;
    for (tr_assessment_plot plot = 0; given.charts && plot < TR_PLOTS; plot++) {
        g_autoptr(tr_chart) chart = tr_assessment_chart(a, plot, NULL);
        g_autofree char *path = g_strdup_printf("%s/%s.svg", given.charts, TR_PLOT_NAMES[plot]);
        if (chart && !cli_save_chart(chart, path, error))
            return false;
        links->pdata[plot] = chart ? link_to(path) : NULL;
    }
    if (!cli_wants_image(&(tr_image_format){0}))
        return true;
    g_autoptr(tr_chart) chart = tr_assessment_chart(a, (tr_assessment_plot)given.plot, error);
    return chart && cli_save_chart(chart, cli_output.path, error);
}

static bool show(const tr_evidence *e, tr_notes *notes, GError **error)
{
    g_autoptr(tr_assessment) a = tr_assess(e);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    if (!save_charts(a, links, error))
        return false;
    cli_page page = cli_page_open();
    for (size_t i = 0; page.style.format == TR_FORMAT_CSV && i < a->warnings->len; i++)
        tr_note(notes, "%s", (char *)a->warnings->pdata[i]); /* they belong to no row */
    cli_write_assessment(page, a, (char **)links->pdata);
    return cli_page_close(page, error);
}

static bool add_stated_counts(tr_evidence *e, GError **error)
{
    return given.flops + given.bytes == 0 ||
           tr_state_counts(e, given.flops > 0 ? given.flops : NAN,
                           given.bytes > 0 ? given.bytes : NAN, given.run_s > 0 ? given.run_s : NAN,
                           error);
}

static bool examine_and_show(tr_evidence **e, char **command, tr_notes *notes, GError **error)
{
    const char *folder = NULL;
    bool ok = cli_examine(e, command, given.flops > 0, &folder, notes, error);
    if (!folder)
        return ok;
    g_autofree char *path = g_build_filename(folder, TR_ASSESSMENT_FILE, NULL);
    apply_options(*e);
    if ((*e)->core.work->len > 0) /* which has the ceilings too */
        (*e)->of[TR_TOPIC_CORE].records = folder;
    tr_note(notes, "the runs and the evidence are kept; name %s as an input to score them again",
            folder);
    return add_stated_counts(*e, error) && tr_evidence_save(*e, path, error) &&
           show(*e, notes, error);
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    g_autoptr(GPtrArray) words = cli_take_command(inputs);
    char **command = (char **)words->pdata;
    if (!*command && inputs->len + given.timings->len == 0 && given.flops == 0)
        return tr_fail(error, TR_ERROR_USAGE,
                       "nothing to assess; give a program after --, or files, or --timings");
    if (given.thresholds[0] < given.thresholds[1])
        return tr_fail(error, TR_ERROR_USAGE,
                       "--thresholds takes the one for green first, which is the higher");
    if (given.time_column && given.timings->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "--time-column needs --timings");
    if (given.plot > 0 && !cli_wants_image(&(tr_image_format){0}))
        return tr_fail(error, TR_ERROR_USAGE, "--chart needs -o FILE.svg, .png or .pdf");
    g_autoptr(tr_evidence) e = tr_evidence_new();
    if (!(*command ? cli_check_output_folder(error) : cli_refuse_examining(error)) ||
        !read_inputs(e, inputs, notes, error))
        return false;
    apply_options(e);
    return *command ? examine_and_show(&e, command, notes, error)
                    : add_stated_counts(e, error) && show(e, notes, error);
}

const cli_command cli_assess = {
    .name = "assess",
    .operands = "[INPUT...] [-- COMMAND...]",
    .summary = "Score a program's use of a core, a node, many nodes, a GPU and the disk.",
    .examples = "  treering assess -- ./app input.txt\n"
                "  treering assess --slurm --nodes 1,2,4,8 --size 100,200,400 -- ./app {size}\n"
                "  treering assess assessment flops.txt darshan.txt -o report.md --charts charts\n"
                "  treering assess --timings times.csv --node-cores 128\n",
    .draws = true,
    .sections = {{"Running a program", cli_examine_options},
                 {"Other evidence", evidence_options},
                 {"Method", method_options},
                 CLI_INPUT_SECTIONS,
                 {"Chart", plot_options},
                 {NULL, cli_chart_options},
                 {"Output", cli_output_options}},
    .run = run,
};
