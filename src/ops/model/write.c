/* The results of `treering model`: a page, and perhaps a chart and a saved experiment. */

#include "analysis/model/expect.h"
#include "analysis/model/ranking.h"
#include "analysis/model/reach.h"
#include "analysis/model/views.h"
#include "base/number.h"
#include "base/text.h"
#include "data/profile/labels.h"
#include "ops/core/overwrite.h"
#include "ops/model/model.h"
#include "render/model/models.h"
#include "render/terminal.h"

enum { USUAL_ROWS = 10, USUAL_SERIES = 5, FEW_KERNELS = 3, FEW_FORMULAS = 10 };

/* Sections start with an empty line, but for the first. */
static void start_section(tr_output *out)
{
    if (out->sink->text->len > 0)
        tr_output_gap(out);
}

static void print_table(tr_output *out, tr_table *table)
{
    tr_output_table(out, table);
    tr_table_free(table);
}

static void print_details(tr_output *out, const tr_models *models, const tr_kernel *kernel)
{
    g_autofree char *label = tr_node_label(models->tree, kernel->node),
                    *formula = tr_describe_kernel(models, kernel);
    start_section(out);
    tr_output_line(out, "%s: %s", label, formula ? formula : "no model");
    print_table(out, tr_measurement_table(models, kernel));
}

/* The forecast of the whole run, or else of the largest region. */
static void print_chief(tr_output *out, const tr_models *models, const tr_kernel *chief,
                        size_t target)
{
    tr_forecast f = chief->forecasts[target];
    if (!isfinite(f.value))
        return;
    g_autofree char *name = chief->node != TR_NO_NODE
                                ? tr_node_phrase(models->tree, chief->node)
                                : g_strdup(chief->is_sum ? "The whole run"
                                                         : "The whole run, modelled on its own,"),
                    *at = tr_models_label(models,
                                          &g_array_index(models->targets, tr_coordinate, target)),
                    *value = tr_print_amount(f.value, chief->unit),
                    *low = tr_print_amount(f.low, ""), *high = tr_print_amount(f.high, chief->unit);
    if (!models->averaged)
        tr_output_line(out, "%s at %s: %s.", name, at, value);
    else if (tr_is_within_reach(f))
        tr_output_line(out, "%s at %s: %s, and with a chance of 90%% from %s to %s.", name, at,
                       value, low, high);
    else
        tr_output_line(
            out, "%s at %s: perhaps %s, but an interval from %s to %s is too wide to plan with.",
            name, at, value, low, high);
}

static void print_forecast(tr_output *out, const tr_models *models, tr_kernels kernels,
                           size_t target)
{
    const tr_kernel *chief = tr_main_kernel(models, kernels, target);
    const tr_coordinate *at = &g_array_index(models->targets, tr_coordinate, target);
    g_autofree char *label = tr_models_label(models, at);
    bool has_interval = chief && models->averaged;
    g_autofree char *reach = has_interval ? tr_reach_text(models, chief, target) : NULL,
                    *remedy = has_interval ? tr_reach_remedy(models, chief, target) : NULL;
    start_section(out);
    if (chief)
        print_chief(out, models, chief, target);
    if (reach)
        tr_output_line(out, "%s%s%s", reach, remedy ? " " : "", remedy ? remedy : "");
    else if (remedy)
        tr_output_line(out, "%s", remedy);
    start_section(out);
    tr_output_line(out, "Forecast for %s%s", label, remedy ? ", which is out of reach" : "");
    print_table(out, tr_ranking_table(models, kernels, target, tr_output_rows(out, USUAL_ROWS)));
}

static void print_fastest(tr_output *out, const tr_models *models, tr_kernels kernels)
{
    g_autoptr(GArray) standings = tr_rank_kernels(models, kernels, SIZE_MAX);
    const tr_standing *first =
        standings->len > 0 ? &g_array_index(standings, tr_standing, 0) : NULL;
    bool grows = false;
    for (size_t k = 0; first && k < models->dimensions; k++)
        grows |= tr_growth_compare(first->growths[k], (tr_growth){0}) > 0;
    if (!grows) {
        tr_output_line(out, "No region that reaches 0.1%% shows clear growth.");
        return;
    }
    g_autofree char *name = tr_node_phrase(models->tree, first->kernel->node),
                    *growth = tr_describe_growth(models, first->kernel);
    tr_output_line(out, "%s grows fastest, as %s.", name, growth);
}

static void print_growth(tr_output *out, const tr_models *models, tr_kernels kernels)
{
    start_section(out);
    print_fastest(out, models, kernels);
    start_section(out);
    tr_output_line(
        out, "The fastest growing, of the regions that reach 0.1%%; --predict gives forecasts");
    print_table(out, tr_ranking_table(models, kernels, SIZE_MAX, tr_output_rows(out, USUAL_ROWS)));
}

static void print_subject(tr_output *out, const tr_models *models, tr_kernels kernels)
{
    tr_coordinate largest = tr_models_largest(models);
    g_autofree char *now = tr_models_label(models, &largest);
    start_section(out);
    tr_output_line(
        out, "%s%sModels of %s at %u points, up to %s", models->group, *models->group ? ": " : "",
        *kernels.first->metric ? kernels.first->metric : "the values", models->points->len, now);
}

static void print_metric(tr_output *out, const tr_model_settings *o, const tr_models *models,
                         tr_kernels kernels)
{
    size_t count = (size_t)(kernels.end - kernels.first);
    /* The answer comes first, unless there are several that have to be told apart. */
    bool is_alone = !*models->group && count == models->kernels->len;
    if (!is_alone)
        print_subject(out, models, kernels);
    for (size_t t = 0; t < o->predict->len; t++)
        print_forecast(out, models, kernels, t);
    if (o->predict->len == 0 && count > 1)
        print_growth(out, models, kernels);
    if (is_alone)
        print_subject(out, models, kernels);
    else
        start_section(out);

    /* A long list would push the answer to a question off the screen. */
    bool has_question = o->predict->len > 0 || o->advise || o->expect;
    if (has_question && count > FEW_FORMULAS && !o->details) {
        tr_output_line(out, "--details lists each region's formula and measurements.");
        return;
    }
    print_table(out, tr_formula_table(models, kernels));
    for (size_t i = 0; (o->details || count <= FEW_KERNELS) && i < count; i++)
        print_details(out, models, &kernels.first[i]);
}

static void print_models(tr_output *out, const tr_model_settings *o, const tr_model_fit *fit)
{
    for (size_t g = 0; g < fit->groups->len; g++)
        for (tr_kernels kernels = {0}; tr_models_next_metric(fit->groups->pdata[g], &kernels);)
            print_metric(out, o, fit->groups->pdata[g], kernels);
}

static void print_advice(tr_output *out, const tr_model_fit *fit)
{
    const tr_models *models = fit->groups->pdata[0];

    const tr_coordinate *target = &g_array_index(models->targets, tr_coordinate, 0);
    const tr_table *table = fit->advice;
    g_autofree char *label = tr_models_label(models, target);
    tr_coordinate best = {0};
    for (size_t k = 0; tr_table_rows(table) > 0 && k < models->dimensions; k++)
        best.x[k] = tr_table_cell(table, 0, k).number;
    g_autofree char *next = tr_models_label(models, &best);
    start_section(out);
    if (tr_table_rows(table) > 0)
        tr_output_line(
            out,
            "Measure %s next: for its cost, it narrows the whole run's forecast for %s the most.",
            next, label);
    else
        tr_output_line(out, "No further measurement would narrow the forecast for %s.", label);
    if (tr_table_rows(table) > 0 || !tr_output_is_for_people(out))
        tr_output_table(out, table);
}

static void print_verdicts(tr_output *out, const tr_model_fit *fit)
{
    start_section(out);
    if (!tr_output_is_for_people(out)) {
        tr_output_table(out, fit->verdicts);
    } else if (fit->failures == 0) {
        tr_output_line(out, "No region grows significantly faster than expected.");
    } else {
        tr_output_line(out, "%zu region%s faster than expected:", fit->failures,
                       fit->failures == 1 ? " grows" : "s grow");
        print_table(out, tr_failed_verdicts(fit->verdicts));
    }
}

static void print_forecasts(tr_output *out, const tr_model_fit *fit)
{
    if (out->style.format == TR_FORMAT_JSON) {
        tr_render_models_json(out->sink, fit->groups);
        return;
    }
    tr_table *all = NULL;
    for (size_t g = 0; g < fit->groups->len; g++)
        tr_table_join(&all, tr_forecast_table(fit->groups->pdata[g]));
    print_table(out, all);
}

bool tr_write_models(const tr_analysis *a, tr_output *out, GError **error)
{
    const tr_model_settings *o = a->request->options;
    if (o->help_modeler) {
        tr_extrap_describe_settings(out->sink->text);
        return true;
    }
    if (!tr_output_is_for_people(out) && (o->print || (o->advise && o->expect)))
        return tr_fail(error, TR_ERROR_USAGE,
                       "CSV and JSON hold one result: the models, --advise or --expect; and "
                       "--print has its own format");
    const tr_model_fit *fit =
        tr_model_fit_for(a, out->style.format, out->has_picture, out->notes, error);
    if (!fit)
        return false;
    for (size_t g = 0; o->print && g < fit->groups->len; g++)
        if (!tr_render_extrap_text(out->sink, fit->groups->pdata[g], o->print, error))
            return false;
    if (o->expect)
        print_verdicts(out, fit);
    if (o->advise)
        print_advice(out, fit);
    if (tr_output_is_for_people(out) && !o->print)
        print_models(out, o, fit);
    else if (!o->print && !o->advise && !o->expect)
        print_forecasts(out, fit);
    return true;
}

bool tr_require_one_group(const tr_model_result *made, GError **error)
{
    return made->sweep->groups->len == 1 ||
           tr_fail(
               error, TR_ERROR_USAGE,
               "a chart, advice or an experiment is of one group of runs; choose it with --where");
}

bool tr_draw_models(const tr_analysis *a, tr_output *out, GError **error)
{
    const tr_model_result *made = a->result;
    if (!made->study)
        return tr_fail(error, TR_ERROR_USAGE, "--help-modeler draws no chart");
    if (!tr_require_one_group(made, error))
        return false;
    const tr_model_fit *fit = tr_model_fit_for(a, TR_FORMAT_TEXT, true, out->notes, error);
    if (!fit)
        return false;
    const tr_models *models = fit->groups->pdata[0];
    tr_kernels kernels = {0};
    tr_models_next_metric(models, &kernels);
    g_autoptr(tr_chart) chart = tr_model_chart(models, kernels, models->targets->len - 1,
                                               tr_output_series(out, USUAL_SERIES), &made->method);
    return tr_output_chart(out, chart, error);
}

static bool save_experiment(const tr_analysis *a, const tr_output *beside, GError **error)
{
    const tr_model_settings *o = a->request->options;
    const tr_model_fit *fit =
        tr_model_fit_for(a, beside->style.format, beside->has_picture, NULL, error);
    g_autofree char *name = g_path_get_basename(o->experiment_path);
    g_autofree char *named =
        strchr(name, '.') ? NULL : g_strconcat(o->experiment_path, ".extra-p", NULL);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    return fit &&
           tr_render_experiment(sink, fit->groups->pdata[0],
                                o->set_name ? o->set_name : "New model", error) &&
           tr_save(a->request, sink, named ? named : o->experiment_path, error);
}

static bool save_copy(const tr_request *r, const GString *text, const char *path, GError **error)
{
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_string_append_len(sink->text, text->str, (gssize)text->len);
    return tr_save_table(r, sink, path, error);
}

/* The tables are held back until all files are written, so that a failure leaves no output. */
bool tr_deliver_models(const tr_analysis *a, GError **error)
{
    const tr_request *r = a->request;
    const tr_model_settings *o = r->options;
    if (o->help_modeler)
        return tr_deliver(a, error);
    g_auto(tr_output) out = tr_output_open(r);
    FILE *stream = g_steal_pointer(&out.sink->stream);
    if (!tr_write_models(a, &out, error) ||
        (r->is_drawn && !tr_deliver_picture(a, r->output.path, error)) ||
        (o->experiment_path && !save_experiment(a, &out, error)) ||
        (o->copy_path && !save_copy(r, out.sink->text, o->copy_path, error)))
        return false;
    out.sink->stream = stream;
    return tr_output_commit(r, &out, error);
}
