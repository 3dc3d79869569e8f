/* The results of `treering model`: a page, and perhaps a chart and a saved experiment. */
#include "analysis/model/advise.h"
#include "analysis/model/expect.h"
#include "analysis/model/views.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/model.h"
#include "data/profile/labels.h"
#include "render/model/models.h"

enum { USUAL_ROWS = 10, USUAL_SERIES = 5, USUAL_ADVICE = 3, FEW_KERNELS = 3 };

static const cli_model_request *const given = &cli_modelling;

/* Sections start with an empty line, but for the first. */
static void start_section(cli_page page)
{
    if (page.sink->text->len > 0)
        tr_render_caption(page.sink, page.style, "%s", "");
}

static void print_table(cli_page page, tr_table *table)
{
    tr_render_table(page.sink, table, page.style);
    tr_table_free(table);
}

static void print_details(cli_page page, const tr_models *models, const tr_kernel *kernel)
{
    g_autofree char *label = tr_node_label(models->tree, kernel->node),
                    *formula = tr_kernel_text(kernel, models->parameters, TR_NOTATION_SHORT);
    start_section(page);
    tr_render_caption(page.sink, page.style, "%s: %s", label, formula ? formula : "no model");
    print_table(page, tr_measurement_table(models, kernel));
}

static void print_whole(cli_page page, const tr_models *models, const tr_kernel *whole,
                        size_t target)
{
    tr_forecast f = whole->forecasts[target];
    if (!isfinite(f.value))
        return;
    const char *space = *whole->unit ? " " : "";
    if (models->averaged)
        tr_render_caption(
            page.sink, page.style,
            "The whole run, modelled on its own: %s%s%s, and with a chance of 90%% from %s to %s.",
            tr_number_readable(f.value).text, space, whole->unit, tr_number_readable(f.low).text,
            tr_number_readable(f.high).text);
    else
        tr_render_caption(page.sink, page.style, "The whole run, modelled on its own: %s%s%s.",
                          tr_number_readable(f.value).text, space, whole->unit);
}

static void print_metric(cli_page page, const cli_model_result *result, const tr_models *models,
                         tr_kernels kernels, const tr_kernel *whole)
{
    size_t count = (size_t)(kernels.end - kernels.first);
    tr_coordinate largest = tr_models_largest(models);
    g_autofree char *now = tr_models_label(models, &largest);
    start_section(page);
    tr_render_caption(page.sink, page.style, "%s%s%s at %u points, up to %s", models->group,
                      *models->group ? ": " : "",
                      *kernels.first->metric ? kernels.first->metric : "Values",
                      models->points->len, now);
    print_table(page, tr_formula_table(models, kernels));
    for (size_t i = 0; (given->details || count <= FEW_KERNELS) && i < count; i++)
        print_details(page, models, &kernels.first[i]);
    for (size_t t = 0; t < result->asked; t++) {
        g_autofree char *label =
            tr_models_label(models, &g_array_index(models->targets, tr_coordinate, t));
        start_section(page);
        tr_render_caption(page.sink, page.style, "Forecast for %s", label);
        print_table(page, tr_ranking_table(models, kernels, t, cli_top(USUAL_ROWS)));
        if (count > 1 && whole->pieces > 0 && whole->metric == kernels.first->metric &&
            whole->kind != TR_KIND_OTHER)
            print_whole(page, models, whole, t);
    }
    if (result->asked == 0 && count > 1) {
        start_section(page);
        tr_render_caption(
            page.sink, page.style,
            "The fastest growing, of the regions that reach 0.1%%; --predict gives forecasts");
        print_table(page, tr_ranking_table(models, kernels, SIZE_MAX, cli_top(USUAL_ROWS)));
    }
}

static void print_models(cli_page page, const cli_model_result *result)
{
    for (size_t g = 0; g < result->groups->len; g++)
        for (tr_kernels kernels = {0}; tr_models_next_metric(result->groups->pdata[g], &kernels);)
            print_metric(page, result, result->groups->pdata[g], kernels,
                         &g_array_index(result->wholes, tr_kernel, g));
    if (result->asked == 0 || result->method.extrap)
        return;
    start_section(page);
    tr_render_caption(page.sink, page.style,
                      "A forecast is not the formula's value. The formula is the single best fit; "
                      "a forecast weighs");
    tr_render_caption(page.sink, page.style,
                      "all that fit, and starts from the largest measurement. Neither foresees a "
                      "change of regime.");
}

static void print_advice(cli_page page, const cli_model_result *result)
{
    const tr_models *models = result->groups->pdata[0];
    const tr_kernel *whole = &g_array_index(result->wholes, tr_kernel, 0);
    const tr_coordinate *target = &g_array_index(models->targets, tr_coordinate, 0);
    g_autoptr(tr_table) table =
        tr_advise_runs(models, whole, target, &result->method, USUAL_ADVICE);
    g_autofree char *label = tr_models_label(models, target);
    tr_coordinate best = {0};
    for (size_t k = 0; tr_table_rows(table) > 0 && k < models->dimensions; k++)
        best.x[k] = tr_table_cell(table, 0, k).number;
    g_autofree char *next = tr_models_label(models, &best);
    start_section(page);
    if (tr_table_rows(table) > 0)
        tr_render_caption(
            page.sink, page.style,
            "Measure %s next: for its cost, it narrows the whole run's forecast for %s the most.",
            next, label);
    else
        tr_render_caption(page.sink, page.style,
                          "No further measurement would narrow the forecast for %s.", label);
    if (tr_table_rows(table) > 0 || !cli_page_is_for_people(page))
        tr_render_table(page.sink, table, page.style);
}

static void join_table(tr_table **all, tr_table *part)
{
    if (*all) {
        tr_table_append(*all, part);
        tr_table_free(part);
    } else {
        *all = part;
    }
}

static bool print_verdicts(cli_page page, const cli_model_result *result, GError **error)
{
    const char *path =
        *given->expect == '@' ? given->expect + 1
        : g_file_test(given->expect, G_FILE_TEST_IS_REGULAR) && strchr(given->expect, '.')
            ? given->expect
            : NULL;
    g_autofree char *contents = NULL;
    if (path && !g_file_get_contents(path, &contents, NULL, error))
        return false;
    g_autoptr(tr_table) all = NULL;
    size_t failures = 0;
    for (size_t g = 0; g < result->groups->len; g++) {
        const tr_models *models = result->groups->pdata[g];
        for (tr_kernels kernels = {0}; tr_models_next_metric(models, &kernels);) {
            tr_table *part =
                tr_check_growth(models, kernels, path ? contents : given->expect, path,
                                &result->method, cli_page_is_for_people(page), &failures, error);
            if (!part)
                return false;
            join_table(&all, part);
        }
    }
    start_section(page);
    if (failures > 0)
        tr_render_caption(page.sink, page.style, "%zu region%s faster than expected:", failures,
                          failures == 1 ? " grows" : "s grow");
    else
        tr_render_caption(page.sink, page.style,
                          "No region grows significantly faster than expected.");
    if (failures > 0 || !cli_page_is_for_people(page))
        tr_render_table(page.sink, all, page.style);
    cli_output.gate_failed = failures > 0;
    return true;
}

static bool fill_page(cli_page page, const cli_model_result *result, GError **error)
{
    bool is_plain = !given->print && !given->advise && !given->expect;
    for (size_t g = 0; given->print && g < result->groups->len; g++)
        if (!tr_render_extrap_text(page.sink, result->groups->pdata[g], given->print, error))
            return false;
    if (cli_page_is_for_people(page) && !given->print) {
        print_models(page, result);
    } else if (is_plain && page.style.format == TR_FORMAT_JSON) {
        tr_render_models_json(page.sink, result->groups);
    } else if (is_plain) {
        g_autoptr(tr_table) all = NULL;
        for (size_t g = 0; g < result->groups->len; g++)
            join_table(&all, tr_forecast_table(result->groups->pdata[g]));
        tr_render_table(page.sink, all, page.style);
    }
    if (given->advise)
        print_advice(page, result);
    return !given->expect || print_verdicts(page, result, error);
}

static bool save_experiment(const tr_models *models, GError **error)
{
    g_autofree char *name = g_path_get_basename(given->experiment_path);
    g_autofree char *path =
        g_strconcat(given->experiment_path, strchr(name, '.') ? "" : ".extra-p", NULL);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    return tr_render_experiment(sink, models, given->set_name ? given->set_name : "New model",
                                error) &&
           tr_sink_commit(sink, path, error);
}

static bool save_chart(const cli_model_result *result, GError **error)
{
    const tr_models *models = result->groups->pdata[0];
    tr_kernels kernels = {0};
    tr_models_next_metric(models, &kernels);
    g_autoptr(tr_chart) chart =
        tr_model_chart(models, kernels, models->targets->len - 1,
                       cli_output.top < 0 ? USUAL_SERIES : (size_t)cli_output.top, &result->method);
    return cli_save_chart(chart, cli_output.path, error);
}

static bool save_copy(const GString *text, GError **error)
{
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_string_append_len(sink->text, text->str, (gssize)text->len);
    return tr_sink_commit(sink, given->copy_path, error);
}

bool cli_report_models(const cli_model_result *result, GError **error)
{
    bool draws = cli_wants_image(&(tr_image_format){0});
    if (result->groups->len > 1 && (draws || given->advise || given->experiment_path))
        return tr_fail(
            error, TR_ERROR_USAGE,
            "a chart, advice or an experiment is of one group of runs; choose it with --where");
    if (!cli_is_for_people() && (given->print || (given->advise && given->expect)))
        return tr_fail(error, TR_ERROR_USAGE,
                       "CSV and JSON hold one result: the models, --advise or --expect; and "
                       "--print has its own format");
    if (given->advise && g_array_index(result->wholes, tr_kernel, 0).pieces == 0)
        return tr_fail(error, TR_ERROR_USAGE, "the whole run has no model to give advice on");
    /* Nothing is written until all of it is known to be right. */
    cli_page page = cli_page_open();
    FILE *stream = g_steal_pointer(&page.sink->stream);
    bool ok = fill_page(page, result, error) && (!draws || save_chart(result, error)) &&
              (!given->experiment_path || save_experiment(result->groups->pdata[0], error)) &&
              (!given->copy_path || save_copy(page.sink->text, error));
    page.sink->stream = stream;
    if (!ok)
        tr_sink_free(page.sink);
    return ok && cli_page_close(page, error);
}
