/* Near any scale, a real program is close to a + b * x^power, but a and b change as the scale does.
 *
 * On log-log axes that formula has a slope between 0 and the power, and the slope says how the
 * curve goes on: towards the power if that is above 0, and otherwise towards 0. So an extended
 * Kalman filter with a level and a slope can follow it, while both also walk at random. There is a
 * filter for each power and each kind of walk. They are weighed by the prior of their power, and by
 * how well they foresaw the last few points. No filter turns upwards unless the measurements have.
 */
#include "analysis/model/bayes/trend.h"

#include "analysis/model/bayes/normal.h"

/* The power 0 stands for log x. More resources share the work out, or add slowly growing costs; a
 * larger problem mostly takes time in proportion. */
static const struct {
    double power, for_resource, for_size;
} POWERS[] = {{-1, 0.4, 0.01}, {-0.5, 0.15, 0.01}, {0, 0.23, 0.02}, {0.5, 0.14, 0.02},
              {1, 0.05, 0.76}, {1.5, 0.01, 0.06},  {2, 0.01, 0.06}, {3, 0.01, 0.06}};

/* Deviations: of each point, and of the level's and the slope's walk while x grows e-fold. */
typedef struct {
    double white, level, slope;
} roughness;

/* Curves that bend and curves that jump, each slightly or more; and those so wild that their last
 * step says nothing of the next. */
static const roughness ROUGHNESSES[] = {{0.005, 0.01, 0.05},  {0.01, 0.02, 0.1},
                                        {0.02, 0.075, 0.015}, {0.035, 0.15, 0.03},
                                        {1, 2, 0.3},          {1, 4, 1}};

/* While x grows e-fold, a filter's record fades by e^-FORGETTING, and the part of its slope that
 * its formula cannot have by e^-SETTLING. */
static const double FORGETTING = 0.7, SETTLING = 2;
static const double STEEPEST_LOG = 0.5; /* the largest slope that counts as that of a + b log x */
static const double SLOPE_SLACK = 0.05;

enum { KINDS = G_N_ELEMENTS(ROUGHNESSES) };
G_STATIC_ASSERT(G_N_ELEMENTS(POWERS) * KINDS == TR_MAX_TREND_LAWS);

typedef struct {
    double power;
    roughness variance;
    double level, slope;
    double level_variance, covariance, slope_variance;
    double prior, log_likelihood, recent_log_likelihood, weight;
} filter;

struct tr_trend {
    double sign; /* of the logarithms: -1 for a rate */
    tr_coordinate end;
    double log_evidence;
    double ceiling; /* of the levels beyond the end */
    size_t filter_count, count;
    filter filters[TR_MAX_TREND_LAWS];
    struct {
        double u, level; /* log x, and the best filter's level there */
    } path[];
};

/* What a move along log x does to every filter of one power. */
typedef struct {
    double distance, growth, gain, settling;
} move;

static move move_of(double power, double distance)
{
    double growth = exp(power * distance);
    return (move){distance, growth, power == 0 ? distance : (growth - 1) / power,
                  exp(-SETTLING * distance)};
}

/* `by_level` and `by_slope` say how the new level and slope depend on the old slope. */
static void spread(filter *f, double h, double by_level, double by_slope)
{
    f->level_variance += by_level * (2 * f->covariance + by_level * f->slope_variance) +
                         f->variance.level * h + f->variance.slope * h * h * h / 3;
    f->covariance =
        by_slope * (f->covariance + by_level * f->slope_variance) + f->variance.slope * h * h / 2;
    f->slope_variance = by_slope * by_slope * f->slope_variance + f->variance.slope * h;
}

static void advance(filter *f, const move *m)
{
    double steepest = f->power == 0 ? STEEPEST_LOG : f->power,
           own = CLAMP(f->slope, MIN(steepest, 0), MAX(steepest, 0)), excess = f->slope - own;
    double ratio = MAX(1 + own * m->gain, MIN(m->growth, 1)), /* as it is, but for rounding */
        carried = (1 - m->settling) / SETTLING;
    f->level += log(ratio) + excess * carried;
    f->slope = own * m->growth / ratio + excess * m->settling;
    if (excess != 0)
        spread(f, m->distance, carried, m->settling);
    else
        spread(f, m->distance, MIN(m->gain / ratio, m->distance),
               MIN(m->growth / (ratio * ratio), 1));
}

/* Returns the value's log likelihood, by Student's t with four degrees of freedom, so that one
 * surprise does not rule a filter out. Like all log weights here, it lacks the normal law's factor.
 */
static double observe(filter *f, double value, double variance)
{
    const double peak_over_normal = 0.94;
    double total = f->level_variance + variance + f->variance.white, off = value - f->level,
           level_gain = f->level_variance / total, slope_gain = f->covariance / total,
           tail = 1 + off * off / total / 4;
    f->level += level_gain * off;
    f->slope += slope_gain * off;
    f->slope_variance -= slope_gain * f->covariance;
    f->covariance *= 1 - level_gain;
    f->level_variance *= 1 - level_gain;
    return log(peak_over_normal / (sqrt(total * tail) * tail * tail));
}

/* The first slope may be anywhere between 0 and the power. */
static filter start_filter(size_t index, tr_axis_kind kind, double value, double variance)
{
    size_t p = index / KINDS;
    roughness r = ROUGHNESSES[index % KINDS];
    double middle = (POWERS[p].power == 0 ? STEEPEST_LOG : POWERS[p].power) / 2,
           of_size = kind == TR_AXIS_SIZE       ? 1
                     : kind == TR_AXIS_RESOURCE ? 0
                                                : 0.5;
    return (filter){
        .power = POWERS[p].power,
        .variance = {r.white * r.white, r.level * r.level, r.slope * r.slope},
        .level = value,
        .slope = middle,
        .level_variance = variance + r.white * r.white,
        .slope_variance = middle * middle + SLOPE_SLACK,
        .prior = (of_size * POWERS[p].for_size + (1 - of_size) * POWERS[p].for_resource) / KINDS};
}

/* Takes filters of one power along the line, and leaves the last one's levels in the path. */
static void run_filters(tr_trend *t, filter *first, const filter *end, const tr_observation *line)
{
    t->path[0].level = first->level;
    for (size_t i = 1; i < t->count; i++) {
        double h = t->path[i].u - t->path[i - 1].u, memory = exp(-FORGETTING * h),
               value = t->sign * log(line[i].value);
        move m = move_of(first->power, h);
        for (filter *f = first; f < end; f++) {
            if (i == 1) { /* the slope is still too vague to say how it bends */
                f->level += f->slope * h;
                spread(f, h, h, 1);
            } else {
                advance(f, &m);
            }
            double log_likelihood = observe(f, value, line[i].relative_variance);
            f->log_likelihood += log_likelihood;
            f->recent_log_likelihood = memory * f->recent_log_likelihood + log_likelihood;
            t->path[i].level = f->level;
        }
    }
}

/* Keeps the filters that matter, and returns the best one's former index. */
static size_t weigh_filters(tr_trend *t)
{
    const double level_density = 0.85; /* of the first value, as for a constant hypothesis */
    double top = -INFINITY, recent_top = -INFINITY, evidence = 0, total = 0;
    size_t best = 0;
    for (const filter *f = t->filters; f < t->filters + TR_MAX_TREND_LAWS; f++) {
        top = MAX(top, f->log_likelihood);
        recent_top = MAX(recent_top, f->recent_log_likelihood);
    }
    for (size_t i = 0; i < TR_MAX_TREND_LAWS; i++) {
        filter *f = &t->filters[i];
        evidence += f->prior * exp(f->log_likelihood - top);
        f->weight = f->prior * exp(f->recent_log_likelihood - recent_top);
        best = f->weight > t->filters[best].weight ? i : best;
    }
    t->log_evidence = top + log(level_density * evidence);
    double least = t->filters[best].weight / 1000;
    for (size_t i = 0; i < TR_MAX_TREND_LAWS; i++) {
        if (t->filters[i].weight < least)
            continue;
        total += t->filters[i].weight;
        t->filters[t->filter_count++] = t->filters[i];
    }
    for (size_t i = 0; i < t->filter_count; i++)
        t->filters[i].weight /= total;
    return best;
}

/* A cost that has halved and is still falling gives no reason to expect a rise. */
static double find_ceiling(const tr_observation *line, size_t count, double sign)
{
    double last = sign * log(line[count - 1].value), highest = last;
    for (size_t i = 0; i < count; i++)
        highest = fmax(highest, sign * log(line[i].value));
    return last < sign * log(line[count - 2].value) && last < highest - M_LN2 ? last : INFINITY;
}

tr_trend *tr_follow_trend(const tr_observation *line, size_t count, tr_trend_axis axis)
{
    tr_trend *t = g_malloc(sizeof *t + count * sizeof *t->path);
    t->sign = axis.is_rate ? -1 : 1;
    t->end = line[count - 1].at;
    t->ceiling = find_ceiling(line, count, t->sign);
    t->filter_count = 0;
    t->count = count;
    for (size_t i = 0; i < count;
         i++) { /* only the first can be 0, which stands at half the second */
        double x = line[i].at.x[axis.parameter];
        t->path[i].u = log(x > 0 ? x : line[1].at.x[axis.parameter] / 2);
    }
    double first = t->sign * log(line->value);
    for (size_t i = 0; i < TR_MAX_TREND_LAWS; i++)
        t->filters[i] = start_filter(i, axis.kind, first, line->relative_variance);
    for (filter *f = t->filters; f < t->filters + TR_MAX_TREND_LAWS; f += KINDS)
        run_filters(t, f, f + KINDS, line);
    filter best = start_filter(weigh_filters(t), axis.kind, first, line->relative_variance);
    run_filters(t, &best, &best + 1, line);
    return t;
}

void tr_trend_free(tr_trend *trend)
{
    g_free(trend);
}

double tr_trend_log_evidence(const tr_trend *trend)
{
    return trend->log_evidence;
}

const tr_coordinate *tr_trend_end(const tr_trend *trend)
{
    return &trend->end;
}

/* Up to the last point, all filters share the best one's path, and leave it over the last gap. */
static void interpolate(const tr_trend *t, double u, tr_law *laws)
{
    const double steepest = 3; /* before the first point */
    size_t gap = 1;
    while (t->path[gap].u < u)
        gap++;
    double from = t->path[gap - 1].u, to = t->path[gap].u, away = fmin(fabs(u - from), to - u);
    for (size_t i = 0; i < t->filter_count; i++) {
        const filter *f = &t->filters[i];
        double start = t->path[gap - 1].level,
               end = gap + 1 == t->count ? f->level : t->path[gap].level,
               slope = (end - start) / (to - from),
               variance = f->level_variance + f->variance.white + f->slope_variance * away * away;
        slope = u < from ? CLAMP(slope, -steepest, steepest) : slope;
        laws[i] = (tr_law){f->weight, t->sign * (start + slope * (u - from)),
                           fmin(variance, TR_MAX_VARIANCE)};
    }
}

size_t tr_trend_laws(const tr_trend *t, double x, double other, tr_law *laws)
{
    const double farthest = 80; /* in e-folds; it keeps x^3 finite */
    double u = x > 0 ? log(x) : t->path[0].u - M_LN2, last = t->path[t->count - 1].u,
           h = fmin(u - last, farthest), other_h = log(other) - last;
    if (h <= 0) {
        interpolate(t, u, laws);
        return t->filter_count;
    }
    double correlation =
        other_h > 0
            ? tr_slope_walk_covariance(h, other_h) /
                  sqrt(tr_slope_walk_covariance(h, h) * tr_slope_walk_covariance(other_h, other_h))
            : 0;
    move m = {0};
    for (size_t i = 0; i < t->filter_count; i++) {
        filter f = t->filters[i], there = f;
        if (i == 0 || f.power != t->filters[i - 1].power)
            m = move_of(f.power, h);
        advance(&f, &m);
        laws[i] = (tr_law){f.weight, t->sign * fmin(f.level, t->ceiling),
                           fmin(f.level_variance + f.variance.white, TR_MAX_VARIANCE)};
        if (correlation > 0) {
            move further = move_of(f.power, fmin(other_h, farthest));
            advance(&there, &further);
            laws[i].covariance = correlation * sqrt(fmin(f.level_variance, TR_MAX_VARIANCE) *
                                                    fmin(there.level_variance, TR_MAX_VARIANCE));
        }
    }
    return t->filter_count;
}

/* A filter with a faster power only has to rise at all. Any other has to be steeper already. */
double tr_trend_faster(const tr_trend *t, tr_growth bound)
{
    const tr_normal *normal = tr_normal_table();
    double bound_slope = bound.power + bound.log / fmax(t->path[t->count - 1].u, 1), chance = 0;
    for (const filter *f = t->filters; f < t->filters + t->filter_count; f++) {
        tr_growth own = {f->power, f->power == 0};
        bool is_faster = t->sign > 0 && f->power >= 0 && tr_growth_compare(own, bound) > 0;
        double lead = t->sign * f->slope - (is_faster ? fmin(bound_slope, 0) : bound_slope);
        chance += f->weight * tr_normal_at(normal, lead / sqrt(f->slope_variance)).below;
    }
    return chance;
}
