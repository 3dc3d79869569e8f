/* In logarithms, each side of a knee is a weighted mean: of log y on the flat side, and of
 * log y - power * log x on the other. Running sums give both for every gap between two points. */
#include "analysis/model/bayes/knee.h"

#include "analysis/model/bayes/normal.h"

/* A single point above the knee cannot tell the power, so the prior has to. */
static const struct {
    double power, prior;
} POWERS[] = {{1, 0.1}, {-1, 0.03}, {2, 0.005}, {3, 0.002}};

/* The prior density of the flat side's logarithm, as for a constant among the hypotheses. */
static const double LEVEL_DENSITY = 0.34;

/* A weighted mean, updated by Welford's method. */
typedef struct {
    double weight, mean, squares;
} average;

static average add(average a, double value, double weight)
{
    double total = a.weight + weight, off = value - a.mean, move = off * weight / total;
    return (average){total, a.mean + move, a.squares + a.weight * off * move};
}

typedef struct {
    size_t count;
    double *u, *y, *weights; /* log x and log y */
    average *from;           /* of each point and those after it */
    double white_variance, shared_log_weight, floor;
    GArray *knees;
} search;

/* The knee lies between the points gap - 1 and gap. Beforehand, all places are equally likely. */
static void try_gap(const search *s, size_t gap, average before, double power, double prior)
{
    average flat = power > 0 ? before : s->from[gap], sloped = power > 0 ? s->from[gap] : before;
    double log_weight = s->shared_log_weight - (flat.squares + sloped.squares) / 2;
    if (!(log_weight > s->floor))
        return;
    const tr_normal *normal = tr_normal_table();
    double place = (flat.mean - sloped.mean) / power,
           deviation = sqrt(1 / flat.weight + 1 / sloped.weight) / fabs(power),
           in_gap = tr_normal_at(normal, (s->u[gap] - place) / deviation).below -
                    tr_normal_at(normal, (s->u[gap - 1] - place) / deviation).below,
           density = prior * LEVEL_DENSITY / (fabs(power) * (s->u[s->count - 1] - s->u[0]));
    log_weight += log(2 * G_PI * density * in_gap / sqrt(flat.weight * sloped.weight));
    tr_knee knee = {power,           flat.mean,         sloped.mean,
                    1 / flat.weight, 1 / sloped.weight, s->white_variance,
                    log_weight};
    if (log_weight > s->floor)
        g_array_append_val(s->knees, knee);
}

/* The flat side needs two points, and so does the side that comes first. */
static void try_power(const search *s, double power, double prior)
{
    double first_power = fmin(power, 0), second_power = fmax(power, 0);
    average after = {0}, before = {0};
    for (size_t i = s->count; i-- > 0;)
        s->from[i] = after = add(after, s->y[i] - second_power * s->u[i], s->weights[i]);
    for (size_t gap = 1; gap + (power < 0) < s->count; gap++) {
        before = add(before, s->y[gap - 1] - first_power * s->u[gap - 1], s->weights[gap - 1]);
        if (gap >= 2)
            try_gap(s, gap, before, power, prior);
    }
}

GArray *tr_weigh_knees(const tr_evidence *e, double floor)
{
    size_t n = e->count;
    g_autofree double *columns = g_new(double, 3 * n);
    g_autofree average *from = g_new(average, n);
    search s = {n,
                columns,
                columns + n,
                columns + 2 * n,
                from,
                .floor = floor,
                .knees = g_array_new(false, false, sizeof(tr_knee))};
    if (e->dimensions > 1 || e->holds_forecasts || n < 4 || e->points[0].at.x[0] == 0)
        return s.knees;
    for (size_t i = 0; i < n; i++) {
        s.u[i] = log(e->points[i].at.x[0]);
        s.y[i] = log(e->points[i].value);
    }
    tr_white_noise noises[TR_MAX_NOISES];
    for (size_t i = 0, count = tr_list_noises(e, noises); i < count; i++) {
        s.white_variance = noises[i].variance;
        s.shared_log_weight = tr_weigh_points(e, noises[i], s.weights);
        for (size_t p = 0; s.shared_log_weight > floor && p < G_N_ELEMENTS(POWERS); p++)
            try_power(&s, POWERS[p].power, POWERS[p].prior);
    }
    return s.knees;
}

double tr_knee_place(const tr_knee *knee)
{
    return exp((knee->level - knee->offset) / knee->power);
}

tr_formula tr_knee_formula(const tr_knee *knee, bool is_above)
{
    if (is_above != (knee->power > 0))
        return (tr_formula){.constant = exp(knee->level)};
    return (tr_formula){.count = 1, .terms = {{exp(knee->offset), {{knee->power, 0}}}}};
}

tr_law tr_knee_law(const tr_knee *knee, double x, double other)
{
    double sloped = knee->offset + knee->power * log(x);
    bool is_flat = sloped < knee->level,
         other_is_flat = knee->offset + knee->power * log(other) < knee->level;
    double variance = is_flat ? knee->level_variance : knee->offset_variance;
    return (tr_law){.mean = is_flat            ? knee->level
                            : isfinite(sloped) ? sloped
                                               : NAN,
                    .variance = variance + knee->white_variance,
                    .covariance = is_flat == other_is_flat ? variance : 0};
}
