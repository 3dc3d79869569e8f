#include "analysis/scaling/ideal.h"

#include "analysis/scaling/resources.h"

static const char *name_of(const tr_scaling *s)
{
    const tr_quantity *quantity = &s->opts.quantity;
    return quantity->measure.metric ? quantity->measure.metric->family : quantity->key;
}

static tr_meaning meaning_of(const tr_scaling *s)
{
    return tr_meaning_of(name_of(s), tr_quantity_unit(&s->opts.quantity));
}

static tr_scaling_curve *curve_at(const tr_scaling *s, size_t index)
{
    return &g_array_index(s->curves, tr_scaling_curve, index);
}

void tr_take_stated_direction(tr_scaling *s)
{
    const tr_metric *metric = s->opts.quantity.measure.metric;
    if (s->opts.better == TR_BETTER_UNKNOWN)
        s->opts.better = metric ? metric->better : meaning_of(s).better;
    if (s->opts.ideal == TR_IDEAL_UNSTATED && metric && metric->better == s->opts.better)
        s->opts.ideal = metric->ideal;
}

/* The power of the resources by which the value has changed since the baseline. */
static double power_at(const tr_scaling_curve *curve, size_t index)
{
    const tr_scaling_point *point = tr_curve_point(curve, index);
    return log(point->whole.mean / curve->baseline.whole.mean) / log(point->resources);
}

/* With the same work on twice the resources, only a time falls by about half, and only a rate about
 * doubles. The rest of the curve has to go the same way. */
static tr_better direction_shown(const tr_scaling_curve *curve)
{
    const double least_at_first = 0.6, least = 0.25, most = 1.5;
    size_t first = 0, count = curve->points->len;
    while (first < count && tr_curve_point(curve, first)->resources < 2)
        first++;
    if (count < 3 || first == count || !(fabs(power_at(curve, first)) >= least_at_first))
        return TR_BETTER_UNKNOWN;
    double sign = copysign(1, power_at(curve, first));
    for (size_t x = first; x < count; x++)
        if (!(sign * power_at(curve, x) >= least && sign * power_at(curve, x) <= most))
            return TR_BETTER_UNKNOWN;
    return sign > 0 ? TR_BETTER_HIGHER : TR_BETTER_LOWER;
}

static bool prove_direction(tr_scaling *s, tr_notes *notes, GError **error)
{
    unsigned shown = 0; /* a bit for each direction */
    for (size_t c = 0; s->opts.kind == TR_SCALING_STRONG && c < s->curves->len; c++)
        shown |= direction_shown(curve_at(s, c));
    /* An amount that is summed over the ranks grows with them, too. */
    bool may_be_sum =
        shown == TR_BETTER_HIGHER && !tr_scaling_is_of_table(s) && !s->opts.quantity.key;
    if ((shown != TR_BETTER_LOWER && shown != TR_BETTER_HIGHER) || may_be_sum)
        return tr_fail(error, TR_ERROR_USAGE,
                       "is '%s' a cost or a rate? Pass --better lower or --better higher",
                       name_of(s));
    s->opts.better = (tr_better)shown;
    tr_note(notes, "'%s' %s in step with %s, so it is a %s; --better says otherwise", name_of(s),
            shown == TR_BETTER_LOWER ? "falls" : "grows", s->resource,
            shown == TR_BETTER_LOWER ? "cost" : "rate");
    return true;
}

/* The key that counts what a rate is for each of, or what a cost is summed over; or NULL. */
static const char *key_of_shares(const tr_scaling *s, const tr_meaning *meaning)
{
    const tr_measure *measure = &s->opts.quantity.measure;
    if (s->opts.ideal != TR_IDEAL_UNSTATED)
        return s->opts.ideal == TR_IDEAL_CONSTANT ? s->resource : NULL;
    if (s->opts.better == TR_BETTER_LOWER)
        return meaning->summed_over ? tr_key_that_counts(s, meaning->summed_over) : NULL;
    if (meaning->category == TR_CATEGORY_EFFICIENCY)
        return s->resource;
    const tr_column *column =
        measure->metric ? tr_measure_column(measure, s->runs->pdata[0]) : NULL;
    if (column && column->stored) /* each rank has a value */
        return measure->reduce == TR_REDUCE_SUM ? NULL : "ranks";
    return meaning->per ? tr_key_that_counts(s, meaning->per) : NULL;
}

static void set_shares(const tr_scaling *s, const char *key)
{
    for (size_t c = 0; c < s->curves->len; c++) {
        const tr_scaling_curve *curve = curve_at(s, c);
        for (size_t x = 0; x < curve->points->len; x++) {
            tr_scaling_point *point = &g_array_index(curve->points, tr_scaling_point, x);
            if (key || s->opts.better == TR_BETTER_HIGHER || s->opts.ideal != TR_IDEAL_UNSTATED)
                point->shares =
                    tr_mean_of_keys(point->runs, key) / tr_mean_of_keys(curve->baseline.runs, key);
        }
    }
}

/* The largest factor by which a curve has improved on its baseline, and by which it should have. */
static void find_gains(const tr_scaling *s, double *gain, double *ideal_gain, double *resources)
{
    double sign = s->opts.better == TR_BETTER_HIGHER ? 1 : -1;
    *gain = *ideal_gain = *resources = 1;
    for (size_t c = 0; c < s->curves->len; c++) {
        const tr_scaling_curve *curve = curve_at(s, c);
        for (size_t x = 0; x < curve->points->len; x++) {
            tr_score whole = tr_score_whole(s, curve, x);
            *gain = fmax(*gain, pow(whole.value.mean / curve->baseline.whole.mean, sign));
            *ideal_gain = fmax(*ideal_gain, pow(whole.ideal / curve->baseline.whole.mean, sign));
            *resources = fmax(*resources, tr_curve_point(curve, x)->resources);
        }
    }
}

/* Such a name is used for the whole run's value, and for that of each rank or node. */
static bool may_be_for_each(const tr_scaling *s, const tr_meaning *meaning)
{
    if (s->opts.better == TR_BETTER_LOWER)
        return !s->depends_on_work ||
               (meaning->coverage == TR_COVERS_PROCESSOR && tr_scaling_is_of_table(s));
    return !s->depends_on_work && !meaning->says_total &&
           (meaning->category != TR_CATEGORY_SPEEDUP || s->opts.kind == TR_SCALING_WEAK);
}

/* An ideal that only a name suggests must not be at odds with the values. */
static bool check_against_values(const tr_scaling *s, const tr_meaning *meaning, GError **error)
{
    double gain = 1, ideal_gain = 1, resources = 1;
    find_gains(s, &gain, &ideal_gain, &resources);
    bool is_rate = s->opts.better == TR_BETTER_HIGHER;
    if (ideal_gain >= (s->opts.kind == TR_SCALING_WEAK ? 2 : 4) && gain < pow(ideal_gain, 0.1) &&
        may_be_for_each(s, meaning))
        return tr_fail(
            error, TR_ERROR_USAGE,
            "'%s' does not %s with %s. Pass --ideal constant if it is not meant to, as with %s, "
            "or --ideal linear if it is%s",
            name_of(s), is_rate ? "grow" : "fall", s->resource,
            is_rate ? "a rate for each of them" : "a sum over them",
            is_rate && !strchr(name_of(s), '/') ? "; or --better lower if it is a time" : "");
    bool is_for_each = meaning->per || meaning->category == TR_CATEGORY_EFFICIENCY,
         is_progress = s->depends_on_work && s->opts.kind == TR_SCALING_WEAK;
    double most_power = is_for_each ? 0.6 : 0.2; /* caches can speed up each rank a good deal */
    if (is_rate && (is_for_each || is_progress) && resources >= 2 &&
        gain > ideal_gain * pow(resources, most_power))
        return tr_fail(
            error, TR_ERROR_USAGE,
            "'%s' grows with %s, though by its name it should not. Pass --ideal linear if "
            "it is a total, or else --ideal constant",
            name_of(s), s->resource);
    return true;
}

bool tr_settle_ideal(tr_scaling *s, tr_notes *notes, GError **error)
{
    if (s->opts.better == TR_BETTER_UNKNOWN && !prove_direction(s, notes, error))
        return false;
    tr_meaning meaning = meaning_of(s);
    bool is_stated = s->opts.ideal != TR_IDEAL_UNSTATED;
    s->depends_on_work =
        !is_stated && (meaning.better == s->opts.better ? meaning.depends_on_work
                                                        : s->opts.better == TR_BETTER_LOWER);
    set_shares(s, key_of_shares(s, &meaning));
    return is_stated || check_against_values(s, &meaning, error);
}
