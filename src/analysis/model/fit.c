#include "analysis/model/fit.h"

#include "analysis/model/bayes/belief.h"
#include "analysis/model/extrap/extrap.h"
#include "base/context.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/model/points.h"
#include "data/model/quality.h"

typedef struct {
    tr_kernel *kernels;
    size_t dimensions;
    const GArray *targets;
    const tr_extrap_opts *extrap;
    const tr_prior *prior;
} job;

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

static void fit_batch(void *data, size_t first, size_t end)
{
    const job *j = data;
    for (tr_kernel *kernel = j->kernels + first; kernel < j->kernels + end; kernel++)
        kernel->pieces = !tr_is_cancelled() && has_enough_points(kernel, j->dimensions);
    if (j->extrap)
        tr_extrap_fit(j->kernels + first, end - first, j->dimensions, j->extrap);
    for (tr_kernel *kernel = j->kernels + first; kernel < j->kernels + end; kernel++) {
        g_autoptr(tr_belief) belief =
            kernel->pieces > 0 && !j->extrap ? tr_believe(kernel, j->prior, j->targets) : NULL;
        if (belief) {
            kernel->piece[0].formula = tr_belief_formula(belief);
            kernel->quality = kernel->piece[0].quality =
                tr_formula_quality(&kernel->piece[0].formula, kernel->points, kernel->count);
        }
        kernel->forecasts = g_renew(tr_forecast, kernel->forecasts, j->targets->len);
        for (size_t t = 0; t < j->targets->len; t++)
            kernel->forecasts[t] =
                belief ? tr_belief_forecast(belief, t)
                       : (tr_forecast){kernel->pieces > 0
                                           ? tr_kernel_at(kernel, &g_array_index(j->targets,
                                                                                 tr_coordinate, t))
                                           : NAN,
                                       NAN, NAN};
    }
}

void tr_fit_kernels(tr_kernel *kernels, size_t count, size_t dimensions, const GArray *targets,
                    const tr_method *method)
{
    g_auto(tr_prior) prior =
        method->extrap ? (tr_prior){0} : tr_prior_for(dimensions, method->terms);
    tr_extrap_opts extrap = method->extrap ? *method->extrap : (tr_extrap_opts){0};
    extrap.terms = method->terms;
    job j = {kernels, dimensions, targets, method->extrap ? &extrap : NULL, &prior};
    tr_parallel_for(count, method->extrap && method->terms < 2 ? 64 : 1, method->threads, fit_batch,
                    &j);
}

void tr_fit_models(tr_models *models, const tr_method *method, tr_notes *notes)
{
    tr_kernel *kernels = (tr_kernel *)(void *)models->kernels->data;
    tr_fit_kernels(kernels, models->kernels->len, models->dimensions, models->targets, method);
    models->averaged = !method->extrap;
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
