#include "analysis/scaling/scaling_views.h"
#include "base/number.h"
#include "base/text.h"
#include "data/profile/labels.h"

typedef enum { POINTS, REGIONS, EVERYTHING } purpose;

static bool has_repeats(const tr_scaling_curve *curve)
{
    for (size_t x = 0; x < curve->points->len; x++)
        if (tr_curve_point(curve, x)->runs->runs->len > 1)
            return true;
    return false;
}

/* All three tables have the same columns, and differ in which of them people see. */
static tr_table *start_table(const tr_scaling *s, purpose use, bool repeats)
{
    const char *unit = tr_quantity_unit(&s->opts.quantity);
    bool work_grows = s->depends_on_work && (s->opts.work || s->opts.kind == TR_SCALING_WEAK ||
                                             s->opts.kind == TR_SCALING_THROUGHPUT);
    bool regions = use == REGIONS;
    tr_table *table = tr_table_new(s->study->tree);
    if (use == EVERYTHING)
        tr_table_key_columns(table, s->opts.sweep.group_by, "group");
    if (!regions)
        tr_table_key_columns(table, s->sweep->x_keys, "at");
    const tr_heading headings[] = {
        {.name = "path", .type = TR_CELL_PATH, .detail = !regions},
        {.name = "name", .type = TR_CELL_TEXT, .detail = true},
        {.name = "runs", .detail = regions || !repeats},
        {.name = "value", .unit = unit},
        {.name = "stddev", .unit = unit, .optional = regions, .detail = !repeats},
        {.name = "min", .unit = unit, .optional = true, .detail = regions || !repeats},
        {.name = "max", .unit = unit, .optional = true, .detail = regions || !repeats},
        {.name = "ideal", .unit = unit},
        {.name = "speedup", .optional = regions, .detail = regions && work_grows},
        {.name = "scaled_speedup", .detail = regions || !work_grows},
        {.name = "efficiency", .type = TR_CELL_SHARE},
        {.name = "efficiency_min", .type = TR_CELL_SHARE, .detail = true},
        {.name = "efficiency_max", .type = TR_CELL_SHARE, .detail = true},
        {.name = "lost", .type = TR_CELL_SHARE, .detail = !regions || !s->adds_up},
        {.name = "share_of_loss", .type = TR_CELL_SHARE, .detail = !regions || !s->adds_up},
    };
    tr_table_columns(table, headings, G_N_ELEMENTS(headings));
    return table;
}

static const double NO_LOSS = 1e-9;

static void add_score(tr_table *table, const tr_scaling *s, purpose use,
                      const tr_scaling_curve *curve, size_t x, const tr_score *score)
{
    double whole_loss = tr_score_whole(s, curve, x).lost;
    if (use == EVERYTHING)
        tr_table_key_cells(table, s->opts.sweep.group_by, curve->group);
    if (use != REGIONS)
        tr_table_key_cells(table, s->sweep->x_keys, tr_curve_point(curve, x)->runs);
    tr_table_node(table, score->node);
    tr_table_text(table, score->node == TR_NO_NODE ? NULL : s->study->tree->name[score->node]);
    const double numbers[] = {
        (double)score->value.count,
        tr_tally_mean(&score->value),
        sqrt(tr_tally_variance(&score->value)),
        tr_tally_min(&score->value),
        tr_tally_max(&score->value),
        score->ideal,
        score->speedup,
        score->scaled_speedup,
        score->efficiency,
        score->efficiency_low,
        score->efficiency_high,
        score->lost,
        whole_loss > NO_LOSS ? score->lost / whole_loss : NAN,
    };
    tr_table_numbers(table, numbers, G_N_ELEMENTS(numbers));
}

static void add_points(tr_table *table, const tr_scaling *s, purpose use,
                       const tr_scaling_curve *curve)
{
    for (size_t x = 0; x < curve->points->len; x++) {
        tr_score whole = tr_score_whole(s, curve, x);
        add_score(table, s, use, curve, x, &whole);
    }
}

/* Both its share of the run and its loss would be printed as 0.0%. */
static bool is_negligible(const tr_score *score, const tr_scaling_point *point)
{
    const double least = 0.0005;
    return fabs(score->lost) < least &&
           !(fabs(tr_tally_mean(&score->value)) >= least * point->whole.mean);
}

static void add_regions(tr_table *table, const tr_scaling *s, purpose use,
                        const tr_scaling_curve *curve, size_t x, size_t top)
{
    g_autoptr(GArray) scores = tr_score_regions(s, curve, x);
    for (size_t i = 0, added = 0; i < scores->len && added < top; i++) {
        const tr_score *score = &g_array_index(scores, tr_score, i);
        if (use == REGIONS && s->adds_up && is_negligible(score, tr_curve_point(curve, x)))
            continue;
        add_score(table, s, use, curve, x, score);
        added++;
    }
}

tr_table *tr_scaling_points_table(const tr_scaling *s, const tr_scaling_curve *curve)
{
    tr_table *table = start_table(s, POINTS, has_repeats(curve));
    add_points(table, s, POINTS, curve);
    return table;
}

tr_table *tr_scaling_regions_table(const tr_scaling *s, const tr_scaling_curve *curve, size_t top)
{
    tr_table *table = start_table(s, REGIONS, has_repeats(curve));
    add_regions(table, s, REGIONS, curve, curve->focus, top);
    return table;
}

tr_table *tr_scaling_full_table(const tr_scaling *s, size_t top)
{
    tr_table *table = start_table(s, EVERYTHING, true);
    for (size_t c = 0; c < s->curves->len; c++) {
        const tr_scaling_curve *curve = &g_array_index(s->curves, tr_scaling_curve, c);
        add_points(table, s, EVERYTHING, curve);
        add_regions(table, s, EVERYTHING, curve, curve->focus, top);
        for (size_t x = 0; x < curve->points->len; x++)
            if (x != curve->focus)
                add_regions(table, s, EVERYTHING, curve, x, top);
    }
    return table;
}

static const tr_score *find_worst(const tr_scaling *s, const GArray *regions, tr_score whole)
{
    const tr_score *worst =
        s->has_regions && regions->len > 0 ? &g_array_index(regions, tr_score, 0) : NULL;
    return worst && whole.lost > NO_LOSS && worst->lost > 0 ? worst : NULL;
}

char *tr_scaling_verdict(const tr_scaling *s, const tr_scaling_curve *curve)
{
    tr_score whole = tr_score_whole(s, curve, curve->focus);
    const char *at = tr_curve_point(curve, curve->focus)->runs->label;
    if (isnan(whole.efficiency))
        return g_strdup_printf("There is no value above 0 at %s.", at);
    GString *text = g_string_new(NULL);
    if (s->opts.kind == TR_SCALING_COMPARE)
        g_string_printf(text, "At %s the speedup is %s", at,
                        tr_number_short(whole.scaled_speedup, 3).text);
    else
        g_string_printf(text, "At %s the efficiency is %s%%", at,
                        tr_number_fixed(100 * whole.efficiency, 1, true).text);

    g_autoptr(GArray) regions = tr_score_regions(s, curve, curve->focus);
    const tr_score *worst = find_worst(s, regions, whole);
    if (worst) {
        g_autofree char *name = tr_node_phrase(s->study->tree, worst->node);
        if (g_array_index(regions, tr_score, regions->len - 1).lost > -NO_LOSS ||
            worst->lost <= whole.lost)
            g_string_append_printf(text, "; %s accounts for %s%% of the loss", name,
                                   tr_number_fixed(100 * worst->lost / whole.lost, 0, false).text);
        else
            g_string_append_printf(
                text, "; %s accounts for all of the loss, and other regions win some back", name);
    }
    return g_string_free(g_string_append_c(text, '.'), false);
}

char *tr_scaling_prospect(const tr_scaling *s, const tr_scaling_curve *curve)
{
    tr_score whole = tr_score_whole(s, curve, curve->focus);
    g_autoptr(GArray) regions = tr_score_regions(s, curve, curve->focus);
    const tr_score *worst = find_worst(s, regions, whole);
    if (!worst || worst->lost >= 1)
        return NULL;
    /* A cost's loss is a share of the measured value, and a rate's is one of the ideal value. */
    double gain = s->opts.better == TR_BETTER_HIGHER ? 1 + worst->lost / whole.efficiency
                                                     : 1 / (1 - worst->lost);
    g_autofree char *name = tr_node_phrase(s->study->tree, worst->node);
    if (s->opts.kind == TR_SCALING_COMPARE)
        return g_strdup_printf("The speedup would be %s without the loss in %s.",
                               tr_number_short(gain * whole.scaled_speedup, 3).text, name);
    return g_strdup_printf("The efficiency would be %s%% without the loss in %s.",
                           tr_number_fixed(100 * gain * whole.efficiency, 1, true).text, name);
}
