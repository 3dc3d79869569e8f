#include "ops/model/model.h"

#include "analysis/model/design.h"

#include "analysis/tree/prune.h"

typedef tr_model_settings options;

static const tr_option own_options[] = {
    {"predict", "P=64,N=100", "forecast at this point; repeatable", TR_OWN(predict)},
    {"method", "bayes|extrap", "average many formulas (default), or choose one as Extra-P does",
     TR_OWN(method), .first = TR_METHOD_BAYES},
    {"parameter", "KEY", "model in this metadata (default: the numbers that vary); repeatable", 'x',
     TR_OWN(parameters)},
    {"ignore-key", "KEY", "runs that differ only in KEY are repeats; repeatable", TR_OWN(ignored)},
    {"terms", "N", "allow up to N terms besides the constant", TR_OWN(terms), .min = 1, .max = 3},
    {"expect", "GROWTH|@FILE", "exit with 1 if a region grows faster than this: 'ranks log ranks'",
     TR_OWN(expect)},
    {"advise", NULL, "name the measurement that would narrow the forecast most for its cost",
     TR_OWN(advise)},
    {"details", NULL, "list each region's measurements, with 95% confidence intervals",
     TR_OWN(details)},
    {"top", "N", "rank, or draw, only N regions", TR_TOP, .min = 1, .max = G_MAXINT},
    {0},
};

#define BY_CONTENT "no effect, since formats are told by their content"

static const tr_option extrap_options[] = {
    {"modeler", "NAME", "basic, refining, segmented or multi-parameter; implies --method extrap",
     TR_OWN(modeler)},
    {"options", "KEY=VALUE...", "the modeler's settings; implies --method extrap", TR_OWN(settings),
     .greed = TR_WORDS},
    {"help-modeler", "NAME", "list a modeler's settings", TR_OWN(help_modeler)},
    {"measure", "mean|median|minimum|maximum",
     "which of a point's repetitions to model (default: mean)", TR_OWN(statistic)},
    {"median", NULL, "--measure median", TR_OWN(median)},
    {"scaling", "weak|weak_threaded|strong",
     "take the mean over ranks (default), over busy ones, or the sum", TR_OWN(pooling),
     .first = TR_POOL_WEAK},
    {"print", "FORMAT", "print a preset, such as all or functions-latex, or a {template}",
     TR_OWN(print)},
    {"out", "FILE", "write a copy of the output", TR_OWN(copy_path)},
    {"save-experiment", "FILE", "write the measurements and models for Extra-P to open",
     TR_OWN(experiment_path)},
    {"model-set-name", "NAME", "the models' name in that file", TR_OWN(set_name)},
    {"cube", NULL, "take only .cubex files from folders", TR_OWN(cube)},
    {"text", NULL, BY_CONTENT, TR_OWN(ignored_flag)},
    {"json", NULL, BY_CONTENT, TR_OWN(ignored_flag)},
    {"talpas", NULL, BY_CONTENT, TR_OWN(ignored_flag)},
    {"experiment", NULL, BY_CONTENT, TR_OWN(ignored_flag)},
    {"extra-p-3", NULL, BY_CONTENT, TR_OWN(ignored_flag)},
    {"keep-values", NULL, "no effect", TR_OWN(ignored_flag)},
    {"disable-progress", NULL, "no effect", TR_OWN(ignored_flag)},
    {"log", "LEVEL", "no effect", TR_OWN(ignored_text)},
    {0},
};

static bool settle_options(tr_request *r, GError **error)
{
    options *o = r->options;
    for (guint i = o->settings->len; i-- > 0;) /* the input may follow --options */
        if (!strchr(o->settings->pdata[i], '='))
            g_ptr_array_add(r->inputs, g_ptr_array_remove_index(o->settings, i));
    bool sets_modeler = o->modeler || o->settings->len > 0;
    if (sets_modeler && o->method == TR_METHOD_BAYES)
        return tr_fail(error, TR_ERROR_USAGE, "--modeler and --options belong to --method extrap");
    o->method = sets_modeler ? TR_METHOD_EXTRAP : o->method;
    o->statistic = o->median ? TR_USE_MEDIAN : o->statistic;
    r->study.keep_ranks = o->method == TR_METHOD_EXTRAP || o->pooling == TR_POOL_WEAK_THREADED;
    if (r->study.metrics->len > 0)
        tr_read_only(r, NULL);
    r->study.ending = o->cube ? ".cubex" : NULL;
    return tr_refuse_each_rank(r, error);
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

static bool load_sweep(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    tr_model_result *made = a->result;
    bool is_extrap = o->method == TR_METHOD_EXTRAP;
    g_autoptr(tr_study) study = tr_load_study(r, r->inputs, error);
    if (!study)
        return false;
    tr_split_keys(r, o->parameters, study->runs);
    tr_split_keys(r, o->ignored, study->runs);
    tr_sweep_opts opts = {o->parameters, r->study.group_by, o->ignored};
    if (is_extrap && tr_study_is_of(study, "cube") &&
        !fold_rare_paths(&study, &opts, r->notes, error))
        return false;
    made->study = tr_keep(a, g_steal_pointer(&study), tr_study_free);
    made->sweep = tr_keep(a, tr_model_sweep(made->study->runs, &opts, is_extrap, r->notes, error),
                          tr_sweep_free);
    return made->sweep;
}

static bool choose_method(const tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    tr_model_result *made = a->result;
    made->method = (tr_method){.terms = (size_t)o->terms, .threads = r->study.threads};
    if (o->method != TR_METHOD_EXTRAP)
        return true;
    made->method.extrap =
        tr_keep(a, tr_extrap_opts_new(o->modeler, o->settings, made->sweep->x_keys->len, error),
                tr_extrap_opts_free);
    return made->method.extrap;
}

/* --expect has the rules themselves, or names their file. */
static bool read_rules(tr_analysis *a, const char *expect, GError **error)
{
    tr_model_result *made = a->result;
    bool is_file = strchr(expect, '.') && g_file_test(expect, G_FILE_TEST_IS_REGULAR);
    made->rules_path = *expect == '@' ? expect + 1 : is_file ? expect : NULL;
    char *contents = NULL;
    if (made->rules_path && !g_file_get_contents(made->rules_path, &contents, NULL, error))
        return false;
    made->rules = contents ? tr_keep(a, contents, g_free) : expect;
    return true;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    tr_model_result *made = a->result;
    if (o->help_modeler)
        return true;
    if (!settle_options(r, error) || !load_sweep(r, a, error) || !choose_method(r, a, error) ||
        (o->expect && !read_rules(a, o->expect, error)))
        return false;
    if ((r->is_drawn || o->advise || o->experiment_path) && !tr_require_one_group(made, error))
        return false;
    g_mutex_init(tr_keep(a, &made->lock, g_mutex_clear));
    made->fits = tr_keep(a, g_ptr_array_new_with_free_func((GDestroyNotify)tr_model_fit_free),
                         g_ptr_array_unref);
    const tr_model_fit *fit =
        tr_model_fit_for(a, tr_request_format(r), r->is_drawn, r->notes, error);
    a->gate_failed = fit && fit->failures > 0;
    return fit;
}

const tr_op tr_op_model = {
    .name = "model",
    .operands = "INPUT...",
    .summary = "Fit a formula to each region, and forecast a larger scale.",
    .examples = "  treering model profiles/ --predict ranks=4096 -o forecast.svg\n"
                "  treering model profiles/ --expect 'log ranks'\n"
                "  treering model --text input.txt --method extrap --print all\n",
    .sections = {{"Models", own_options},
                 {"As in Extra-P", extrap_options},
                 {"Values", tr_metric_section},
                 TR_INPUT_SECTIONS,
                 {"Chart", tr_chart_section},
                 {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(tr_model_result),
    .run = run,
    .write = tr_write_models,
    .draw = tr_draw_models,
    .deliver = tr_deliver_models,
};
