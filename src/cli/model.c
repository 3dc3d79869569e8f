#include "cli/model.h"

#include "analysis/model/design.h"
#include "analysis/model/observe.h"
#include "analysis/tree/prune.h"
#include "base/cancel.h"
#include "base/text.h"

cli_model_request cli_modelling;
static cli_model_request *const given = &cli_modelling;

static const cli_option options[] = {
    {"predict", "P=64,N=100", "forecast at this point; repeatable", .list = &cli_modelling.predict},
    {"method", "bayes|extrap", "average many formulas (default), or choose one as Extra-P does",
     .choice = &cli_modelling.method, .first = CLI_METHOD_BAYES},
    {"parameter", "KEY", "model in this metadata (default: the numbers that vary); repeatable", 'x',
     .list = &cli_modelling.parameters},
    {"ignore-key", "KEY", "runs that differ only in KEY are repeats; repeatable",
     .list = &cli_modelling.ignored},
    {"terms", "N", "allow up to N terms besides the constant", .integer = &cli_modelling.terms,
     .least = 1, .most = 3},
    {"expect", "GROWTH|@FILE", "exit with 1 if a region grows faster than this: 'ranks log ranks'",
     .text = &cli_modelling.expect},
    {"advise", NULL, "name the measurement that would narrow the forecast most for its cost",
     .flag = &cli_modelling.advise},
    {"details", NULL, "list each region's measurements, with 95% confidence intervals",
     .flag = &cli_modelling.details},
    {"top", "N", "rank, or draw, only N regions", .integer = &cli_output.top, .least = 1,
     .most = G_MAXINT},
    {0},
};

#define BY_CONTENT "no effect, since formats are told by their content"
static bool unused_flag;
static const char *unused_text;

static const cli_option extrap_options[] = {
    {"modeler", "NAME", "basic, refining, segmented or multi-parameter; implies --method extrap",
     .text = &cli_modelling.modeler},
    {"options", "KEY=VALUE...", "the modeler's settings; implies --method extrap",
     .list = &cli_modelling.settings, .greedy = CLI_WORDS},
    {"help-modeler", "NAME", "list a modeler's settings", .text = &cli_modelling.help_modeler},
    {"measure", "mean|median|minimum|maximum",
     "which of a point's repetitions to model (default: mean)", .choice = &cli_modelling.statistic},
    {"median", NULL, "--measure median", .flag = &cli_modelling.median},
    {"scaling", "weak|weak_threaded|strong",
     "take the mean over ranks (default), over busy ones, or the sum",
     .choice = &cli_modelling.pooling, .first = CLI_POOL_WEAK},
    {"print", "FORMAT", "print a preset, such as all or functions-latex, or a {template}",
     .text = &cli_modelling.print},
    {"out", "FILE", "write a copy of the output", .text = &cli_modelling.copy_path},
    {"save-experiment", "FILE", "write the measurements and models for Extra-P to open",
     .text = &cli_modelling.experiment_path},
    {"model-set-name", "NAME", "the models' name in that file", .text = &cli_modelling.set_name},
    {"cube", NULL, "take only .cubex files from folders", .flag = &cli_modelling.cube},
    {"text", NULL, BY_CONTENT, .flag = &unused_flag},
    {"json", NULL, BY_CONTENT, .flag = &unused_flag},
    {"talpas", NULL, BY_CONTENT, .flag = &unused_flag},
    {"experiment", NULL, BY_CONTENT, .flag = &unused_flag},
    {"extra-p-3", NULL, BY_CONTENT, .flag = &unused_flag},
    {"keep-values", NULL, "no effect", .flag = &unused_flag},
    {"disable-progress", NULL, "no effect", .flag = &unused_flag},
    {"log", "LEVEL", "no effect", .text = &unused_text},
    {0},
};

static bool is_extrap(void)
{
    return given->method == CLI_METHOD_EXTRAP;
}

static bool is_format(const tr_study *study, const char *format)
{
    return strcmp(tr_study_run(study, 0)->format, format) == 0;
}

static bool settle_options(GPtrArray *inputs, GError **error)
{
    for (guint i = given->settings->len; i-- > 0;) /* the input may follow --options */
        if (!strchr(given->settings->pdata[i], '='))
            g_ptr_array_add(inputs, g_ptr_array_remove_index(given->settings, i));
    bool sets_modeler = given->modeler || given->settings->len > 0;
    if (sets_modeler && given->method == CLI_METHOD_BAYES)
        return tr_fail(error, TR_ERROR_USAGE, "--modeler and --options belong to --method extrap");
    given->method = sets_modeler ? CLI_METHOD_EXTRAP : given->method;
    given->statistic = given->median ? TR_USE_MEDIAN : given->statistic;
    cli.keep_ranks = is_extrap() || given->pooling == CLI_POOL_WEAK_THREADED;
    if (cli_metrics->len > 0)
        cli_read_only(NULL);
    cli.ending = given->cube ? ".cubex" : NULL;
    return cli_refuse_each_rank(error);
}

/* Extra-P gives the values of a Cube call path that some point lacks to its caller. */
static bool fold_rare_paths(tr_study **study, const tr_sweep_opts *opts, tr_notes *notes,
                            GError **error)
{
    g_autoptr(tr_sweep) sweep = tr_model_sweep((*study)->runs, opts, true, NULL, error);
    size_t nodes = (*study)->tree->count;
    g_autofree bool *keep = memset(g_new(bool, nodes), true, nodes);
    for (size_t g = 0; sweep && g < sweep->points->len; g++) {
        const GPtrArray *points = sweep->points->pdata[g];
        for (size_t i = 0; i < points->len; i++) {
            g_autofree uint32_t *runs =
                tr_count_runs_by_node(*study, ((tr_group *)points->pdata[i])->runs);
            for (size_t node = 0; node < nodes; node++)
                keep[node] &= runs[node] > 0;
        }
    }
    if (!sweep || !memchr(keep, false, nodes))
        return sweep;
    tr_note(notes, "as in Extra-P, call paths that some points lack count for their callers");
    return tr_squash(study, keep, TR_DROPPED_PARENT, notes, error);
}

/* People get the main time of a profile, exclusive; programs get every metric. Either way a Cube
 * report's are exclusive, under their own names, as in Extra-P. */
static GArray *choose_metrics(const tr_study *study, tr_notes *notes, GError **error)
{
    bool is_cube = is_format(study, "cube");
    bool judges = given->expect || given->advise || cli_wants_image(&(tr_image_format){0});
    bool all = !judges && (is_format(study, "extra-p") || given->print || given->experiment_path ||
                           !cli_is_for_people());
    tr_view usual = is_cube || (!all && cli_metrics->len == 0) ? TR_VIEW_EXCLUSIVE : TR_VIEW_STORED;
    g_autoptr(GArray) measures = cli_measures(study, all, usual, notes, error);
    GArray *chosen = measures ? g_array_new(false, false, sizeof(tr_observing)) : NULL;
    for (size_t m = 0; measures && m < measures->len; m++) {
        tr_observing how = {.measure = g_array_index(measures, tr_measure, m),
                            .statistic = (tr_statistic)given->statistic,
                            .robust = !is_extrap(),
                            .pool = is_extrap(),
                            .fill = is_extrap() && is_cube,
                            .skip_idle = given->pooling == CLI_POOL_WEAK_THREADED};
        how.measure.reduce = given->pooling == CLI_POOL_STRONG ? TR_REDUCE_SUM : how.measure.reduce;
        how.name = is_cube && tr_measure_kind(&how.measure) == TR_KIND_EXCLUSIVE
                       ? how.measure.metric->name
                       : tr_measure_name(&how.measure, study);
        how.kind =
            tr_measure_stacks(&how.measure, study) ? tr_measure_kind(&how.measure) : TR_KIND_OTHER;

        g_array_append_val(chosen, how);
    }
    if (chosen && given->pooling == CLI_POOL_STRONG && tr_study_run(study, 0)->locations->len == 0)
        tr_note(notes,
                "--scaling strong has no effect on files that do not hold each rank's values");
    if (chosen && !all && cli_metrics->len == 0 && study->metrics->len > 1)
        tr_note(notes, "this is the main metric of %u; --metric chooses others",
                study->metrics->len);
    return chosen;
}

static bool add_targets(tr_models *models, const tr_group *runs, tr_notes *notes, GError **error)
{
    enum { USUAL_REACH = 4 };
    for (size_t t = 0; t < given->predict->len; t++)
        if (!tr_models_add_target(models, runs, given->predict->pdata[t], notes, error))
            return false;
    if (models->targets->len == 0 && (given->advise || cli_wants_image(&(tr_image_format){0}))) {
        tr_coordinate at = tr_models_largest(models);
        at.x[0] *= USUAL_REACH;
        g_array_append_val(models->targets, at);
    }
    return true;
}

static bool model_group(cli_model_result *result, const tr_study *study, tr_sweep *sweep,
                        const GArray *metrics, tr_notes *notes, GError **error)
{
    size_t g = result->groups->len;
    tr_models *models = tr_models_for_group(study, sweep, g, notes, error);
    if (!models)
        return false;
    g_ptr_array_add(result->groups, models);
    const tr_observing *how = (tr_observing *)(void *)metrics->data;
    for (size_t m = 0; m < metrics->len; m++)
        if (!tr_observe_regions(models, sweep->points->pdata[g], &how[m], error))
            return false;
    if (!add_targets(models, sweep->groups->pdata[g], notes, error))
        return false;
    tr_fit_models(models, &result->method, notes);
    if (tr_is_cancelled())
        return tr_fail(error, TR_ERROR_USAGE, "cancelled");
    tr_kernel whole = tr_observe_whole(models, sweep->points->pdata[g], how);
    tr_fit_kernels(&whole, 1, models->dimensions, models->targets, &result->method);
    g_array_append_val(result->wholes, whole);
    for (size_t i = 0; i < models->kernels->len; i++)
        if (g_array_index(models->kernels, tr_kernel, i).pieces > 0)
            return true;
    return tr_fail(error, TR_ERROR_USAGE,
                   "no region has values at three values of each parameter, which a model needs");
}

static bool print_modeler_help(GError **error)
{
    cli_page page = cli_page_open();
    tr_extrap_describe_settings(page.sink->text);
    return cli_page_close(page, error);
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    if (given->help_modeler)
        return print_modeler_help(error);
    g_autoptr(tr_study) study =
        settle_options(inputs, error) ? cli_load(inputs, notes, error) : NULL;
    if (!study)
        return false;
    cli_split_keys(given->parameters, study->runs);
    cli_split_keys(given->ignored, study->runs);
    tr_sweep_opts opts = {given->parameters, cli.group_by, given->ignored};
    if (is_extrap() && is_format(study, "cube") && !fold_rare_paths(&study, &opts, notes, error))
        return false;
    g_autoptr(tr_sweep) sweep = tr_model_sweep(study->runs, &opts, is_extrap(), notes, error);
    g_autoptr(GArray) metrics = sweep ? choose_metrics(study, notes, error) : NULL;
    g_autoptr(tr_extrap_opts) extrap =
        metrics && is_extrap()
            ? tr_extrap_opts_new(given->modeler, given->settings, sweep->x_keys->len, error)
            : NULL;
    if (!metrics || (is_extrap() && !extrap))
        return false;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)tr_models_free);
    g_autoptr(GArray) wholes = g_array_new(false, false, sizeof(tr_kernel));
    g_array_set_clear_func(wholes, (GDestroyNotify)tr_kernel_clear);
    cli_model_result result = {
        groups, wholes, {extrap, (size_t)given->terms, cli.threads}, given->predict->len};
    while (groups->len < sweep->groups->len)
        if (!model_group(&result, study, sweep, metrics, notes, error))
            return false;
    return cli_report_models(&result, error);
}

const cli_command cli_model = {
    .name = "model",
    .operands = "INPUT...",
    .summary = "Find a formula for each region, and forecast a scale that has not been run.",
    .examples = "  treering model profiles/ --predict ranks=4096 -o forecast.svg\n"
                "  treering model profiles/ --expect 'log ranks'\n"
                "  treering model --text input.txt --method extrap --print all\n",
    .draws = true,
    .sections = {{"Models", options},
                 {"As in Extra-P", extrap_options},
                 {"Values", cli_metric_options},
                 CLI_INPUT_SECTIONS,
                 {"Chart", cli_chart_options},
                 {"Output", cli_output_options}},
    .run = run,
};
