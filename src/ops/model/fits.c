/* Fitting the models that an output needs, once. */
#include "analysis/model/advise.h"
#include "analysis/model/design.h"
#include "analysis/model/expect.h"
#include "base/context.h"
#include "ops/model/model.h"

enum { USUAL_REACH = 4, USUAL_ADVICE = 3 };

void tr_model_fit_free(tr_model_fit *fit)
{
    g_clear_pointer(&fit->verdicts, tr_table_free);
    g_clear_pointer(&fit->advice, tr_table_free);
    g_ptr_array_unref(fit->groups);
    g_array_unref(fit->metrics);
    g_free(fit);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_model_fit, tr_model_fit_free)

static tr_observing observing(const tr_model_settings *o, const tr_study *study, tr_measure measure)
{
    bool is_cube = tr_study_is_of(study, "cube"), is_extrap = o->method == TR_METHOD_EXTRAP;
    if (o->pooling == TR_POOL_STRONG)
        measure.reduce = TR_REDUCE_SUM;
    tr_kind kind = tr_measure_kind(&measure);
    /* Extremes do not add up, and neither do means over different ranks. */
    bool is_mean = o->statistic <= TR_USE_MEDIAN && o->pooling != TR_POOL_WEAK_THREADED;
    return (tr_observing){.measure = measure,
                          .name = is_cube && kind == TR_KIND_EXCLUSIVE
                                      ? measure.metric->name
                                      : tr_measure_name(&measure, study),
                          .kind = tr_measure_stacks(&measure, study) ? kind : TR_KIND_OTHER,
                          .statistic = o->statistic,
                          .reconciles = !is_extrap && is_mean && tr_can_reconcile(&measure, study),
                          .robust = !is_extrap,
                          .pool = is_extrap,
                          .fill = is_extrap && is_cube,
                          .skip_idle = o->pooling == TR_POOL_WEAK_THREADED};
}

/* People get the main time of a profile, exclusive; programs get every metric. Either way a Cube
 * report's are exclusive, under their own names, as in Extra-P. */
static GArray *choose_metrics(const tr_request *r, const tr_study *study, tr_format format,
                              bool is_drawn, GError **error)
{
    const tr_model_settings *o = r->options;
    bool judges = o->expect || o->advise || is_drawn;
    bool all = !judges && (tr_study_is_of(study, "extra-p") || o->print || o->experiment_path ||
                           !tr_is_for_people(format));
    bool is_main = !all && r->study.metrics->len == 0;
    tr_view usual = is_main || tr_study_is_of(study, "cube") ? TR_VIEW_EXCLUSIVE : TR_VIEW_STORED;
    g_autoptr(GArray) measures = tr_chosen_measures(r, study, all, usual, error);
    if (!measures)
        return NULL;
    GArray *chosen = g_array_new(false, false, sizeof(tr_observing));
    for (size_t m = 0; m < measures->len; m++) {
        tr_observing how = observing(o, study, g_array_index(measures, tr_measure, m));
        g_array_append_val(chosen, how);
    }
    if (o->pooling == TR_POOL_STRONG && tr_study_run(study, 0)->locations->len == 0)
        tr_note(r->notes,
                "--scaling strong has no effect on files that do not hold each rank's values");
    return chosen;
}

static bool add_targets(const tr_request *r, const tr_model_fit *fit, tr_models *models,
                        const tr_group *runs, GError **error)
{
    const GPtrArray *points = ((const tr_model_settings *)r->options)->predict;
    for (size_t t = 0; t < points->len; t++)
        if (!tr_models_add_target(models, runs, points->pdata[t], r->notes, error))
            return false;
    if (fit->has_horizon) {
        tr_coordinate at = tr_models_largest(models);
        at.x[0] *= USUAL_REACH;
        g_array_append_val(models->targets, at);
    }
    return true;
}

static bool fit_next_group(const tr_request *r, const tr_model_result *made, tr_model_fit *fit,
                           GError **error)
{
    size_t g = fit->groups->len;
    const GPtrArray *points = made->sweep->points->pdata[g];
    tr_models *models = tr_models_for_group(made->study, made->sweep, g, r->notes, error);
    if (!models)
        return false;
    g_ptr_array_add(fit->groups, models);
    const tr_observing *how = &g_array_index(fit->metrics, tr_observing, 0);
    for (size_t m = 0; m < fit->metrics->len; m++)
        if (!tr_observe_regions(models, points, &how[m], error))
            return false;
    if (!add_targets(r, fit, models, made->sweep->groups->pdata[g], error))
        return false;
    tr_fit_models(models, &made->method, r->notes);
    if (tr_is_cancelled())
        return tr_fail(error, TR_ERROR_USAGE, "cancelled");
    for (size_t i = 0; i < models->kernels->len; i++)
        if (g_array_index(models->kernels, tr_kernel, i).pieces > 0)
            return true;
    return tr_fail(error, TR_ERROR_USAGE,
                   "no region has values at three values of each parameter, which a model needs");
}

static bool advise(const tr_model_result *made, tr_model_fit *fit, GError **error)
{
    const tr_models *models = fit->groups->pdata[0];
    tr_kernels kernels = {0};
    tr_models_next_metric(models, &kernels);
    const tr_kernel *whole = tr_models_whole(models, kernels);
    if (whole->pieces == 0)
        return tr_fail(error, TR_ERROR_USAGE, "the whole run has no model to give advice on");
    fit->advice = tr_advise_runs(models, whole, &g_array_index(models->targets, tr_coordinate, 0),
                                 &made->method, USUAL_ADVICE);
    return true;
}

static bool check_growth(const tr_model_result *made, tr_model_fit *fit, GError **error)
{
    for (size_t g = 0; g < fit->groups->len; g++) {
        const tr_models *models = fit->groups->pdata[g];
        for (tr_kernels kernels = {0}; tr_models_next_metric(models, &kernels);) {
            tr_table *part = tr_check_growth(models, kernels, made->rules, made->rules_path,
                                             &made->method, &fit->failures, error);
            if (!part)
                return false;
            tr_table_join(&fit->verdicts, part);
        }
    }
    return true;
}

/* It takes over `metrics`. */
static tr_model_fit *fit_new(const tr_request *r, const tr_model_result *made, GArray *metrics,
                             bool has_horizon, GError **error)
{
    const tr_model_settings *o = r->options;
    g_autoptr(tr_model_fit) fit = g_new(tr_model_fit, 1);
    *fit = (tr_model_fit){metrics, has_horizon,
                          g_ptr_array_new_with_free_func((GDestroyNotify)tr_models_free)};
    while (fit->groups->len < made->sweep->groups->len)
        if (!fit_next_group(r, made, fit, error))
            return NULL;
    if ((o->advise && !advise(made, fit, error)) || (o->expect && !check_growth(made, fit, error)))
        return NULL;
    return g_steal_pointer(&fit);
}

static bool are_same_metrics(const GArray *left, const GArray *right)
{
    bool are_same = left->len == right->len;
    for (size_t m = 0; are_same && m < left->len; m++)
        are_same = strcmp(g_array_index(left, tr_observing, m).name,
                          g_array_index(right, tr_observing, m).name) == 0;
    return are_same;
}

const tr_model_fit *tr_model_fit_for(const tr_analysis *a, tr_format format, bool is_drawn,
                                     tr_notes *notes, GError **error)
{
    tr_model_result *made = a->result;
    tr_request r = *a->request; /* the notes belong to the call that renders */
    r.notes = notes;
    const tr_model_settings *o = r.options;
    bool has_horizon = o->predict->len == 0 && (o->advise || is_drawn);
    g_autoptr(GArray) metrics = choose_metrics(&r, made->study, format, is_drawn, error);
    if (!metrics)
        return NULL;

    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&made->lock);
    for (size_t i = 0; i < made->fits->len; i++) {
        const tr_model_fit *fit = made->fits->pdata[i];
        if (fit->has_horizon == has_horizon && are_same_metrics(fit->metrics, metrics))
            return fit;
    }
    tr_model_fit *fit = fit_new(&r, made, g_steal_pointer(&metrics), has_horizon, error);
    if (fit)
        g_ptr_array_add(made->fits, fit);
    return fit;
}
