/* Chooses the targets and the regions of a series' models, and fits them. */
#include "report/study/forecast.h"

#include "analysis/model/design.h"
#include "analysis/model/fit.h"
#include "analysis/model/observe.h"
#include "base/context.h"
#include "base/number.h"
#include "base/text.h"
#include "data/model/points.h"

/* A file should be quick to write. A served page can take a few seconds. */
enum { MAX_KERNELS = 5000, MAX_WORK = 50 * 1000, SERVED_FACTOR = 5 };
enum { MAX_DRAWN = 16, MAX_STEPS = 12 }; /* on a line: measured values, and powers of two beyond */
static const double REACH = 64, USUAL_REACH = 8; /* times the largest measured value */

tr_models *tr_start_models(const tr_selection *s, tr_sweep *sweep, size_t group, tr_notes *notes,
                           GError **error)
{
    tr_study series = s->study;
    series.runs = ((const tr_group *)sweep->groups->pdata[group])->runs;
    return tr_models_for_group(&series, sweep, group, notes, error);
}

static void add_target(tr_models *models, tr_coordinate at)
{
    for (size_t t = 0; t < models->targets->len; t++)
        if (tr_same_point(&g_array_index(models->targets, tr_coordinate, t), &at))
            return;
    g_array_append_val(models->targets, at);
}

/* Members that name no parameter are passed over: a filter may have left it only one value. */
static bool add_chosen_target(tr_models *models, const tr_json *target, GError **error)
{
    tr_coordinate at = tr_models_largest(models);
    bool any = false;
    for (size_t k = 0; k < models->dimensions; k++) {
        const tr_json *value = tr_json_get(target, models->parameters[k], TR_JSON_NUMBER);
        if (value && !(value->number >= 0 && value->number <= 1e30))
            return tr_fail(error, TR_ERROR_USAGE, "a target is a number from 0 to 1e30");
        at.x[k] = value ? value->number : at.x[k];
        any |= value != NULL;
    }
    if (any)
        add_target(models, at);
    return true;
}

static bool add_asked_targets(tr_series_models *m, const tr_model_request *request, GError **error)
{
    tr_models *models = m->models;
    for (size_t t = 0; request->predict && t < request->predict->len; t++)
        if (!tr_models_add_target(models, m->runs, request->predict->pdata[t], m->notes, error))
            return false;
    if (!add_chosen_target(models, request->target, error))
        return false;
    if (models->targets->len == 0) {
        tr_coordinate at = tr_models_largest(models);
        at.x[0] = ldexp(1, ilogb(USUAL_REACH * at.x[0]));
        add_target(models, at);
    }
    m->asked = models->targets->len;
    return true;
}

/* The measured values, evenly thinned out, and then powers of two to beyond the target. */
static void add_line(tr_models *models, tr_coordinate at, size_t k)
{
    const GArray *points = models->points;
    g_autoptr(GArray) values =
        tr_distinct_values(points->data, points->len, sizeof(tr_coordinate), k);
    double largest = g_array_index(values, double, values->len - 1);
    int first = ilogb(largest), last = ilogb(fmax(REACH * largest, 2 * at.x[k]));
    size_t drawn = MIN(values->len, MAX_DRAWN);
    for (size_t i = 0; i < drawn; i++) {
        at.x[k] = g_array_index(values, double, i *(values->len - 1) / (drawn - 1));
        add_target(models, at);
    }
    for (int power = last; power > first; power -= 1 + (last - first - 1) / MAX_STEPS) {
        at.x[k] = ldexp(1, power);
        add_target(models, at);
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

/* Those that have no node on the page come last. */
static int largest_first(const void *left, const void *right, void *folding)
{
    const tr_kernel *a = left, *b = right;
    double x = tr_is_folded(folding, a->node) ? -1 : size_of(a),
           y = tr_is_folded(folding, b->node) ? -1 : size_of(b);
    return (x < y) - (x > y);
}

static int in_tree_order(const void *left, const void *right)
{
    const tr_kernel *a = left, *b = right;
    return (a->node > b->node) - (a->node < b->node);
}

/* Keeps the `most` largest of those that have a node on the page. */
static void limit_kernels(tr_series_models *m, size_t most)
{
    GArray *kernels = m->models->kernels;
    const tr_folding *folding = &m->selection->part->folding;
    size_t count = kernels->len, kept = 0;
    for (size_t i = 0; i < count; i++)
        kept += !tr_is_folded(folding, g_array_index(kernels, tr_kernel, i).node);
    kept = MIN(kept, most);
    if (kept == count)
        return;
    g_array_sort_with_data(kernels, largest_first, (void *)folding);
    g_array_set_size(kernels, (guint)kept);
    g_array_sort(kernels, in_tree_order);
    drop_idle_callers(m->models);
    m->unfitted = count - kept;
    tr_note(
        m->notes, "the page has models of the %s largest of %s regions; `treering model` has all",
        tr_number_fixed((double)kept, 0, true).text, tr_number_fixed((double)count, 0, true).text);
}

static bool observe(const tr_series_models *m, GError **error)
{
    const tr_measure *measure = &m->selection->measure;
    const tr_study *study = &m->selection->study;
    tr_observing how = {.measure = *measure,
                        .name = tr_measure_name(measure, study),
                        .kind = tr_measure_stacks(measure, study) ? tr_measure_kind(measure)
                                                                  : TR_KIND_OTHER,
                        .reconciles = tr_can_reconcile(measure, study),
                        .robust = true};
    return tr_observe_regions(m->models, m->points, &how, error);
}

static bool fit(tr_series_models *m, size_t bytes, GError **error)
{
    enum { NUMBERS_PER_TARGET = 5, TEXT_BYTES = 120 };
    tr_models *models = m->models;
    size_t factor = m->selection->part->is_served ? SERVED_FACTOR : 1;
    size_t kernel_bytes = NUMBERS_PER_TARGET * sizeof(double) * models->targets->len + TEXT_BYTES;
    size_t most = factor * MIN(MAX_KERNELS, MAX_WORK / models->points->len);
    limit_kernels(m, MAX(MIN(most, bytes / kernel_bytes), 1));
    m->work = (size_t)models->kernels->len * models->points->len;
    tr_fit_models(models, &(tr_method){0}, m->notes);
    if (tr_is_cancelled())
        return tr_fail(error, TR_ERROR_USAGE, "cancelled");
    tr_models_next_metric(models, &m->kernels);
    for (const tr_kernel *kernel = m->kernels.first; kernel < m->kernels.end; kernel++)
        if (kernel->pieces > 0)
            return true;
    return tr_fail(error, TR_ERROR_USAGE, "no region has values at three values of each parameter");
}

tr_series_models *tr_fit_series(const tr_selection *s, tr_sweep *sweep, size_t group,
                                const tr_model_request *request, size_t bytes, GError **error)
{
    g_autoptr(tr_series_models) m = g_new(tr_series_models, 1);
    *m = (tr_series_models){.selection = s,
                            .runs = sweep->groups->pdata[group],
                            .points = sweep->points->pdata[group],
                            .notes = tr_notes_new()};
    m->models = tr_start_models(s, sweep, group, m->notes, error);
    if (!m->models || !add_asked_targets(m, request, error) || !observe(m, error))
        return NULL;
    for (size_t t = 0; !request->only_findings && t < m->asked; t++)
        for (size_t k = 0; k < m->models->dimensions; k++)
            add_line(m->models, *tr_target_of(m, t), k);
    return fit(m, bytes, error) ? g_steal_pointer(&m) : NULL;
}

void tr_series_models_free(tr_series_models *m)
{
    g_clear_pointer(&m->models, tr_models_free);
    g_ptr_array_unref(m->notes);
    g_free(m);
}

const tr_observation *tr_observation_at(const tr_kernel *kernel, const tr_coordinate *at)
{
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++)
        if (tr_same_point(&p->at, at))
            return p;
    return NULL;
}
