/* Two forecasts would differ by more than the versions do, so it is their gap that is forecast.
 *
 * A cost that is lost in the whole run's noise stands out in its own region. So the regions whose
 * gap has a shape of its own are found first. They are forecast as one sum, in which time that has
 * only moved from one to another cancels. All the rest is taken to change by one factor at every
 * scale. */
#include "analysis/change/outlook.h"

#include "analysis/change/gap.h"
#include "analysis/model/bayes/belief.h"
#include "analysis/model/proved.h"
#include "analysis/stats/order.h"

/* The chance beforehand that anything differs; the regions share it. */
static const double CHANGE_PRIOR = 0.3;

/* What no number of runs averages away, as deviations: two builds differ by a share of the time at
 * each scale, through the layout of their code; no gap follows its shape exactly; and a tiny share
 * of the whole run is below what can be timed. */
static const double LAYOUT = 0.005, MISFIT = 0.1, TINY = 2e-5;

/* A sum of columns: of the whole run, which is column 0, and of the regions. */
typedef struct {
    size_t column;
    double sign;
} summand;

static double sum_row(const double *row, const summand *sum, size_t size)
{
    double total = 0;
    for (size_t i = 0; i < size; i++)
        total += sum[i].sign * row[sum[i].column];
    return total;
}

/* The variance of the values' centre, from their median distance to it, so that a late run or two
 * do not count. Overwrites them. */
static double variance_of_centre(double *values, size_t count)
{
    double n = (double)count, median = tr_quantile(values, count, 0, 0.5);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    return pow(1.4826 * tr_quantile(values, count, 0, 0.5) * n / (n - 1), 2) / n;
}

/* Its variance is that of the runs alone. Sets the old whole run's median. */
static tr_gap measure_gap(const tr_scale_study *s, const tr_scale_runs *scale, const summand *sum,
                          size_t size, double *whole)
{
    const double alpha = 0.5; /* the interval is not used */
    size_t olds = scale->runs[TR_OLD], news = scale->runs[TR_NEW], width = 1 + s->regions;
    g_autofree double *old = g_new0(double, 2 * olds + news);
    double *wholes = old + olds, *new = wholes + olds;
    for (size_t r = 0; r < olds; r++) {
        old[r] = sum_row(scale->rows[TR_OLD] + r * width, sum, size);
        wholes[r] = scale->rows[TR_OLD][r * width];
    }
    for (size_t r = 0; r < news; r++)
        new[r] = sum_row(scale->rows[TR_NEW] + r * width, sum, size) - (s->is_paired ? old[r] : 0);
    tr_shift shift = s->is_paired ? tr_paired_shift(new, MIN(news, TR_MAX_PAIRS), alpha)
                                  : tr_unpaired_shift(old, olds, new, news, alpha);
    *whole = tr_quantile(wholes, olds, 0, 0.5);
    tr_gap gap = {scale->x, tr_quantile(old, olds, 0, 0.5), shift.size,
                  variance_of_centre(new, news)};
    gap.variance += s->is_paired ? 0 : variance_of_centre(old, olds);
    return gap;
}

/* A new array with the gap at each scale. A few runs can agree by chance, so no scale is taken to
 * be steadier, for its size, than all are on average. */
static tr_gap *measure_gaps(const tr_scale_study *s, const summand *sum, size_t size)
{
    tr_gap *gaps = g_new(tr_gap, s->count);
    g_autofree double *wholes = g_new(double, s->count);
    double usual = 0;
    for (size_t i = 0; i < s->count; i++) {
        gaps[i] = measure_gap(s, &s->scales[i], sum, size, &wholes[i]);
        double both = fabs(gaps[i].old) + fabs(gaps[i].old + gaps[i].gap) + TINY * wholes[i];
        usual += gaps[i].variance / (both * both) / (double)s->count;
    }
    for (size_t i = 0; i < s->count; i++) {
        tr_gap *g = &gaps[i];
        g->variance = fmax(g->variance, usual * pow(fabs(g->old) + fabs(g->old + g->gap), 2)) +
                      pow(LAYOUT * g->old, 2) + pow(MISFIT * g->gap, 2) + pow(TINY * wholes[i], 2);
    }
    return gaps;
}

static tr_observation *observe_old(const tr_scale_study *s, const tr_gap *gaps)
{
    tr_observation *points = g_new(tr_observation, s->count);
    for (size_t i = 0; i < s->count; i++)
        points[i] =
            (tr_observation){.at = {{gaps[i].x}}, .value = gaps[i].old, .relative_variance = 1e-4};
    return points;
}

static tr_estimate estimate_old(const tr_scale_study *s, const tr_gap *gaps, const tr_prior *prior)
{
    g_autofree tr_observation *points = observe_old(s, gaps);
    g_autoptr(tr_belief) belief =
        tr_believe(&(tr_kernel){.points = points, .count = s->count}, prior);
    return tr_belief_estimate(belief, &(tr_coordinate){{s->target}});
}

static double forecast_old(const tr_scale_study *s, const tr_gap *gaps, const tr_prior *prior)
{
    return estimate_old(s, gaps, prior).forecast.value;
}

/* The old version at the target. */
typedef struct {
    double whole, doubt;
    double
        *proved; /* by region, and 0 without proved growth; NULL if the whole run's times serve */
} old_forecast;

/* The whole run's times cannot tell that a small region grows steeply. If the regions whose growth
 * is proved pass their forecast, those regions replace it, together with the ones that stay flat.
 */
static old_forecast forecast_whole(const tr_scale_study *s, const tr_gap *whole,
                                   const tr_prior *prior)
{
    tr_estimate own = estimate_old(s, whole, prior);
    g_autofree double *proved = g_new0(double, s->regions + 1);
    double growing = 0, flat = 0;
    for (size_t region = 0; region < s->regions; region++) {
        g_autofree tr_gap *gaps = measure_gaps(s, &(summand){1 + region, 1}, 1);
        g_autofree tr_observation *points = observe_old(s, gaps);
        const tr_observation *last = &points[s->count - 1];
        double growth = tr_proved_growth(&(tr_kernel){.points = points, .count = s->count},
                                         &last->at, &(tr_coordinate){{s->target}});
        if (growth > 0)
            proved[region] = fmin(growth * last->value, forecast_old(s, gaps, prior));
        else if (last->value > points[0].value / 2)
            flat += last->value;
        growing += proved[region];
    }
    if (!(growing > own.forecast.value))
        return (old_forecast){own.forecast.value, own.doubt};
    /* That uses up some of the room that the doubt had left above the forecast. */
    double lift = log((growing + flat) / own.forecast.value);
    return (old_forecast){growing + flat, fmax(own.doubt - lift, own.doubt / 2),
                          g_steal_pointer(&proved)};
}

/* The gap of the whole run at the target: a forecast, plus a normal law. */
typedef struct {
    tr_gap_forecast forecast;
    double rest, rest_variance;
} total_gap;

static double quantile_of(const total_gap *t, double share)
{
    return t->rest + tr_gap_quantile(&t->forecast, share, t->rest_variance);
}

static void find_reshaped(const tr_scale_study *s, const tr_prior *prior, GArray *found)
{
    for (size_t region = 0; region < s->regions; region++) {
        g_autofree tr_gap *gaps = measure_gaps(s, &(summand){1 + region, 1}, 1);
        double chance = CHANGE_PRIOR / (double)s->regions;
        if (tr_forecast_gap(gaps, s->count, s->target, 0, chance).reshaped < 0.5)
            continue;
        double old = forecast_old(s, gaps, prior);
        tr_gap_forecast f = tr_forecast_gap(gaps, s->count, s->target, old, chance);
        g_array_append_vals(found, &(tr_region_outlook){region, old, tr_gap_quantile(&f, 0.5, 0)},
                            1);
    }
}

static bool cancel(const tr_scale_study *s, const tr_region_outlook *a, const tr_region_outlook *b)
{
    if (a->gap * b->gap >= 0)
        return false;
    g_autofree tr_gap *gaps =
                          measure_gaps(s, (summand[]){{1 + a->region, 1}, {1 + b->region, 1}}, 2),
                      *first = measure_gaps(s, &(summand){1 + a->region, 1}, 1);
    size_t last = s->count - 1;
    return fabs(gaps[last].gap) < fabs(first[last].gap) / 2 &&
           tr_forecast_gap(gaps, s->count, s->target, 0, CHANGE_PRIOR).reshaped < 0.5;
}

/* A region that was renamed would only add its noise to the sum. */
static void drop_renamed(const tr_scale_study *s, GArray *found)
{
    enum { MAX_TRIED = 32 };
    const tr_region_outlook *all = (tr_region_outlook *)(void *)found->data;
    for (guint i = found->len <= MAX_TRIED ? found->len : 0; i-- > 1;) {
        for (guint other = 0; other < i; other++) {
            if (cancel(s, &all[i], &all[other])) {
                g_array_remove_index(g_array_remove_index(found, i--), other);
                break;
            }
        }
    }
}

/* Adds a gap that is the same share of `base` at every scale, where `base` reaches `at_target`. */
static void add_share(total_gap *t, const tr_gap *gaps, const tr_gap *base, size_t count,
                      double at_target)
{
    double weight = 0, weighted = 0;
    for (size_t i = 0; i < count; i++) {
        weight += base[i].old * base[i].old / gaps[i].variance;
        weighted += base[i].old * gaps[i].gap / gaps[i].variance;
    }
    if (weight > 0) {
        t->rest += weighted * at_target / weight;
        t->rest_variance += at_target * at_target / weight;
    }
}

/* A region that makes up the forecast changes by its own factor, and not by that of those that make
 * up the measurements. `rest` is the whole run less the regions that are accounted for. */
static void add_shares_by_growth(total_gap *t, const tr_scale_study *s, const old_forecast *old,
                                 GArray *rest)
{
    g_autofree bool *is_done = g_new0(bool, 1 + s->regions);
    for (size_t i = 0; i < rest->len; i++)
        is_done[g_array_index(rest, summand, i).column] = true;
    double left = old->whole;
    for (size_t region = 0; region < s->regions; region++) {
        if (old->proved[region] == 0)
            continue;
        g_autofree tr_gap *gaps = measure_gaps(s, &(summand){1 + region, 1}, 1);
        const tr_gap *last = &gaps[s->count - 1];
        if (!is_done[1 + region] && last->gap < -last->old / 2)
            continue; /* its time may have moved to another name, with which it has to cancel */
        left -= old->proved[region];
        if (is_done[1 + region])
            continue;
        add_share(t, gaps, gaps, s->count, old->proved[region]);
        g_array_append_vals(rest, &(summand){1 + region, -1}, 1);
    }
    g_autofree tr_gap *gaps = measure_gaps(s, (summand *)(void *)rest->data, rest->len);
    add_share(t, gaps, gaps, s->count, left);
}

static total_gap gap_by_regions(const tr_scale_study *s, const tr_prior *prior, const GArray *found,
                                const tr_gap *whole, const old_forecast *old)
{
    g_autofree summand *sum = g_new(summand, found->len);
    g_autoptr(GArray) rest = g_array_new(false, false, sizeof(summand));
    for (size_t i = 0; i < found->len; i++) {
        sum[i] = (summand){1 + g_array_index(found, tr_region_outlook, i).region, 1};
        g_array_append_vals(rest, &(summand){sum[i].column, -1}, 1);
    }
    g_array_append_vals(rest, &(summand){0, 1}, 1);
    g_autofree tr_gap *gaps = measure_gaps(s, sum, found->len);
    total_gap t = {tr_forecast_gap(gaps, s->count, s->target, forecast_old(s, gaps, prior),
                                   CHANGE_PRIOR / (double)s->regions)};
    if (old->proved) {
        add_shares_by_growth(&t, s, old, rest);
    } else {
        g_autofree tr_gap *others = measure_gaps(s, (summand *)(void *)rest->data, rest->len);
        add_share(&t, others, whole, s->count, old->whole);
    }
    return t;
}

/* No cost falls to 0. */
static const double MIN_CHANGE = -0.999;

/* The old version's forecast is in doubt too, so each end of the interval divides by what suits it
 * least. The whole interval has to be beyond the threshold, since a forecast leans on its priors.
 */
static void conclude(tr_scale_verdict *v, const total_gap *t, double doubt, double threshold,
                     double alpha)
{
    double below = tr_gap_below(&t->forecast, -t->rest, t->rest_variance),
           low = quantile_of(t, alpha / 2) / v->old, high = quantile_of(t, 1 - alpha / 2) / v->old;
    v->change = fmax(quantile_of(t, 0.5) / v->old, MIN_CHANGE);
    v->low = fmax(low * exp(copysign(doubt, -low)), MIN_CHANGE);
    v->high = fmax(high * exp(copysign(doubt, high)), MIN_CHANGE);
    v->p = 2 * fmin(below, 1 - below);
    v->verdict = v->low > threshold                  ? TR_SLOWER
                 : v->high < 1 / (1 + threshold) - 1 ? TR_FASTER
                                                     : TR_INCONCLUSIVE;
}

/* Finding no change does not show that there is none, so the interval takes in what the noise may
 * hide. */
static void allow_for_hidden(tr_scale_verdict *v, double deviation, double threshold)
{
    v->low = fmax(fmin(v->low, v->change - 2 * deviation), MIN_CHANGE);
    v->high = fmax(v->high, v->change + 2 * deviation);
    if (v->low >= 1 / (1 + threshold) - 1 && v->high <= threshold)
        v->verdict = TR_UNCHANGED;
}

tr_scale_verdict tr_judge_at_scale(const tr_scale_study *s, double threshold, double alpha)
{
    g_auto(tr_prior) prior =
        tr_prior_for(&(tr_models){.dimensions = 1, .parameters = {s->parameter}}, 0);
    g_autofree tr_gap *whole = measure_gaps(s, &(summand){0, 1}, 1);
    old_forecast old = forecast_whole(s, whole, &prior);
    tr_scale_verdict v = {.old = old.whole,
                          .regions = g_array_new(false, false, sizeof(tr_region_outlook))};
    conclude(&v, &(total_gap){tr_forecast_gap(whole, s->count, s->target, v.old, CHANGE_PRIOR)},
             old.doubt, threshold, alpha);
    find_reshaped(s, &prior, v.regions);
    drop_renamed(s, v.regions);
    if (v.regions->len > 0) {
        tr_scale_verdict by_regions = v;
        total_gap t = gap_by_regions(s, &prior, v.regions, whole, &old);
        conclude(&by_regions, &t, old.doubt, threshold, alpha);
        if (by_regions.verdict == TR_SLOWER || v.verdict == TR_INCONCLUSIVE)
            v = by_regions;
    }
    if (v.verdict == TR_INCONCLUSIVE)
        allow_for_hidden(&v, tr_hidden_gap(whole, s->count, s->target) / v.old, threshold);
    g_free(old.proved);
    return v;
}
