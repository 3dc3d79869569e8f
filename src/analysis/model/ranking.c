#include "analysis/model/ranking.h"

#include "data/model/points.h"

static double value_at(const tr_kernel *kernel, const tr_coordinate *at)
{
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++)
        if (tr_same_point(&p->at, at))
            return p->value;
    return tr_kernel_at(kernel, at);
}

/* A formula may be some way off if it explains most of a steep rise. One with growth that explains
 * less than a constant would has to be close. */
bool tr_formula_fits(const tr_kernel *kernel)
{
    const double close = 5, loose = 25, explains_most = 0.8;
    tr_quality q = kernel->quality;
    if (kernel->pieces == 1 && tr_kernel_formula(kernel)->count == 0)
        return !(q.smape > loose);
    return !(q.smape > (q.adjusted_r2 < 0 ? close : loose)) || q.adjusted_r2 >= explains_most;
}

static int by_forecast(const void *left, const void *right)
{
    const tr_standing *a = left, *b = right;
    return (a->then < b->then) - (a->then > b->then);
}

static int by_growth(const void *left, const void *right)
{
    const tr_standing *sides[] = {left, right};
    tr_growth sums[2] = {0};
    for (size_t i = 0; i < 2 * (size_t)TR_MAX_PARAMETERS; i++) {
        sums[i % 2].power += sides[i % 2]->growths[i / 2].power;
        sums[i % 2].log += sides[i % 2]->growths[i / 2].log;
    }
    int order = tr_growth_compare(sums[1], sums[0]);
    return order != 0 ? order : by_forecast(left, right);
}

/* Looks in steps of 2%, up to about a million times the scale. */
static void find_crossing(tr_standing *s, const tr_standing *leader, tr_coordinate largest,
                          size_t dimensions)
{
    for (size_t k = 0; k < dimensions && isnan(s->crossing); k++) {
        tr_coordinate at = largest;
        for (int step = 0; step < 700 && isnan(s->crossing) &&
                           tr_growth_compare(s->growths[k], leader->growths[k]) > 0;
             step++) {
            at.x[s->parameter = k] *= 1.02;
            s->crossing =
                tr_kernel_at(s->kernel, &at) > tr_kernel_at(leader->kernel, &at) ? at.x[k] : NAN;
        }
    }
}

GArray *tr_rank_kernels(const tr_models *models, tr_kernels kernels, size_t target)
{
    GArray *all = g_array_new(false, false, sizeof(tr_standing));
    tr_coordinate largest = tr_models_largest(models), far = largest;
    tr_standing leader = {.now = -INFINITY};
    double total_now = 0, total_then = 0;
    for (size_t k = 0; k < models->dimensions; k++)
        far.x[k] *= 64;
    for (const tr_kernel *kernel = kernels.first; kernel < kernels.end; kernel++) {
        if (kernel->pieces == 0)
            continue;
        tr_standing s = {.kernel = kernel,
                         .now = value_at(kernel, &largest),
                         .crossing = NAN,
                         .then = target == SIZE_MAX ? tr_kernel_at(kernel, &far)
                                                    : kernel->forecasts[target].value};
        for (size_t k = 0; k < models->dimensions && tr_formula_fits(kernel); k++)
            s.growths[k] = tr_formula_growth(tr_kernel_formula(kernel), k);
        bool counts =
            kernel->kind == TR_KIND_EXCLUSIVE || models->tree->parent[kernel->node] == TR_NO_NODE;
        total_now += counts ? fmax(s.now, 0) : 0;
        total_then += counts ? fmax(s.then, 0) : 0;
        leader = s.now > leader.now ? s : leader;
        g_array_append_val(all, s);
    }
    guint kept = 0;
    for (size_t i = 0; i < all->len; i++) {
        tr_standing s = g_array_index(all, tr_standing, i);
        s.share_now = s.kernel->kind == TR_KIND_OTHER ? NAN : s.now / total_now;
        s.share_then = s.kernel->kind == TR_KIND_OTHER || s.then < 0 ? NAN : s.then / total_then;
        bool is_small = isnan(s.share_now)
                            ? s.now < 0.001 * leader.now && s.then < 0.001 * leader.then
                            : s.share_now < 0.001 && !(s.share_then >= 0.001);
        if (target == SIZE_MAX && is_small)
            continue;
        if (target == SIZE_MAX && tr_formula_fits(s.kernel))
            find_crossing(&s, &leader, largest, models->dimensions);
        s.overtakes = target == SIZE_MAX ? !isnan(s.crossing) : s.then > leader.then;
        g_array_index(all, tr_standing, kept++) = s;
    }
    g_array_sort(g_array_set_size(all, kept), target == SIZE_MAX ? by_growth : by_forecast);
    return all;
}

const tr_kernel *tr_main_kernel(const tr_models *models, tr_kernels kernels, size_t target)
{
    const tr_kernel *whole = tr_models_whole(models, kernels), *leader = NULL;
    if (whole->pieces > 0 && whole->kind != TR_KIND_OTHER && kernels.end - kernels.first > 1)
        return whole;
    for (const tr_kernel *kernel = kernels.first; kernel < kernels.end; kernel++)
        if (kernel->pieces > 0 &&
            (!leader || kernel->forecasts[target].value > leader->forecasts[target].value))
            leader = kernel;
    return leader;
}
