#include "analysis/model/fit.h"

#include "analysis/model/bayes/agree.h"
#include "analysis/model/extrap/extrap.h"
#include "analysis/model/reach.h"
#include "analysis/model/reconcile.h"
#include "base/context.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/model/points.h"

/* The default method at work on one metric. */
typedef struct {
    const tr_models *models;
    tr_prior prior;
    GPtrArray *kernels;     /* those with a model, hidden ones included */
    GArray *targets;        /* when fitting, each parameter's rungs follow the models' own */
    tr_estimate *estimates; /* a row of the targets for each kernel */
    bool chooses_formulas;
} job;

static void clear_job(job *j)
{
    tr_prior_clear(&j->prior);
    g_ptr_array_unref(j->kernels);
    g_array_unref(j->targets);
    g_free(j->estimates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, clear_job)

static job job_for(const tr_models *models, tr_kernels kernels, const GArray *targets,
                   const tr_method *method)
{
    job j = {models, tr_prior_for(models, method->terms), g_ptr_array_new(),
             g_array_copy((GArray *)targets)};
    for (const tr_kernel *kernel = kernels.first; kernel < kernels.end; kernel++)
        if (kernel->pieces > 0)
            g_ptr_array_add(j.kernels, (void *)kernel);
    for (size_t i = 0; i < models->hidden->len; i++) {
        tr_kernel *kernel = &g_array_index(models->hidden, tr_kernel, i);
        if (kernel->pieces > 0 && kernel->metric == kernels.first->metric)
            g_ptr_array_add(j.kernels, kernel);
    }
    return j;
}

static void estimate_batch(void *data, size_t first, size_t end)
{
    const job *j = data;
    for (size_t i = first; i < end && !tr_is_cancelled(); i++) {
        g_autoptr(tr_belief) belief = tr_believe(j->kernels->pdata[i], &j->prior);
        if (j->chooses_formulas)
            tr_belief_formula(belief, j->kernels->pdata[i]);
        for (size_t t = 0; t < j->targets->len; t++)
            j->estimates[i * j->targets->len + t] =
                tr_belief_estimate(belief, &g_array_index(j->targets, tr_coordinate, t));
    }
}

static void estimate(job *j, int threads)
{
    j->estimates = g_new0(tr_estimate, (size_t)j->kernels->len * j->targets->len + 1);
    tr_parallel_for(j->kernels->len, 1, threads, estimate_batch, j);
    const tr_kernel *last = j->kernels->len > 0 ? j->kernels->pdata[j->kernels->len - 1] : NULL;
    if (last && last->node == TR_NO_NODE && last->is_sum)
        tr_reconcile(j->models->tree, j->kernels, tr_largest_point(last), j->targets, j->estimates);
}

static void finish_batch(void *data, size_t first, size_t end)
{
    enum { MAX_AHEAD = TR_MAX_PARAMETERS * (TR_RUNG_COUNT - 1) };
    const job *j = data;
    size_t asked = j->models->targets->len;
    const tr_coordinate *rungs = &g_array_index(j->targets, tr_coordinate, asked);
    for (size_t i = first; i < end && !tr_is_cancelled(); i++) {
        tr_kernel *kernel = j->kernels->pdata[i];
        const tr_estimate *row = j->estimates + i * j->targets->len;
        for (size_t t = 0; t < asked; t++)
            kernel->forecasts[t] = row[t].forecast;
        tr_coordinate at[MAX_AHEAD];
        tr_estimate estimates[MAX_AHEAD];
        tr_outlook outlook = {rungs[0], row[asked].forecast.value, at, estimates};
        for (size_t k = 0; k < j->models->dimensions; k++) {
            kernel->reach.x[k] = rungs->x[k] * tr_find_reach(row + asked + k * TR_RUNG_COUNT);
            for (size_t r = k * TR_RUNG_COUNT + 1; r < (k + 1) * TR_RUNG_COUNT; r++) {
                at[outlook.count] = rungs[r];
                estimates[outlook.count++] = row[asked + r];
            }
        }
        if (!kernel->is_hidden)
            tr_make_formula_agree(kernel, &outlook, &j->prior);
    }
}

static void fit_by_belief(const tr_models *models, tr_kernels kernels, const tr_method *method)
{
    g_auto(job) j = job_for(models, kernels, models->targets, method);
    tr_coordinate largest = tr_models_largest(models);
    for (size_t k = 0; k < models->dimensions; k++) {
        for (size_t r = 0; r < TR_RUNG_COUNT; r++) {
            tr_coordinate at = largest;
            at.x[k] *= TR_RUNGS[r];
            g_array_append_val(j.targets, at);
        }
    }
    j.chooses_formulas = true;
    estimate(&j, method->threads);
    tr_parallel_for(j.kernels->len, 16, method->threads, finish_batch, &j);
}

static void forecast_by_formula(const tr_kernel *kernel, const GArray *targets, tr_forecast *row)
{
    for (size_t t = 0; t < targets->len; t++) {
        const tr_coordinate *at = &g_array_index(targets, tr_coordinate, t);
        row[t] = (tr_forecast){kernel->pieces > 0 ? tr_kernel_at(kernel, at) : NAN, NAN, NAN};
    }
}

typedef struct {
    const tr_models *models;
    tr_kernel *kernels;
    tr_extrap_opts opts;
} extrap_job;

static void extrap_batch(void *data, size_t first, size_t end)
{
    const extrap_job *j = data;
    if (tr_is_cancelled())
        return;
    tr_extrap_fit(j->kernels + first, end - first, j->models->dimensions, &j->opts);
    for (size_t i = first; i < end; i++)
        forecast_by_formula(&j->kernels[i], j->models->targets, j->kernels[i].forecasts);
}

static void fit_like_extrap(const tr_models *models, GArray *kernels, const tr_method *method)
{
    extrap_job j = {models, (tr_kernel *)(void *)kernels->data, *method->extrap};
    j.opts.terms = method->terms;
    tr_parallel_for(kernels->len, method->terms < 2 ? 64 : 1, method->threads, extrap_batch, &j);
}

static bool has_enough_points(const tr_kernel *kernel, size_t dimensions)
{
    bool enough = kernel->count >= 3;
    for (size_t k = 0; enough && k < dimensions; k++) {
        g_autoptr(GArray) values =
            tr_distinct_values(kernel->points, kernel->count, sizeof *kernel->points, k);
        enough = values->len >= 3;
    }
    return enough;
}

static void prepare(const tr_models *models, GArray *kernels)
{
    for (size_t i = 0; i < kernels->len; i++) {
        tr_kernel *kernel = &g_array_index(kernels, tr_kernel, i);
        kernel->reach = (tr_coordinate){{NAN, NAN, NAN, NAN}};
        kernel->forecasts = g_new(tr_forecast, models->targets->len);
        forecast_by_formula(kernel, models->targets, kernel->forecasts); /* all NaN so far */
        kernel->pieces = has_enough_points(kernel, models->dimensions);
    }
}

static void note_missing_points(const tr_models *models, tr_notes *notes)
{
    const tr_kernel *kernels = (tr_kernel *)(void *)models->kernels->data;
    g_autoptr(GPtrArray) partial = g_ptr_array_new(), bare = g_ptr_array_new();
    g_autofree bool *listed = g_new0(bool, models->tree->count);
    for (size_t i = 0; i < models->kernels->len; i++) {
        if (kernels[i].count == models->points->len || listed[kernels[i].node])
            continue;
        listed[kernels[i].node] = true;
        g_ptr_array_add(kernels[i].pieces > 0 ? partial : bare,
                        (char *)models->tree->name[kernels[i].node]);
    }
    g_autofree char *some = tr_text_list(partial, 4), *none = tr_text_list(bare, 4);
    if (partial->len > 0)
        tr_note(notes, "modelled on only the points that they have values at: %s", some);
    if (bare->len > 0)
        tr_note(notes,
                "no model, since they were measured at fewer than three values of a parameter: %s",
                none);
}

void tr_fit_models(tr_models *models, const tr_method *method, tr_notes *notes)
{
    prepare(models, models->kernels);
    prepare(models, models->hidden);
    models->averaged = !method->extrap;
    if (method->extrap) {
        fit_like_extrap(models, models->kernels, method);
        fit_like_extrap(models, models->hidden, method);
    }
    for (tr_kernels kernels = {0}; !method->extrap && tr_models_next_metric(models, &kernels);)
        fit_by_belief(models, kernels, method);
    note_missing_points(models, notes);
}

tr_forecast *tr_forecast_kernels(const tr_models *models, tr_kernels kernels, const GArray *targets,
                                 const tr_method *method)
{
    size_t count = (size_t)(kernels.end - kernels.first), width = targets->len;
    tr_forecast *rows = g_new(tr_forecast, count * width);
    for (size_t i = 0; i < count; i++)
        forecast_by_formula(&kernels.first[i], targets, rows + i * width);
    if (method->extrap)
        return rows;
    g_auto(job) j = job_for(models, kernels, targets, method);
    estimate(&j, method->threads);
    for (size_t i = 0; i < j.kernels->len; i++) {
        const tr_kernel *kernel = j.kernels->pdata[i];
        for (size_t t = 0; !kernel->is_hidden && t < width; t++)
            rows[(size_t)(kernel - kernels.first) * width + t] =
                j.estimates[i * width + t].forecast;
    }
    return rows;
}
