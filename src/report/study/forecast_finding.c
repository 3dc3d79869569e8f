/* The sentences on a forecast. What they say was measured is the plain mean of the runs, as in the
 * call tree, and includes the regions that have no model. */
#include "analysis/model/reach.h"
#include "base/number.h"
#include "base/text.h"
#include "data/model/formula_text.h"
#include "data/model/points.h"
#include "report/study/forecast.h"

static const double NEGLIGIBLE = 0.005;  /* a share that prints as 0% */
static const double LEAST_GROWTH = 1.05; /* the factor from which a region is said to grow */

/* The runs at the largest measured point. */
typedef struct {
    tr_coordinate at;
    char *label;
    double *values; /* by node */
    double whole;   /* NaN unless the regions add up to it */
    tr_node leader;
    size_t unmodelled;       /* regions, of all the series' runs */
    double unmodelled_share; /* of these runs; NaN without a whole */
} present;

static void clear_present(present *now)
{
    g_free(now->label);
    g_free(now->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(present, clear_present)

static void count_unmodelled(const tr_series_models *m, present *now)
{
    double modelled = 0, all = 0;
    now->unmodelled = m->unfitted;
    for (const tr_kernel *kernel = m->kernels.first; kernel < m->kernels.end; kernel++) {
        now->unmodelled += kernel->pieces == 0;
        modelled += kernel->pieces > 0 ? tr_or_zero(now->values[kernel->node]) : 0;
    }
    for (tr_node node = 0; node < m->models->tree->count; node++)
        all += tr_or_zero(now->values[node]);
    now->unmodelled_share = (all - modelled) / now->whole;
}

static present measure_present(const tr_series_models *m)
{
    const tr_selection *s = m->selection;
    const tr_models *models = m->models;
    const tr_kernel *whole = tr_models_whole(models, m->kernels);
    present now = {.at = *tr_largest_point(whole->count > 0 ? whole : m->kernels.first)};
    size_t point = 0;
    while (!tr_same_point(&g_array_index(models->points, tr_coordinate, point), &now.at))
        point++;
    const GPtrArray *runs = ((const tr_group *)m->points->pdata[point])->runs;
    now.label = tr_models_label(models, &now.at);
    now.values = tr_mean_by_node(&s->study, runs, &s->measure);
    now.whole = m->kernels.first->kind == TR_KIND_EXCLUSIVE ? tr_mean_whole(s, runs) : NAN;
    for (tr_node node = 0; node < models->tree->count; node++)
        if (now.values[node] > now.values[now.leader] || isnan(now.values[now.leader]))
            now.leader = node;
    count_unmodelled(m, &now);
    return now;
}

static tr_digits percent(double share)
{
    return tr_number_fixed(100 * share, 0, true);
}

static void append_forecast(GString *text, const tr_series_models *m, const tr_standing *s,
                            size_t target, const present *now)
{
    tr_forecast then = s->kernel->forecasts[target];
    const char *unit = s->kernel->unit;
    bool is_partial = now->unmodelled > 0 && !(now->unmodelled_share < NEGLIGIBLE);
    g_autofree char *label = tr_models_label(m->models, tr_target_of(m, target));
    g_autofree char *name = tr_region_words(m->models->tree, s->kernel->node),
                    *value = tr_amount_words(then.value, unit),
                    *low = tr_amount_words(then.low, unit),
                    *high = tr_amount_words(then.high, unit);
    g_string_append_printf(text, "At %s, %s is forecast to %s: %s", label, name,
                           is_partial ? "be the largest of the regions that have a model"
                           : s->kernel->node == now->leader ? "stay the largest region"
                                                            : "have become the largest region",
                           value);
    if (then.low < then.high)
        g_string_append_printf(text, " (90%% interval: %s to %s)", low, high);
    if (isfinite(s->share_then))
        g_string_append_printf(text, ", %s%% of %s", percent(s->share_then).text,
                               is_partial ? "their sum" : "the run");
    g_string_append_c(text, '.');
}

/* A formula may rise in the long run, or in another parameter, while the forecast falls. */
static bool grows(const tr_series_models *m, const tr_standing *s, size_t target,
                  const present *now)
{
    bool formula_rises = false;
    for (size_t k = 0; k < m->models->dimensions; k++)
        formula_rises |= tr_target_of(m, target)->x[k] > now->at.x[k] &&
                         tr_growth_compare(s->growths[k], (tr_growth){0}) > 0;
    double measured = now->values[s->kernel->node];
    return formula_rises && s->then > LEAST_GROWTH * (isnan(measured) ? s->now : measured);
}

static void append_present(GString *text, const tr_series_models *m, const tr_standing *s,
                           size_t target, const present *now)
{
    double value = now->values[s->kernel->node];
    g_autofree char *amount = tr_amount_words(value, s->kernel->unit);
    g_autofree char *growth = tr_kernel_growth_text(m->models, s->kernel);
    if (!isnan(value)) {
        g_string_append_printf(text, " At %s it was measured as %s", now->label, amount);
        if (!isnan(now->whole))
            g_string_append_printf(text, ", %s%% of the run", percent(value / now->whole).text);
        g_string_append_c(text, '.');
    }
    if (grows(m, s, target, now))
        g_string_append_printf(text, " It grows like %s.", growth);
    if (now->unmodelled == 0)
        return;
    g_string_append_printf(text, " %s region%s no model",
                           tr_number_fixed((double)now->unmodelled, 0, true).text,
                           now->unmodelled == 1 ? " has" : "s have");
    if (!isnan(now->unmodelled_share))
        g_string_append_printf(text, ", with %s%% of the run at %s",
                               percent(now->unmodelled_share).text, now->label);
    g_string_append_c(text, '.');
}

tr_study_finding *tr_find_forecast(const tr_series_models *m, size_t target)
{
    const tr_models *models = m->models;
    g_autoptr(GArray) standings = tr_rank_kernels(models, m->kernels, target);
    const tr_standing *leader = &g_array_index(standings, tr_standing, 0);
    g_auto(present) now = measure_present(m);
    GString *text = g_string_new(NULL);
    append_forecast(text, m, leader, target, &now);
    append_present(text, m, leader, target, &now);
    g_autofree char *reach =
        tr_reach_text(models, tr_main_kernel(models, m->kernels, target), target);
    if (reach)
        g_string_append_printf(text, " %s", reach);

    tr_study_finding *finding = tr_add_study_finding(m->selection, "Forecast", models->group,
                                                     g_string_free(text, false), m->runs);
    finding->view = "models";
    finding->region = leader->kernel->node;
    finding->series = g_strdup(models->group);
    finding->target = *tr_target_of(m, target);
    memcpy(finding->parameters, models->parameters, sizeof models->parameters);
    return finding;
}
