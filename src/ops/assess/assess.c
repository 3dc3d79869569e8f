#include "ops/assess/assess.h"

#include "analysis/assess/counts.h"
#include "analysis/assess/runs.h"
#include "base/files.h"
#include "formats/assess/evidence.h"
#include "formats/assess/saved.h"
#include "ops/inputs/evidence.h"
#include "ops/inputs/study.h"

/* A number that was not given is 0. */
typedef struct {
    GPtrArray *timings;
    const char *time_column, *charts;
    int node_cores;
    double serial_s, run_s, flops, bytes, core_gflops, gpu_gflops, cost_exponent, thresholds[2];
    tr_examine_options examine;
} options;

typedef struct {
    tr_evidence *evidence;
    const tr_assessment *assessment; /* NULL in a job, and after an interruption */
    GPtrArray *links;                /* to the files of --charts */
} result;

// clang-format off
#define AMOUNT(target) TR_OWN(target), .min = 1e-9, .max = 1e30
// clang-format on

static const tr_option evidence_options[] = {
    {"timings", "CSV", "a table of run times against cores or nodes; repeatable", TR_OWN(timings)},
    {"time-column", "NAME", "its column of times, if it has several", TR_OWN(time_column)},
    {"node-cores", "N", "the cores of a node", TR_OWN(node_cores), .min = 1, .max = 1e6},
    {"serial-time", "SECONDS", "the run time of a build without parallelism", AMOUNT(serial_s)},
    {"flops", "N", "the floating-point operations of the whole run", AMOUNT(flops)},
    {"bytes", "N", "the bytes that it moves to and from memory", AMOUNT(bytes)},
    {"run-time", "SECONDS", "its time: on one core for those two, without the profiler for a GPU",
     AMOUNT(run_s)},
    {"core-gflops", "N", "the scalar peak of one core, in place of the measured one",
     AMOUNT(core_gflops)},
    {"gpu-gflops", "N", "the data sheet's peak of one GPU, in single precision",
     AMOUNT(gpu_gflops)},
    {0},
};

static const tr_option method_options[] = {
    {"thresholds", "GREEN AMBER", "the least score of each colour (default: 0.8 0.6)",
     TR_OWN(thresholds), .count = 2, .min = 0.01, .max = 1},
    {"cost-exponent", "G", "the work grows as the size to this power (default: 1)",
     TR_OWN(cost_exponent), .min = 0.01, .max = 20},
    {0},
};

static const tr_option plot_options[] = {
    {"charts", "DIR", "write every chart there as SVG; Markdown shows them", TR_OWN(charts)},
    {"chart", "scores|time|efficiency|nodes|roofline", "what -o FILE.svg, .png or .pdf shows",
     TR_OUTPUT(chart)},
    {0},
};

static void take(double *value, double stated)
{
    *value = stated > 0 ? stated : *value;
}

/* What the user states counts for more than any file or measurement. */
static void apply_options(const options *o, tr_evidence *e)
{
    take(&e->green, o->thresholds[0]);
    take(&e->amber, o->thresholds[1]);
    take(&e->inter.cost_exponent, o->cost_exponent);
    take(&e->hardware.cores, o->node_cores);
    take(&e->intra.serial_seconds, o->serial_s);
    take(&e->gpu.seconds, o->run_s);
    take(&e->gpu.peak_flops, 1e9 * o->gpu_gflops);
    if (isnan(e->io.seconds) && e->of[TR_TOPIC_IO].source)
        take(&e->io.seconds, o->run_s);
    tr_ceiling *scalar =
        o->core_gflops > 0 ? tr_hardware_ceiling(&e->hardware, TR_SCALAR, false) : NULL;
    if (scalar)
        scalar->one_core = 1e9 * o->core_gflops;
}

static bool read_inputs(tr_request *r, tr_evidence *e, GError **error)
{
    const options *o = r->options;
    g_autoptr(GPtrArray) profiles = tr_read_evidence_among(r, e, r->inputs, error);
    if (!profiles || !tr_refuse_groups(r, error))
        return false;
    tr_timings_opts how = {o->time_column, tr_table_options(r)};
    for (size_t i = 0; i < o->timings->len; i++)
        if (!tr_evidence_read_timings(e, o->timings->pdata[i], how, error))
            return false;
    if (profiles->len == 0)
        return true;
    r->study.keep_ranks = true;
    g_autoptr(tr_study) study = tr_load_study(r, profiles, error);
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
           tr_take_node_of(e, study, error);
}

/* A page refers to a chart from its own folder. */
static char *link_to(const tr_request *r, const char *path)
{
    g_autofree char *page = g_path_get_dirname(r->output.path ? r->output.path : "."),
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

/* `links` gets the address of each chart, or NULL where there is none. */
static bool save_charts(const tr_request *r, const tr_assessment *assessment, const char *folder,
                        GPtrArray *links, GError **error)
{
    if (!tr_make_folder(folder, error))
        return false;
    for (tr_assessment_plot plot = 0; plot < TR_PLOTS; plot++) {
        g_autoptr(tr_chart) chart = tr_assessment_chart(assessment, plot, NULL);
        g_autofree char *path = g_strdup_printf("%s/%s.svg", folder, TR_PLOT_NAMES[plot]);
        if (chart && !tr_save_chart(r, chart, path, error))
            return false;
        links->pdata[plot] = chart ? link_to(r, path) : NULL;
    }
    return true;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    const tr_notes *warnings = made->assessment->warnings;
    for (size_t i = 0; out->style.format == TR_FORMAT_CSV && i < warnings->len; i++)
        tr_note(out->notes, "%s", (char *)warnings->pdata[i]); /* they belong to no row */
    tr_write_assessment(out, made->assessment, (char **)made->links->pdata);
    return true;
}

static bool draw(const tr_analysis *a, tr_output *out, GError **error)
{
    const result *made = a->result;
    g_autoptr(tr_chart) chart =
        tr_assessment_chart(made->assessment, (tr_assessment_plot)out->options->chart, error);
    return tr_output_chart(out, chart, error);
}

static bool deliver(const tr_analysis *a, GError **error)
{
    const tr_request *r = a->request;
    const options *o = r->options;
    const result *made = a->result;
    if (!made->assessment)
        return true;
    return (!o->charts || save_charts(r, made->assessment, o->charts, made->links, error)) &&
           tr_deliver(a, error);
}

static bool add_stated_counts(const options *o, tr_evidence *e, GError **error)
{
    return o->flops + o->bytes == 0 ||
           tr_state_counts(e, o->flops > 0 ? o->flops : NAN, o->bytes > 0 ? o->bytes : NAN,
                           o->run_s > 0 ? o->run_s : NAN, error);
}

static bool score(tr_analysis *a, GError **error)
{
    result *made = a->result;
    if (!add_stated_counts(a->request->options, made->evidence, error))
        return false;
    made->assessment = tr_keep(a, tr_assess(made->evidence), tr_assessment_free);
    made->links = tr_keep(a, g_ptr_array_new_with_free_func(g_free), g_ptr_array_unref);
    g_ptr_array_set_size(made->links, TR_PLOTS);
    return true;
}

static bool examine(tr_request *r, tr_analysis *a, char **command, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    const char *folder = NULL;
    bool ok =
        tr_examine_command(a, &o->examine, &made->evidence, command, o->flops > 0, &folder, error);
    if (!folder)
        return ok;
    tr_evidence *e = made->evidence;
    g_autofree char *path = g_build_filename(folder, TR_ASSESSMENT_FILE, NULL);
    apply_options(o, e);
    if (e->core.work->len > 0) /* which has the ceilings too */
        e->of[TR_TOPIC_CORE].records = folder;
    tr_note(r->notes, "the runs and the evidence are kept; name %s as an input to score them again",
            folder);
    return score(a, error) && tr_evidence_save(e, path, error);
}

/* Moves the words after "--" from the inputs to a new array, which ends in NULL. */
static GPtrArray *take_command(tr_request *r)
{
    GPtrArray *command = g_ptr_array_new();
    while (r->options_ended < r->inputs->len)
        g_ptr_array_add(command, g_ptr_array_remove_index(r->inputs, r->options_ended));
    g_ptr_array_add(command, NULL);
    return command;
}

static bool check_usage(const tr_request *r, bool has_command, GError **error)
{
    const options *o = r->options;
    const char *for_running = tr_first_given(r, tr_examine_section);
    if (!has_command && r->inputs->len + o->timings->len == 0 && o->flops == 0)
        return tr_fail(error, TR_ERROR_USAGE,
                       "nothing to assess; give a program after --, or files, or --timings");
    if (o->thresholds[0] < o->thresholds[1])
        return tr_fail(error, TR_ERROR_USAGE,
                       "--thresholds takes the one for green first, which is the higher");
    if (o->time_column && o->timings->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "--time-column needs --timings");
    if (r->output.chart > 0 && !r->is_drawn)
        return tr_fail(error, TR_ERROR_USAGE, "--chart needs -o FILE.svg, .png or .pdf");
    if (!has_command && for_running)
        return tr_fail(error, TR_ERROR_USAGE, "--%s is for running a program, which goes after --",
                       for_running);
    return !has_command || tr_check_output_folder(r, error);
}

/* Examining may replace the evidence, so it is the result that is kept. */
static void clear_result(result *made)
{
    tr_evidence_free(made->evidence);
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    result *made = tr_keep(a, a->result, clear_result);
    made->evidence = tr_evidence_new();
    g_autoptr(GPtrArray) words = take_command(r);
    char **command = (char **)words->pdata;
    if (!check_usage(r, *command, error) || !read_inputs(r, made->evidence, error))
        return false;
    apply_options(r->options, made->evidence);
    return *command ? examine(r, a, command, error) : score(a, error);
}

const tr_op tr_op_assess = {
    .name = "assess",
    .operands = "[INPUT...] [-- COMMAND...]",
    .summary = "Score the use of a core, a node, many nodes, a GPU and the disk.",
    .examples = "  treering assess -- ./app input.txt\n"
                "  treering assess --slurm --nodes 1,2,4,8 --size 100,200,400 -- ./app {size}\n"
                "  treering assess assessment flops.txt darshan.txt -o report.md --charts charts\n"
                "  treering assess --timings times.csv --node-cores 128\n",
    .sections = {{"Running a program", tr_examine_section, offsetof(options, examine)},
                 {"Other evidence", evidence_options},
                 {"Method", method_options},
                 TR_INPUT_SECTIONS,
                 {"Chart", plot_options},
                 {NULL, tr_chart_section},
                 {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
    .draw = draw,
    .deliver = deliver,
};
