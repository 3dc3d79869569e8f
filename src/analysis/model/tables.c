#include "analysis/model/ranking.h"
#include "analysis/model/views.h"
#include "base/number.h"
#include "data/model/formula_text.h"

char *tr_describe_kernel(const tr_models *models, const tr_kernel *kernel)
{
    g_autofree char *formula = tr_kernel_text(kernel, models->parameters, TR_NOTATION_SHORT);
    if (!formula || tr_formula_fits(kernel))
        return g_steal_pointer(&formula);
    if (!models->averaged) /* whoever asks for Extra-P's method wants to see its choice */
        return g_strconcat(formula, " (a poor fit)", NULL);
    double low = INFINITY, high = -INFINITY;
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        low = fmin(low, p->value);
        high = fmax(high, p->value);
    }
    return g_strdup_printf("none fits: %s to %s", tr_number_short(low, 2).text,
                           tr_number_short(high, 2).text);
}

char *tr_describe_growth(const tr_models *models, const tr_kernel *kernel)
{
    g_autofree char *growth = tr_kernel_growth_text(models, kernel);
    return g_strdup(!tr_formula_fits(kernel)   ? "unclear"
                    : strcmp(growth, "1") == 0 ? "constant"
                                               : growth);
}

/* Each region's numbers have a size of their own, so they share no precision. */
static void add_short(tr_table *table, double value, int digits)
{
    tr_table_text(table,
                  isnan(value) ? NULL : tr_table_keep(table, tr_number_short(value, digits).text));
}

tr_table *tr_formula_table(const tr_models *models, tr_kernels kernels)
{
    const tr_heading headings[] = {{"path", TR_CELL_BRANCH},
                                   {"mean error", TR_CELL_SHARE},
                                   {"RSS", TR_CELL_TEXT, .optional = true},
                                   {"adj. R²", TR_CELL_TEXT, .optional = true},
                                   {"formula", TR_CELL_TEXT, .unit = kernels.first->unit}};
    tr_table *table = tr_table_new(models->tree);
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    g_autofree const tr_kernel **by_node = g_new0(const tr_kernel *, models->tree->count);
    g_autofree bool *shown = g_new0(bool, models->tree->count);
    for (const tr_kernel *kernel = kernels.first; kernel < kernels.end; kernel++) {
        by_node[kernel->node] = kernel;
        shown[kernel->node] = true;
    }
    tr_mark_ancestors(shown, models->tree);
    for (tr_node node = 0; node < models->tree->count; node++) {
        const tr_kernel *kernel = by_node[node] && by_node[node]->pieces > 0 ? by_node[node] : NULL;
        if (!shown[node])
            continue;
        tr_table_node(table, node);
        bool shows_formula = kernel && (!models->averaged || tr_formula_fits(kernel));
        tr_table_number(table, shows_formula ? kernel->quality.smape / 100 : NAN);
        add_short(table, kernel ? kernel->quality.rss : NAN, 2);
        add_short(table,
                  kernel && (kernel->pieces == 2 || tr_kernel_formula(kernel)->count > 0)
                      ? kernel->quality.adjusted_r2
                      : NAN,
                  4);
        g_autofree char *formula = kernel ? tr_describe_kernel(models, kernel) : NULL;
        tr_table_text(table, formula ? tr_table_keep(table, formula) : NULL);
    }
    return table;
}

tr_table *tr_measurement_table(const tr_models *models, const tr_kernel *kernel)
{
    const tr_heading headings[] = {{"repetitions"}, {"mean", .unit = kernel->unit},
                                   {"95% CI from"}, {"to"},
                                   {"median"},      {"formula"}};
    tr_table *table = tr_table_new(NULL);
    for (size_t k = 0; k < models->dimensions; k++)
        tr_table_column(table, (tr_heading){models->parameters[k], .title = models->parameters[k]});
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        double row[] = {
            (double)p->all.count,    p->all.mean,
            p->all.mean - p->margin, p->all.mean + p->margin,
            p->all.median,           kernel->pieces > 0 ? tr_kernel_at(kernel, &p->at) : NAN};
        tr_table_numbers(table, p->at.x, models->dimensions);
        tr_table_numbers(table, row, G_N_ELEMENTS(row));
    }
    return table;
}

static char *overtaking_text(const tr_models *models, const tr_standing *s)
{
    double unit = pow(10, floor(log10(s->crossing)) - 1);
    return isnan(s->crossing)
               ? g_strdup(s->overtakes ? "yes" : "")
               : g_strdup_printf(
                     "at %s ≈ %s", models->parameters[s->parameter],
                     unit >= 1 ? tr_number_fixed(round(s->crossing / unit) * unit, 0, true).text
                               : tr_number_short(s->crossing, 2).text);
}

tr_table *tr_ranking_table(const tr_models *models, tr_kernels kernels, size_t target, size_t top)
{
    bool by_growth = target == SIZE_MAX, no_range = by_growth || !models->averaged,
         no_shares = kernels.first->kind == TR_KIND_OTHER;
    const char *unit = kernels.first->unit;
    g_autoptr(GArray) standings = tr_rank_kernels(models, kernels, target);
    bool any_overtakes = false;
    for (size_t i = 0; i < MIN(standings->len, top); i++)
        any_overtakes |= g_array_index(standings, tr_standing, i).overtakes;
    const tr_heading headings[] = {
        {"path", TR_CELL_PATH},
        {"now", .unit = unit},
        {"share now", TR_CELL_SHARE, .optional = !by_growth, .detail = no_shares},
        {"forecast", .unit = unit, .detail = by_growth},
        {"90% from", .unit = unit, .detail = no_range},
        {"to", .unit = unit, .detail = no_range},
        {"share", TR_CELL_SHARE, .detail = by_growth || no_shares},
        {"growth", TR_CELL_TEXT, .optional = !by_growth},
        {"overtakes", TR_CELL_TEXT, .detail = !any_overtakes, .optional = !by_growth}};
    tr_table *table = tr_table_new(models->tree);
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    for (size_t i = 0; i < MIN(standings->len, top); i++) {
        const tr_standing *s = &g_array_index(standings, tr_standing, i);
        tr_forecast f = by_growth ? (tr_forecast){0} : s->kernel->forecasts[target];
        g_autofree char *growth = tr_describe_growth(models, s->kernel),
                        *overtaking = overtaking_text(models, s);
        tr_table_node(table, s->kernel->node);
        tr_table_numbers(
            table, (double[]){s->now, s->share_now, f.value, f.low, f.high, s->share_then}, 6);
        tr_table_text(table, tr_table_keep(table, growth));
        tr_table_text(table, tr_table_keep(table, overtaking));
    }
    return table;
}

tr_table *tr_forecast_table(const tr_models *models)
{
    const tr_heading headings[] = {{"path", TR_CELL_PATH},
                                   {"metric", TR_CELL_TEXT},
                                   {"formula", TR_CELL_TEXT},
                                   {"rss"},
                                   {"adjusted_r2"}};
    const tr_heading forecast[] = {{"value"}, {"low"}, {"high"}};
    size_t targets = models->targets->len;
    tr_table *table = tr_table_new(models->tree);
    if (*models->group)
        tr_table_column(table, (tr_heading){"group", TR_CELL_TEXT});
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    for (size_t k = 0; targets > 0 && k < models->dimensions; k++)
        tr_table_column(table, (tr_heading){.name = models->parameters[k]});
    tr_table_columns(table, forecast, targets > 0 ? G_N_ELEMENTS(forecast) : 0);
    for (size_t i = 0; i < models->kernels->len * MAX(targets, 1); i++) {
        const tr_kernel *kernel = &g_array_index(models->kernels, tr_kernel, i / MAX(targets, 1));
        if (kernel->pieces == 0)
            continue;
        if (*models->group)
            tr_table_text(table, models->group);
        tr_table_node(table, kernel->node);
        tr_table_text(table, kernel->metric);
        g_autofree char *formula = tr_kernel_text(kernel, models->parameters, TR_NOTATION_EXTRAP);
        tr_table_text(table, tr_table_keep(table, formula));
        tr_table_numbers(table, (double[]){kernel->quality.rss, kernel->quality.adjusted_r2}, 2);
        if (targets == 0)
            continue;
        tr_forecast f = kernel->forecasts[i % targets];
        tr_table_numbers(table, g_array_index(models->targets, tr_coordinate, i % targets).x,
                         models->dimensions);
        tr_table_numbers(table, (double[]){f.value, f.low, f.high}, 3);
    }
    return table;
}
