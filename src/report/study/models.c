/* Each region's formula, with forecasts on a grid of scales for the page's sliders to choose from.
 *
 * The targets are first the grid, whose first parameter varies fastest, and then a line along each
 * parameter for the chart, on which the others are at their largest measured values. */
#include "analysis/model/design.h"
#include "analysis/model/observe.h"
#include "analysis/model/ranking.h"
#include "analysis/model/reach.h"
#include "analysis/model/views.h"
#include "analysis/stats/order.h"
#include "base/bounds.h"
#include "base/number.h"
#include "base/text.h"
#include "data/model/formula_text.h"
#include "data/model/points.h"
#include "report/study/parts.h"

enum { MAX_GROUPS = 12, MAX_KERNELS = 1000, MAX_BYTES = 1000 * 1000, MAX_FINDINGS = 2 };
enum { MAX_DRAWN = 16 };       /* of a parameter's measured values */
enum { MAX_WORK = 50 * 1000 }; /* points of all kernels together, which the time follows */
static const double REACH = 64, USUAL_REACH = 8; /* times the largest measured value */

typedef struct {
    const tr_study_report *r;
    tr_models *models;
    size_t dimensions;
    GArray *steps[TR_MAX_PARAMETERS], *lines[TR_MAX_PARAMETERS]; /* of doubles */
    size_t grid_size, usual;                                     /* the latter is a target */
    tr_notes *notes;                                             /* on these models alone */
} forecast;

static void clear_forecast(forecast *f)
{
    for (size_t k = 0; k < f->dimensions; k++) {
        g_array_unref(f->steps[k]);
        g_array_unref(f->lines[k]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(forecast, clear_forecast)

/* Keeps the first, the last, and evenly many between. */
static GArray *thin_out(GArray *values, size_t most)
{
    for (size_t i = 0; values->len > most && i < most; i++)
        g_array_index(values, double, i) =
            g_array_index(values, double, i *(values->len - 1) / (most - 1));
    return g_array_set_size(values, (guint)MIN(values->len, most));
}

/* The largest measured value, then powers of two. Many parameters get fewer steps each. */
static void lay_parameter(forecast *f, size_t k, double largest)
{
    const GArray *points = f->models->points;
    int stride = f->dimensions > 2 ? 3 : 1, first = ilogb(largest);
    f->steps[k] = g_array_append_vals(g_array_new(false, false, sizeof(double)), &largest, 1);
    f->lines[k] = thin_out(tr_distinct_values(points->data, points->len, sizeof(tr_coordinate), k),
                           MAX_DRAWN);
    for (int power = first + 1; ldexp(1, power) <= REACH * largest; power++) {
        g_array_append_vals(f->lines[k], &(double){ldexp(1, power)}, 1);
        if ((power - first) % stride == 0)
            g_array_append_vals(f->steps[k], &(double){ldexp(1, power)}, 1);
    }
}

static void lay_targets(forecast *f)
{
    tr_models *models = f->models;
    tr_coordinate largest = tr_models_largest(models);
    f->grid_size = 1;
    for (size_t k = 0; k < f->dimensions; k++) {
        lay_parameter(f, k, largest.x[k]);
        f->grid_size *= f->steps[k]->len;
    }
    for (size_t t = 0; t < f->grid_size; t++) {
        tr_coordinate at = {0};
        for (size_t k = 0, rest = t; k < f->dimensions; rest /= f->steps[k++]->len)
            at.x[k] = g_array_index(f->steps[k], double, rest % f->steps[k]->len);
        g_array_append_val(models->targets, at);
        bool is_usual = at.x[0] <= USUAL_REACH * largest.x[0];
        for (size_t k = 1; k < f->dimensions; k++)
            is_usual &= at.x[k] == largest.x[k];
        f->usual = is_usual ? t : f->usual;
    }
    for (size_t k = 0; k < f->dimensions; k++) {
        for (size_t i = 0; i < f->lines[k]->len; i++) {
            tr_coordinate at = largest;
            at.x[k] = g_array_index(f->lines[k], double, i);
            g_array_append_val(models->targets, at);
        }
    }
}

static double size_of(const tr_kernel *kernel)
{
    double size = 0;
    for (size_t p = 0; p < kernel->count; p++)
        size = fmax(size, fabs(kernel->points[p].value));
    return size;
}

/* Their forecasts serve only the regions below them. */
static void drop_idle_callers(tr_models *models)
{
    g_autofree bool *is_needed = g_new0(bool, models->tree->count);
    for (size_t i = 0; i < models->kernels->len; i++)
        is_needed[g_array_index(models->kernels, tr_kernel, i).node] = true;
    tr_mark_ancestors(is_needed, models->tree);
    tr_kernel *all = (tr_kernel *)(void *)models->hidden->data;
    guint kept = 0;
    for (size_t i = 0; i < models->hidden->len; i++) {
        tr_kernel kernel = all[i];
        if (kernel.node != TR_NO_NODE && !is_needed[kernel.node])
            continue;
        all[i] = all[kept];
        all[kept++] = kernel;
    }
    g_array_set_size(models->hidden, kept);
}

/* Keeps the `most` largest of those that have a node on the page. */
static void limit_kernels(const forecast *f, size_t most)
{
    GArray *kernels = f->models->kernels;
    tr_kernel *all = (tr_kernel *)(void *)kernels->data;
    size_t count = kernels->len, kept = 0;
    g_autofree double *sizes = g_new(double, count + 1);
    for (size_t i = 0; i < count; i++)
        sizes[i] = tr_is_folded(&f->r->folding, all[i].node) ? -1 : size_of(&all[i]);
    tr_sort_values(sizes, count);
    double least = count > most ? sizes[count - most] : 0;
    size_t ties = 0; /* how many of just that size fit */
    for (size_t i = count - MIN(count, most); i < count; i++)
        ties += sizes[i] == least;
    for (size_t i = 0; i < count; i++) {
        tr_kernel kernel = all[i];
        double size = size_of(&kernel);
        if (tr_is_folded(&f->r->folding, kernel.node) || size < least || (size == least && !ties))
            continue;
        ties -= size == least;
        all[i] = all[kept];
        all[kept++] = kernel;
    }
    g_array_set_size(kernels, (guint)kept);
    drop_idle_callers(f->models);
    if (kept < count)
        tr_note(f->notes,
                "the page has models of the %zu largest regions, and their shares are of those; "
                "`treering model` has all",
                kept);
}

static bool is_on_a_line(const forecast *f, const tr_coordinate *at)
{
    const GArray *targets = f->models->targets;
    for (size_t t = f->grid_size; t < targets->len; t++)
        if (tr_same_point(&g_array_index(targets, tr_coordinate, t), at))
            return true;
    return false;
}

static void put_kernel(const forecast *f, const tr_kernel *kernel, const double *shares)
{
    tr_page *page = f->r->page;
    const tr_models *models = f->models;
    const tr_formula *formula = tr_kernel_formula(kernel);
    g_autofree char *text = tr_kernel_text(kernel, models->parameters, TR_NOTATION_SHORT);
    g_autofree char *growth = tr_kernel_growth_text(models, kernel);
    tr_json_open(&page->json, NULL, '{');
    tr_json_put_number(&page->json, "node", f->r->folding.target[kernel->node]);
    tr_page_put_name(page, "formula", text);
    tr_page_put_name(page, "growth", growth);
    tr_json_put_number(&page->json, "rss", kernel->quality.rss);
    tr_json_put_number(&page->json, "r2", formula->count > 0 ? kernel->quality.adjusted_r2 : NAN);
    G_STATIC_ASSERT(sizeof(tr_forecast) == 3 * sizeof(double));
    tr_page_put_numbers(page, "forecasts", (const double *)(void *)kernel->forecasts,
                        3 * (size_t)models->targets->len);
    tr_page_put_numbers(page, "shares", shares, f->grid_size);
    g_autoptr(GArray) measured = g_array_new(false, false, sizeof(double));
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        if (!is_on_a_line(f, &p->at))
            continue;
        g_array_append_vals(measured, (double[]){p->all.mean, p->margin}, 2);
        g_array_append_vals(measured, p->at.x, (guint)models->dimensions);
    }
    tr_page_put_numbers(page, "measured", (double *)(void *)measured->data, measured->len);
    tr_json_close(&page->json, '}');
}

static void put_kernels(const forecast *f, tr_kernels kernels)
{
    size_t count = (size_t)(kernels.end - kernels.first);
    g_autofree double *shares = tr_missing_values(count * f->grid_size);
    for (size_t t = 0; t < f->grid_size; t++) {
        g_autoptr(GArray) standings = tr_rank_kernels(f->models, kernels, t);
        for (size_t i = 0; i < standings->len; i++) {
            const tr_standing *s = &g_array_index(standings, tr_standing, i);
            shares[(size_t)(s->kernel - kernels.first) * f->grid_size + t] = s->share_then;
        }
    }
    tr_json_open(&f->r->page->json, "kernels", '[');
    for (size_t i = 0; i < count; i++)
        if (kernels.first[i].pieces > 0)
            put_kernel(f, &kernels.first[i], &shares[i * f->grid_size]);
    tr_json_close(&f->r->page->json, ']');

    g_autoptr(GArray) by_growth = tr_rank_kernels(f->models, kernels, SIZE_MAX);
    g_autofree tr_node *nodes = g_new(tr_node, by_growth->len);
    for (size_t i = 0; i < by_growth->len; i++)
        nodes[i] = f->r->folding.target[g_array_index(by_growth, tr_standing, i).kernel->node];
    tr_page_put_indices(f->r->page, "byGrowth", nodes, by_growth->len);
}

static char *finding_of(const forecast *f, tr_kernels kernels)
{
    const tr_models *models = f->models;
    g_autoptr(GArray) standings = tr_rank_kernels(models, kernels, f->usual);
    const tr_standing *s = &g_array_index(standings, tr_standing, 0);
    tr_forecast at = s->kernel->forecasts[f->usual];
    const char *unit = s->kernel->unit;
    g_autofree char *target =
        tr_models_label(models, &g_array_index(models->targets, tr_coordinate, f->usual));
    g_autofree char *name = tr_region_words(models->tree, s->kernel->node),
                    *value = tr_amount_words(at.value, unit), *low = tr_amount_words(at.low, unit),
                    *high = tr_amount_words(at.high, unit),
                    *growth = tr_kernel_growth_text(models, s->kernel);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "At %s, %s is forecast to %s: %s", target, name,
                    s->overtakes ? "have become the largest region" : "stay the largest region",
                    value);
    if (at.low < at.high)
        g_string_append_printf(text, " (90%% interval: %s to %s)", low, high);
    if (isfinite(s->share_then + s->share_now))
        g_string_append_printf(text, ", %s%% of the run against %s%% now",
                               tr_number_fixed(100 * s->share_then, 0, true).text,
                               tr_number_fixed(100 * s->share_now, 0, true).text);
    if (strcmp(growth, "1") != 0)
        g_string_append_printf(text, ". It grows like %s", growth);
    g_autofree char *reach =
        tr_reach_text(models, tr_main_kernel(models, kernels, f->usual), f->usual);
    g_string_append_printf(text, ".%s%s", reach ? " " : "", reach ? reach : "");
    return g_string_free(text, false);
}

static void put_models(const forecast *f, tr_kernels kernels, const tr_group *group,
                       const char *finding)
{
    tr_page *page = f->r->page;
    tr_json_open(&page->json, NULL, '{');
    tr_page_put_name(page, "label", group->label);
    tr_put_group_runs(f->r, "runs", group);
    tr_page_put_name(page, "finding", finding);
    tr_page_put_names(page, "notes", f->notes);
    tr_json_put_text(&page->json, "kind", tr_kind_name(tr_measure_kind(&f->r->measure)));
    tr_json_put_number(&page->json, "usual", (double)f->usual);
    tr_json_open(&page->json, "parameters", '[');
    for (size_t k = 0; k < f->dimensions; k++) {
        tr_json_open(&page->json, NULL, '{');
        tr_page_put_name(page, "name", f->models->parameters[k]);
        tr_page_put_numbers(page, "steps", (double *)(void *)f->steps[k]->data, f->steps[k]->len);
        tr_page_put_numbers(page, "line", (double *)(void *)f->lines[k]->data, f->lines[k]->len);
        tr_json_put_number(&page->json, "reach",
                           tr_main_kernel(f->models, kernels, f->usual)->reach.x[k]);
        tr_json_close(&page->json, '}');
    }
    tr_json_close(&page->json, ']');
    put_kernels(f, kernels);
    tr_json_close(&page->json, '}');
}

static void add_plain_models(const forecast *f, tr_kernels kernels, const tr_method *method)
{
    g_autoptr(tr_chart) chart = tr_model_chart(f->models, kernels, f->usual, 5, method);
    g_autoptr(tr_table) ranking = tr_ranking_table(f->models, kernels, f->usual, 15);
    g_autoptr(tr_table) formulas = tr_formula_table(f->models, kernels);
    g_autofree char *target =
        tr_models_label(f->models, &g_array_index(f->models->targets, tr_coordinate, f->usual));
    const char *group = f->models->group;
    g_autofree char *caption =
        g_strconcat("The largest regions at ", group, *group ? ", " : "", target, NULL);
    tr_page_heading(f->r->page, "Models");
    tr_page_chart(f->r->page, chart);
    tr_page_table(f->r->page, caption, ranking);
    tr_page_table(f->r->page, "Each region's formula", formulas);
}

/* What is modelled, and how much of it the page has. */
typedef struct {
    tr_sweep *sweep;
    tr_notes *notes;
    size_t most_groups; /* that share the room and the time */
    size_t count, work;
    size_t too_many; /* the points of a group that was left out for them */
    bool is_cut;     /* and so not in the plain half */
} modelling;

static bool fit(forecast *f, const GPtrArray *points, modelling *m, const tr_method *method,
                GError **error)
{
    const tr_study_report *r = f->r;
    tr_observing how = {.measure = r->measure,
                        .name = tr_measure_name(&r->measure, r->study),
                        .kind = tr_measure_stacks(&r->measure, r->study)
                                    ? tr_measure_kind(&r->measure)
                                    : TR_KIND_OTHER,
                        .reconciles = tr_can_reconcile(&r->measure, r->study),
                        .robust = true};
    if (!tr_observe_regions(f->models, points, &how, error))
        return false;
    f->dimensions = f->models->dimensions;
    lay_targets(f);
    size_t numbers =
        4 * f->grid_size + (5 + f->dimensions) * (f->models->targets->len - f->grid_size);
    size_t kernel_bytes = numbers * sizeof(double) + 300;
    size_t kernel_work = points->len;
    size_t most = MIN(MIN(MAX_KERNELS, MAX_BYTES / kernel_bytes), MAX_WORK / kernel_work);
    limit_kernels(f, MAX(most / m->most_groups, 1));
    m->work += f->models->kernels->len * kernel_work;
    tr_fit_models(f->models, method, f->notes);
    return true;
}

static bool model_group(const tr_study_report *r, modelling *m, size_t group, GError **error)
{
    const GPtrArray *points = m->sweep->points->pdata[group];
    if (points->len > TR_MAX_MODEL_POINTS &&
        tr_require_numbers(r->study->runs, m->sweep->x_keys->pdata[0], NULL))
        m->too_many = points->len;
    g_autoptr(tr_notes) notes = tr_notes_new();
    g_autoptr(tr_models) models = tr_models_for_group(r->study, m->sweep, group, notes, error);
    g_auto(forecast) f = {.r = r, .models = models, .notes = notes};
    tr_method method = {0};
    if (!models || !fit(&f, points, m, &method, error))
        return false;
    tr_kernels kernels = {0};
    g_autoptr(GArray) fitted =
        tr_models_next_metric(models, &kernels) ? tr_rank_kernels(models, kernels, 0) : NULL;
    if (!fitted || fitted->len == 0)
        return tr_fail(error, TR_ERROR_USAGE,
                       "no region has values at three values of each parameter");
    g_autofree char *finding = finding_of(&f, kernels);
    put_models(&f, kernels, m->sweep->groups->pdata[group], finding);
    for (size_t i = 0; i < notes->len; i++)
        tr_note(m->notes, "%s", (char *)notes->pdata[i]);
    if (!m->is_cut && m->count < MAX_FINDINGS) {
        g_autofree char *topic =
            g_strconcat("Forecast", *models->group ? ", " : "", models->group, NULL);
        g_autofree char *link = g_strdup_printf("view=models&models=%zu", group);
        tr_page_finding(r->page, topic, link, finding);
    }
    if (!m->is_cut && m->count == 0)
        add_plain_models(&f, kernels, &method);
    m->count++;
    return true;
}

/* False unless some group could be modelled; only then do the sweep's notes count. `cause` is set
 * if any could not. */
static bool model_sweep(tr_study_report *r, const tr_sweep_opts *opts, size_t *too_many,
                        GError **cause)
{
    g_autoptr(tr_notes) notes = tr_notes_new();
    g_autoptr(tr_sweep) sweep = tr_model_sweep(r->study->runs, opts, false, notes, cause);
    if (!sweep)
        return false;
    modelling m = {sweep, notes, MIN(sweep->groups->len, MAX_GROUPS)};
    for (size_t group = 0; group < sweep->groups->len && m.count < MAX_GROUPS; group++)
        model_group(r, &m, group, *cause ? NULL : cause);
    *too_many = MAX(*too_many, m.too_many);
    if (m.count == 0)
        return false;
    if (m.count < sweep->groups->len)
        tr_note(notes, "the page has models of %zu of %u series; %s", m.count, sweep->groups->len,
                *cause ? (*cause)->message : "--where chooses others");
    for (size_t i = 0; i < notes->len; i++) {
        g_autoptr(GString) note = g_string_new(notes->pdata[i]);
        g_string_replace(note, "; --parameter ", "; --xaxis-parameter ", 1); /* its name here */
        tr_note(r->page->notes, "%s", note->str);
    }
    r->model_sweep = g_steal_pointer(&sweep);
    r->model_groups = opts->group_by;
    return true;
}

/* In all numbers that vary, as `treering model` does; or else along x, for each series. Where only
 * the limit on points stands in the way, the view of the models says so. */
void tr_report_models(tr_study_report *r, const tr_sweep_opts *asked)
{
    g_autoptr(GError) together = NULL, apart = NULL;
    size_t too_many = 0;
    tr_json_open(&r->page->json, "models", '[');
    bool lacks_all = r->sweep && !model_sweep(r, asked, &too_many, &together) &&
                     !model_sweep(r, &r->opts.sweep, &too_many, &apart);
    tr_json_close(&r->page->json, ']');
    if (too_many > 0) {
        g_autofree char *limit =
            g_strdup_printf("a model has at most %s points, so the page has none for %s; --where "
                            "chooses fewer",
                            tr_number_fixed(TR_MAX_MODEL_POINTS, 0, true).text,
                            tr_number_fixed((double)too_many, 0, true).text);
        tr_json_put_text(&r->page->json, "modelsLimit", limit);
        tr_note(r->page->notes, "%s", limit);
    } else if (lacks_all) {
        tr_note(r->page->notes, "there are no models: %s", apart->message);
    }
}

/* In those of the parameters that still vary. */
static void put_cut(const tr_study_report *r, const tr_group *cut, void *data)
{
    modelling *m = data;
    if (m->work > MAX_WORK)
        return;
    g_autoptr(GPtrArray) none = g_ptr_array_new(), parameters = g_ptr_array_new(),
                         ignored = tr_keys_that_vary(cut->runs);
    for (size_t k = 0; k < r->model_sweep->x_keys->len; k++)
        if (!tr_group_agrees(cut, r->model_sweep->x_keys->pdata[k]))
            g_ptr_array_add(parameters, r->model_sweep->x_keys->pdata[k]);
    g_autoptr(tr_sweep) sweep =
        tr_model_sweep(cut->runs, &(tr_sweep_opts){parameters, none, ignored}, false, NULL, NULL);
    m->sweep = sweep;
    if (sweep)
        model_group(r, m, 0, NULL);
    m->sweep = NULL;
}

void tr_report_models_of_cuts(const tr_study_report *r, size_t bytes)
{
    const tr_sweep *sweep = r->model_sweep;
    g_autoptr(GPtrArray) cuts =
        sweep ? tr_list_cuts(r, &(tr_sweep_opts){sweep->x_keys, r->model_groups}, 3)
              : g_ptr_array_new();
    modelling m = {.most_groups = sweep ? MIN(sweep->groups->len, MAX_GROUPS) : 1, .is_cut = true};
    tr_put_cuts(r, "models", cuts, bytes, put_cut, &m);
}
