#include "analysis/scaling/scaling.h"

#include "analysis/runs/keys.h"
#include "analysis/runs/where.h"
#include "analysis/scaling/doubts.h"
#include "analysis/scaling/ideal.h"
#include "analysis/scaling/resources.h"
#include "base/number.h"
#include "base/text.h"

typedef struct {
    char *key; /* NULL if the work is not given by a key */
    double power;
} work_law;

static bool settle_kind(tr_scaling *s, tr_notes *notes, GError **error)
{
    tr_scaling_kind stated = TR_SCALING_UNKNOWN;
    if (s->opts.kind != TR_SCALING_UNKNOWN) {
        if (tr_stated_scaling(s->study->runs, &stated, NULL) && stated != TR_SCALING_UNKNOWN &&
            stated != s->opts.kind)
            tr_note(notes, "the metadata says that the scaling is %s; going by --scaling",
                    tr_scaling_name(stated));
        return true;
    }
    return tr_stated_scaling(s->study->runs, &s->opts.kind, error) &&
           (s->opts.kind != TR_SCALING_UNKNOWN ||
            tr_fail(error, TR_ERROR_USAGE,
                    "the metadata does not say what kind of study this is; pass --scaling strong "
                    "(fixed work), "
                    "weak (fixed work per rank), throughput (fixed ranks) or compare"));
}

/* No run takes no time, so people write 0 or -1 for one that failed or is still to be made. */
static void drop_placeholders(tr_scaling *s, tr_notes *notes)
{
    const tr_measure *measure = &s->opts.quantity.measure;
    tr_meaning meaning = tr_meaning_of(measure->metric->family, measure->metric->unit);
    bool is_time = meaning.category == TR_CATEGORY_TIME &&
                   (meaning.coverage == TR_COVERS_WHOLE || s->opts.quantity.is_default);
    if (!is_time && meaning.category != TR_CATEGORY_RATE)
        return;
    guint kept = 0;
    for (size_t i = 0; i < s->runs->len; i++)
        if (!(tr_whole_run(s->runs->pdata[i], measure, measure->metric->kind != TR_KIND_OTHER) <=
              0))
            s->runs->pdata[kept++] = s->runs->pdata[i];
    size_t left = s->runs->len - kept;
    if (kept == 0 || left == 0)
        return;
    tr_note(notes, "left out %zu run%s whose '%s' is not above 0", left, tr_plural(left),
            measure->metric->name);
    g_ptr_array_set_size(s->runs, (int)kept);
}

static void choose_runs(tr_scaling *s, tr_notes *notes)
{
    const tr_measure *measure = &s->opts.quantity.measure;
    for (size_t i = 0; i < s->study->runs->len; i++)
        if (!tr_scaling_is_of_table(s) || tr_measure_column(measure, tr_study_run(s->study, i)))
            g_ptr_array_add(s->runs, s->study->runs->pdata[i]);
    size_t left = s->study->runs->len - s->runs->len;
    if (left > 0)
        tr_note(notes, "left out %zu run%s without '%s'", left, tr_plural(left),
                measure->metric->name);
    if (tr_scaling_is_of_table(s))
        drop_placeholders(s, notes);
}

static bool has_regions(const tr_scaling *s)
{
    if (s->opts.quantity.key || s->study->tree->count < 2)
        return false;
    g_autofree tr_tally *nodes = tr_tally_nodes(s->study, s->runs, &s->opts.quantity.measure);
    size_t count = 0;
    for (tr_node node = 0; node < s->study->tree->count; node++)
        count += nodes[node].count > 0;
    return count > 1;
}

static bool lists(const GPtrArray *keys, const char *key)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)keys, key, g_str_equal, NULL);
}

static bool make_sweep(tr_scaling *s, const tr_condition *baseline, tr_notes *notes, GError **error)
{
    const GPtrArray *runs = s->runs;
    g_autoptr(GPtrArray) x_keys = g_ptr_array_new();
    g_ptr_array_extend(x_keys, (GPtrArray *)s->opts.sweep.x_keys, NULL, NULL);
    if (x_keys->len == 0 && baseline && !lists(s->opts.sweep.group_by, tr_condition_key(baseline)))
        g_ptr_array_add(x_keys, (char *)g_intern_string(tr_condition_key(baseline)));
    if (x_keys->len == 0) {
        tr_add_usual_x_keys(runs, s->opts.kind, x_keys);
        if (x_keys->len > 1) { /* of Benchpark's tuple, the ranks serve as the resources */
            x_keys->pdata[0] = x_keys->pdata[1];
            g_ptr_array_set_size(x_keys, 1);
        }
    }
    tr_sweep_opts opts = s->opts.sweep;
    opts.x_keys = x_keys;
    s->sweep = tr_sweep_new(runs, &opts, notes, error);
    return s->sweep &&
           (s->opts.work || tr_check_constants(s->sweep, s->opts.kind, opts.ignored, error));
}

static bool settle_work(const tr_scaling *s, work_law *work, tr_notes *notes, GError **error)
{
    const char *text = s->opts.work;
    const tr_quantity *quantity = &s->opts.quantity;
    tr_meaning meaning =
        tr_meaning_of(tr_quantity_name(quantity, s->study), tr_quantity_unit(quantity));
    bool needs_work = meaning.better == s->opts.better ? meaning.depends_on_work
                                                       : s->opts.better == TR_BETTER_LOWER;
    if (!text && s->opts.kind == TR_SCALING_THROUGHPUT && s->opts.better && needs_work) {
        text = s->sweep->x_keys->pdata[0];
        tr_note(notes,
                "the work is taken to grow in step with %s; if that is an edge of a cube, pass "
                "--work '%s^3'",
                text, text);
    }
    if (!text)
        return true;
    const char *caret = strrchr(text, '^');
    work->key = g_strndup(text, caret ? (size_t)(caret - text) : strlen(text));
    if (caret && !tr_parse_number(tr_str_of(caret + 1), &work->power))
        return tr_fail(error, TR_ERROR_USAGE, "--work takes KEY or KEY^POWER, not '%s'", text);
    return tr_require_numbers(s->runs, work->key, error);
}

static bool varies(const tr_study *study, const char *key)
{
    return key && !tr_group_agrees(&(tr_group){.runs = study->runs}, key);
}

/* A total over threads stays the same whether they ran side by side or one after another. */
static bool check_wall_time(const tr_scaling *s, GError **error)
{
    const tr_measure *measure = &s->opts.quantity.measure;
    if (!measure->metric)
        return true;
    const char *name = tr_quantity_name(&s->opts.quantity, s->study);
    if (measure->metric->is_time && strcmp(measure->metric->unit, "%") == 0)
        return tr_fail(error, TR_ERROR_USAGE,
                       "'%s' is a share of each run, and does not tell how long the run took",
                       name);
    bool is_settled = measure->reduce == TR_REDUCE_SUM || measure->reduce == TR_REDUCE_MAX;
    if (is_settled || !varies(s->study, s->resource))
        return true;
    bool adds_ranks = strcmp(s->resource, "ranks") == 0 && !varies(s->study, "threads");
    for (size_t i = 0; i < s->study->runs->len; i++) {
        const tr_run *run = tr_study_run(s->study, i);
        bool knows_ranks = run->locations->len > 0 || tr_measure_is_total(measure, run);
        if (run->sums_threads && !(adds_ranks && knows_ranks))
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s: '%s' adds up all threads, so it is no wall time. Give `treering "
                           "scaling` --reduce sum to see how the total work grows, or --reduce max "
                           "if each file is of one thread",
                           run->path, name);
    }
    return true;
}

/* Its work, resources and shares are still absolute. */
static tr_scaling_point measure_point(const tr_scaling *s, const tr_group *runs,
                                      const work_law *work)
{
    const tr_quantity *quantity = &s->opts.quantity;
    const tr_run *first = runs->runs->pdata[0];
    tr_scaling_point point = {
        .runs = runs, .resources = tr_mean_of_keys(runs, s->resource), .shares = 1};
    point.work = work->key ? pow(tr_mean_of_keys(runs, work->key), work->power)
                 : s->opts.kind == TR_SCALING_WEAK ? point.resources
                                                   : 1;
    if (!quantity->key && first->sums_threads && quantity->measure.reduce == TR_REDUCE_SUM)
        point.shares = point.resources;
    else if (!quantity->key)
        point.shares = tr_measure_summed_over(&quantity->measure, first);
    for (size_t i = 0; i < runs->runs->len; i++) {
        const tr_run *run = runs->runs->pdata[i];
        tr_tally_add(&point.whole, quantity->key
                                       ? tr_run_meta(run, quantity->key)->number
                                       : tr_whole_run(run, &quantity->measure, s->adds_up));
    }
    return point;
}

static const tr_scaling_point *first_match(const tr_scaling_curve *curve,
                                           const tr_condition *baseline)
{
    for (size_t i = 0; i < curve->points->len; i++)
        if (!baseline ||
            tr_condition_holds(baseline, tr_curve_point(curve, i)->runs->runs->pdata[0]))
            return tr_curve_point(curve, i);
    return NULL;
}

/* True if two groups differ in no key but the baseline's. */
static bool are_counterparts(const tr_scaling *s, const tr_group *a, const tr_group *b,
                             const char *except)
{
    const GPtrArray *keys = s->opts.sweep.group_by;
    for (size_t k = 0; k < keys->len; k++)
        if (strcmp(keys->pdata[k], except) != 0 &&
            tr_meta_compare(tr_group_meta(a, keys->pdata[k]), tr_group_meta(b, keys->pdata[k])) !=
                0)
            return false;
    return true;
}

static bool find_baseline(const tr_scaling *s, tr_scaling_curve *curve,
                          const tr_condition *baseline, GError **error)
{
    const tr_scaling_point *found = first_match(curve, baseline);
    for (size_t c = 0; !found && c < s->curves->len; c++) {
        const tr_scaling_curve *other = &g_array_index(s->curves, tr_scaling_curve, c);
        if (are_counterparts(s, curve->group, other->group, tr_condition_key(baseline)))
            found = first_match(other, baseline);
    }
    if (!found)
        return tr_condition_unmet(baseline, curve->group->runs, error);
    if (!(found->whole.mean > 0 && found->work > 0 && found->resources > 0)) {
        g_autofree char *next =
            tr_text_shell_word(tr_curve_point(curve, curve->points->len > 1)->runs->label);
        return tr_fail(error, TR_ERROR_USAGE,
                       "the baseline, %s, has no value, work or resources above 0; choose another, "
                       "as in --baseline %s",
                       found->runs->label, next);
    }
    curve->baseline = *found;
    size_t index = 0;
    while (index < curve->points->len && tr_curve_point(curve, index)->runs != found->runs)
        index++;
    bool near_end = index < curve->points->len && 2 * index >= curve->points->len;
    curve->focus = near_end ? 0 : curve->points->len - 1;
    /* A 0 stands for a run that is still to be made. */
    while (curve->focus > index + 1 && !(tr_curve_point(curve, curve->focus)->whole.mean > 0))
        curve->focus--;
    return true;
}

static void clear_curve(void *curve)
{
    g_array_unref(((tr_scaling_curve *)curve)->points);
}

static bool make_curves(tr_scaling *s, const tr_condition *baseline, const work_law *work,
                        GError **error)
{
    for (size_t g = 0; g < s->sweep->groups->len; g++) {
        const GPtrArray *points = s->sweep->points->pdata[g];
        tr_scaling_curve curve = {.group = s->sweep->groups->pdata[g],
                                  .points = g_array_new(false, false, sizeof(tr_scaling_point))};
        for (size_t x = 0; x < points->len; x++) {
            tr_scaling_point point = measure_point(s, points->pdata[x], work);
            g_array_append_val(curve.points, point);
        }
        g_array_append_val(s->curves, curve);
    }
    tr_scaling_curve *curves = (tr_scaling_curve *)(void *)s->curves->data;
    bool compares = false;
    for (size_t c = 0; c < s->curves->len; c++) {
        if (!find_baseline(s, &curves[c], baseline, error))
            return false;
        compares |= tr_curve_point(&curves[c], curves[c].focus)->runs != curves[c].baseline.runs;
    }
    for (size_t c = 0; c < s->curves->len; c++) {
        for (size_t x = 0; x < curves[c].points->len; x++) {
            tr_scaling_point *point = &g_array_index(curves[c].points, tr_scaling_point, x);
            point->work /= curves[c].baseline.work;
            point->resources /= curves[c].baseline.resources;
            point->shares /= curves[c].baseline.shares;
        }
    }
    return compares ||
           tr_fail(error, TR_ERROR_USAGE,
                   "there is only one point, %s, and nothing to compare it with%s",
                   curves[0].baseline.runs->label,
                   tr_scaling_is_of_table(s)
                       ? "; if a column counts the processes, name it with --param-columns"
                       : "");
}

static tr_scaling *judge(const tr_study *study, const tr_scaling_opts *opts, tr_notes *notes,
                         GError **error)
{
    g_autoptr(tr_scaling) s = g_new(tr_scaling, 1);
    *s = (tr_scaling){.study = study,
                      .opts = *opts,
                      .runs = g_ptr_array_new(),
                      .curves = g_array_new(false, false, sizeof(tr_scaling_curve))};
    g_array_set_clear_func(s->curves, clear_curve);
    const tr_measure *measure = &opts->quantity.measure;
    choose_runs(s, notes);
    tr_take_stated_direction(s);
    s->adds_up = measure->metric && tr_measure_adds_up(measure, study);
    s->has_regions = has_regions(s);
    if (s->has_regions && !s->adds_up)
        tr_note(notes,
                "'%s' does not add up: the whole run is its largest root, and regions are ranked "
                "by their distance from the ideal",
                tr_measure_name(measure, study));

    g_autoptr(tr_condition) baseline =
        opts->baseline ? tr_condition_new(opts->baseline, study->runs, error) : NULL;
    work_law work = {.power = 1};
    tr_measure inclusive = tr_measure_in_view(*measure, TR_VIEW_INCLUSIVE);
    bool ok = (baseline || !opts->baseline) &&
              (!measure->metric || tr_measure_check(&inclusive, study, error)) &&
              settle_kind(s, notes, error) && make_sweep(s, baseline, notes, error) &&
              tr_settle_resource(s, notes, error) && check_wall_time(s, error) &&
              settle_work(s, &work, notes, error) && make_curves(s, baseline, &work, error) &&
              tr_check_for_gaps(s, error) && tr_settle_ideal(s, notes, error);
    g_free(work.key);
    return ok ? g_steal_pointer(&s) : NULL;
}

tr_scaling *tr_scaling_new(const tr_study *study, const tr_scaling_opts *opts, tr_notes *notes,
                           GError **error)
{
    const tr_metric *metric = opts->quantity.measure.metric;
    if (!opts->quantity.is_default || !metric->has_rivals)
        return judge(study, opts, notes, error);
    if (!tr_check_rivals(study, opts, error))
        return NULL;
    if (study->metrics->len > 1)
        tr_note(notes, "the whole run is judged by '%s'; --metric chooses another column",
                metric->name);
    return judge(study, opts, notes, error);
}

void tr_scaling_free(tr_scaling *s)
{
    g_array_unref(s->curves);
    g_ptr_array_unref(s->runs);
    g_clear_pointer(&s->sweep, tr_sweep_free);
    g_free(s);
}

static double ideal_factor(const tr_scaling *s, const tr_scaling_point *point)
{
    double gain = point->resources / (s->depends_on_work ? point->work : 1) / point->shares;
    return s->opts.better == TR_BETTER_HIGHER ? gain : 1 / gain;
}

static double ratio(double above, double below)
{
    return above > 0 && below > 0 ? above / below : NAN;
}

static tr_score score(const tr_scaling *s, const tr_scaling_point *point, const tr_tally *value,
                      const tr_tally *base)
{
    double mean = tr_tally_mean(value), start = tr_tally_mean(base);
    tr_score result = {
        .node = TR_NO_NODE, .value = *value, .ideal = start * ideal_factor(s, point), .lost = NAN};
    if (s->opts.better == TR_BETTER_HIGHER) {
        result.speedup = ratio(mean * point->shares, start);
        result.efficiency = ratio(mean, result.ideal);
        result.efficiency_low = ratio(value->min, result.ideal);
        result.efficiency_high = ratio(value->max, result.ideal);
    } else {
        result.speedup = ratio(start * point->shares, mean);
        result.efficiency = ratio(result.ideal, mean);
        result.efficiency_low = ratio(result.ideal, value->max);
        result.efficiency_high = ratio(result.ideal, value->min);
    }
    result.scaled_speedup = result.speedup * (s->depends_on_work ? point->work : 1);
    return result;
}

tr_score tr_score_whole(const tr_scaling *s, const tr_scaling_curve *curve, size_t index)
{
    const tr_scaling_point *point = tr_curve_point(curve, index);
    tr_score result = score(s, point, &point->whole, &curve->baseline.whole);
    result.lost = 1 - result.efficiency;
    return result;
}

/* How far a region is from its ideal, in the bad direction. */
static double shortfall(const tr_score *score, tr_better better)
{
    if (!isnan(score->lost))
        return score->lost;
    double excess = tr_or_zero(tr_tally_mean(&score->value)) - tr_or_zero(score->ideal);
    return better == TR_BETTER_HIGHER ? -excess : excess;
}

static int worst_first(const void *left, const void *right, void *better)
{
    double a = shortfall(left, *(tr_better *)better), b = shortfall(right, *(tr_better *)better);
    return (a < b) - (a > b);
}

/* What a region adds to the mean of the whole run, to which a repeat that lacks it adds nothing. */
static double contribution(const tr_tally *value, const tr_scaling_point *point)
{
    return value->mean * (double)value->count / point->runs->runs->len;
}

GArray *tr_score_regions(const tr_scaling *s, const tr_scaling_curve *curve, size_t index)
{
    GArray *scores = g_array_new(false, false, sizeof(tr_score));
    if (s->opts.quantity.key)
        return scores;
    const tr_scaling_point *point = tr_curve_point(curve, index), *baseline = &curve->baseline;
    const tr_measure *measure = &s->opts.quantity.measure;
    g_autofree tr_tally *values = tr_tally_nodes(s->study, point->runs->runs, measure);
    g_autofree tr_tally *bases = tr_tally_nodes(s->study, baseline->runs->runs, measure);
    for (tr_node node = 0; node < s->study->tree->count; node++) {
        if (values[node].count == 0 && bases[node].count == 0)
            continue;
        tr_score region = score(s, point, &values[node], &bases[node]);
        region.node = node;
        double excess = contribution(&values[node], point) -
                        contribution(&bases[node], baseline) * ideal_factor(s, point);
        if (s->adds_up)
            region.lost = s->opts.better == TR_BETTER_HIGHER
                              ? -excess / (baseline->whole.mean * ideal_factor(s, point))
                              : excess / point->whole.mean;
        g_array_append_val(scores, region);
    }
    tr_better better = s->opts.better;
    g_array_sort_with_data(scores, worst_first, &better);
    return scores;
}
