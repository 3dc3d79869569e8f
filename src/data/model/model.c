#include "data/model/model.h"

#include "base/number.h"

tr_models *tr_models_new(const tr_tree *tree, const char *group)
{
    tr_models *models = g_new(tr_models, 1);
    *models = (tr_models){.tree = tree,
                          .group = g_strdup(group),
                          .points = g_array_new(false, false, sizeof(tr_coordinate)),
                          .targets = g_array_new(false, false, sizeof(tr_coordinate)),
                          .kernels = g_array_new(false, false, sizeof(tr_kernel)),
                          .hidden = g_array_new(false, false, sizeof(tr_kernel))};
    g_array_set_clear_func(models->hidden, (GDestroyNotify)tr_kernel_clear);
    g_array_set_clear_func(models->kernels, (GDestroyNotify)tr_kernel_clear);
    return models;
}

void tr_models_free(tr_models *models)
{
    g_free(models->group);
    g_array_unref(models->points);
    g_array_unref(models->targets);
    g_array_unref(models->kernels);
    g_array_unref(models->hidden);
    g_free(models);
}

void tr_kernel_clear(tr_kernel *kernel)
{
    g_free(kernel->points);
    g_free(kernel->forecasts);
}

bool tr_models_next_metric(const tr_models *models, tr_kernels *kernels)
{
    if (models->kernels->len == 0)
        return false;
    const tr_kernel *all = (tr_kernel *)(void *)models->kernels->data,
                    *last = all + models->kernels->len;
    kernels->first = kernels->end = kernels->end ? kernels->end : all;
    while (kernels->end < last && kernels->end->metric == kernels->first->metric)
        kernels->end++;
    return kernels->first < last;
}

const tr_kernel *tr_models_whole(const tr_models *models, tr_kernels kernels)
{
    const tr_kernel *kernel = (tr_kernel *)(void *)models->hidden->data;
    while (kernel->node != TR_NO_NODE || kernel->metric != kernels.first->metric)
        kernel++;
    return kernel;
}

double tr_kernel_at(const tr_kernel *kernel, const tr_coordinate *at)
{
    bool is_first = kernel->pieces == 2 && 2 * at->x[0] <= kernel->ends[0] + kernel->ends[1];
    return tr_formula_at(is_first ? &kernel->piece[0].formula : tr_kernel_formula(kernel), at);
}

tr_coordinate tr_models_largest(const tr_models *models)
{
    tr_coordinate largest = {0};
    for (size_t i = 0; i < models->points->len; i++)
        for (size_t k = 0; k < models->dimensions; k++)
            largest.x[k] = fmax(largest.x[k], g_array_index(models->points, tr_coordinate, i).x[k]);
    return largest;
}

char *tr_models_label(const tr_models *models, const tr_coordinate *at)
{
    GString *label = g_string_new(NULL);
    for (size_t k = 0; k < models->dimensions; k++)
        g_string_append_printf(label, "%s%s=%s", k > 0 ? ", " : "", models->parameters[k],
                               tr_number_exact(at->x[k]).text);
    return g_string_free(label, false);
}
