/* A history is a level plus noise. The level wanders, as a random walk, and now and then it steps.
 *
 * A Kalman filter from the left and one from the right give the level on either side of every gap,
 * and so the odds of a step there: the more the level wanders, the fewer points each side may
 * average. For each of a few strengths of wander, steps are added, moved and removed by their odds.
 * The strength that explains the history best, steps and all, wins; so the history itself says what
 * is a step in it. Two alternating levels are made one beforehand, and steps that only finish a
 * jump are joined to it afterwards. */
#include "analysis/change/steps.h"

#include <math.h>
#include <string.h>

#include "analysis/change/modes.h"
#include "analysis/change/noise.h"

/* The variance that the level gains with each point, as a share of the noise's. A strong wander
 * leaves only sharp steps, and those found with it start the search with the next. */
static const double WANDERS[] = {4, 0.5, 0.1, 0.02, 0.004, 0};

/* What is believed beforehand: the steps in a history, though a long one has more; and in nats, the
 * cost of a step in a long one, and that of any wander against none. */
static const double USUAL_STEPS = 1.5, HIGHEST_STEP_COST = 5, WANDER_COST = 6;
/* The factor by which a mean is less certain because neighbours' noise is alike, by about 0.16. */
static const double MEMORY = 1.65;
/* In deviations: a point that is clearly off a level, and a tilt that is clearly there. */
static const double FAR_SIGMAS = 3.5, TILT_SIGMAS = 2.5;
static const double USUAL_STEP_SIGMAS = 4;

typedef struct {
    double mean, variance;
} level;

typedef struct {
    const double *y;
    size_t count;
    tr_noise noise;
    double wander, step_cost; /* the latter in nats */
    level *left, *right;      /* by the points of a stretch up to each one, and from it on */
    bool *starts; /* of the stretches between steps; the place past the end is one too */
    double *odds; /* of the step at a start, as a logarithm */
} history;

static inline level update(const history *h, level l, size_t i)
{
    double prior = l.variance + h->wander * h->noise.usual[i],
           gain = prior / (prior + h->noise.variance[i]);
    return (level){l.mean + gain * (h->y[i] - l.mean), gain * h->noise.variance[i]};
}

/* Both at once, since each has to wait for its divisions. */
static void filter(const history *h, size_t first, size_t end)
{
    level left = {h->y[first], h->noise.variance[first]},
          right = {h->y[end - 1], h->noise.variance[end - 1]};
    h->left[first] = left;
    h->right[end - 1] = right;
    for (size_t i = first + 1, j = end - 1; j-- > first; i++) {
        h->left[i] = left = update(h, left, i);
        h->right[j] = right = update(h, right, j);
    }
}

static inline double spread_at(const history *h, size_t at)
{
    return h->left[at - 1].variance + h->right[at].variance + h->wander * h->noise.usual[at];
}

/* A new benchmark is often unsettled, so a first level of four or five points counts as vague. */
static double log_evidence(const history *h, size_t at)
{
    double unsettled = at < TR_SHORTEST_LEVEL + 2 ? 2.5 : 0, usual = h->noise.usual[at],
           spread = spread_at(h, at) + unsettled * usual,
           jump = h->right[at].mean - h->left[at - 1].mean;
    return (jump * jump / spread / MEMORY -
            log1p(USUAL_STEP_SIGMAS * USUAL_STEP_SIGMAS * usual / spread)) /
           2;
}

/* Of a step at the best gap of a stretch, or right beside it. */
static double log_odds(const history *h, size_t first, size_t at, size_t end)
{
    enum { BESIDE = 2 };
    double own = log_evidence(h, at), sum = 1;
    for (size_t gap = MAX(at - BESIDE, first + TR_SHORTEST_LEVEL);
         gap <= MIN(at + BESIDE, end - TR_SHORTEST_LEVEL); gap++)
        sum += gap == at ? 0 : exp(fmin(log_evidence(h, gap) - own, 0));
    return own + log(sum) - h->step_cost;
}

/* The best gap of a stretch that has been filtered; 0 if it is too short. */
static size_t best_gap(const history *h, size_t first, size_t end)
{
    size_t best = 0;
    double most = -1;
    for (size_t at = first + TR_SHORTEST_LEVEL; at + TR_SHORTEST_LEVEL <= end; at++) {
        double jump = h->right[at].mean - h->left[at - 1].mean,
               score = jump * jump / spread_at(h, at);
        best = score > most ? at : best;
        most = MAX(most, score);
    }
    return best;
}

static size_t next_start(const history *h, size_t after)
{
    return (size_t)((bool *)memchr(h->starts + after + 1, true, h->count - after) - h->starts);
}

/* A level that goes up and comes back shows little at either gap until the other is there, so
 * doubtful steps are let in as well. */
static void add_steps(const history *h)
{
    const double doubtful = -h->step_cost / 2;
    for (size_t first = 0; first < h->count;) {
        size_t end = next_start(h, first);
        filter(h, first, end);
        size_t at = best_gap(h, first, end);
        if (at > 0 && log_odds(h, first, at, end) > doubtful)
            h->starts[at] = true;
        else
            first = end;
    }
}

/* Gives each step the best place between its neighbours, and its odds there. */
static void move_steps(const history *h)
{
    for (size_t first = 0, at = 0; (at = next_start(h, first)) < h->count;) {
        size_t end = next_start(h, at);
        filter(h, first, end);
        h->starts[at] = false;
        at = best_gap(h, first, end);
        h->starts[at] = true;
        h->odds[at] = log_odds(h, first, at, end);
        first = at;
    }
}

/* Of neighbours that both fall short, only the weaker goes, since the other may then hold. */
static bool remove_steps(const history *h)
{
    bool removed = false;
    for (size_t at = next_start(h, 0), after = 0; at < h->count; at = after) {
        after = next_start(h, at);
        if (h->odds[at] < 0 && (after == h->count || h->odds[at] <= h->odds[after])) {
            h->starts[at] = false;
            removed = true;
            after = after < h->count ? next_start(h, after) : after;
        }
    }
    return removed;
}

/* Minus the logarithm of the history's probability. Correlated points hold less evidence each. */
static double cost(const history *h)
{
    double squares = 0, product = 1, logs = 0, steps = 0;
    level l = {h->y[0], h->noise.variance[0]};
    for (size_t i = 1; i < h->count; i++) {
        double off = h->y[i] - l.mean,
               spread = l.variance + h->wander * h->noise.usual[i] + h->noise.variance[i];
        double ratio = h->starts[i] ? 1 + USUAL_STEP_SIGMAS * USUAL_STEP_SIGMAS *
                                              h->noise.usual[i] / h->noise.variance[i]
                                    : spread / h->noise.variance[i];
        squares += h->starts[i] ? 0 : off * off / spread;
        steps += h->starts[i];
        product *= ratio;
        if (product > 1e100) {
            logs += log(product);
            product = 1;
        }
        l = h->starts[i] ? (level){h->y[i], h->noise.variance[i]} : update(h, l, i);
    }
    return (squares + logs + log(product)) / 2 / MEMORY + steps * h->step_cost +
           (h->wander > 0) * WANDER_COST;
}

static void choose_steps(history *h)
{
    g_autofree bool *best = g_new0(bool, h->count + 1);
    double least = INFINITY, its_wander = 0;
    for (size_t w = 0; w < G_N_ELEMENTS(WANDERS); w++) {
        h->wander = WANDERS[w];
        add_steps(h);
        do
            move_steps(h);
        while (remove_steps(h));
        double own = cost(h);
        if (own < least || w == 0) {
            least = own;
            its_wander = h->wander;
            memcpy(best, h->starts, h->count + 1);
        }
    }
    h->wander = its_wander;
    memcpy(h->starts, best, h->count + 1);
    for (size_t first = 0; first < h->count; first = next_start(h, first))
        filter(h, first, next_start(h, first));
}

/* A few points between two steps that are still on their way, and no level of their own. */
static bool is_settling(const history *h, size_t first, size_t end)
{
    enum { LONGEST = 2 * TR_SHORTEST_LEVEL };
    if (end == h->count || end - first > LONGEST)
        return false;
    double n = (double)(end - first), middle = (n - 1) / 2, tilt = 0,
           next = h->right[end].mean - h->left[end - 1].mean;
    for (size_t i = first; i < end; i++)
        tilt += ((double)(i - first) - middle) * h->y[i];
    return copysign(1, next) * tilt >
           TILT_SIGMAS * sqrt(h->noise.usual[first] * n * (n * n - 1) / 12);
}

/* A jump that takes a few commits may be found anywhere along it. The first of them is to blame,
 * unless a later one makes two thirds of the jump: what came before that may be a mere outlier. */
static size_t start_of_jump(const history *h, size_t first, size_t at, size_t end, double after)
{
    double before = h->left[at - 1].mean, size = fabs(after - before),
           sign = copysign(1, after - before), far = FAR_SIGMAS * sqrt(h->noise.usual[at]);
    while (size > 2 * far && at + 1 < end && sign * (h->y[at] - before) < far / 2)
        at++;
    for (; at > first + 2; at--) {
        double moved = sign * (h->y[at - 1] - h->left[at - 2].mean);
        if (moved < far || moved > size)
            break;
    }
    for (size_t i = at; size > 2 * far && i < MIN(at + TR_SHORTEST_LEVEL, end); i++) {
        bool is_still_near = sign * (h->y[i - 1] - before) < size / 3;
        if (is_still_near && sign * (h->y[i] - h->y[i - 1]) > 2 * size / 3)
            return i;
    }
    return at;
}

static void add_confirmed(GArray *steps, const history *h)
{
    for (size_t first = 0, at = 0; (at = next_start(h, first)) < h->count;) {
        size_t settled = at;
        while (is_settling(h, settled, next_start(h, settled)))
            settled = next_start(h, settled);
        double after = h->right[settled].mean;
        at = start_of_jump(h, first, at, next_start(h, at), after);
        g_array_append_vals(steps, &(tr_step){at, h->left[at - 1].mean, after, true}, 1);
        first = settled;
    }
}

/* The longest run of last points, too short for a level, that are all far off on one side. */
static void add_suspect(GArray *steps, const history *h)
{
    for (size_t at = h->count - (TR_SHORTEST_LEVEL - 1); at < h->count; at++) {
        level l = h->left[at - 1];
        double reach = FAR_SIGMAS * sqrt(l.variance + (1 + h->wander * (double)(h->count - at)) *
                                                          h->noise.usual[at]);
        double low = INFINITY, high = -INFINITY, sum = 0;
        for (size_t i = at; i < h->count; i++) {
            low = fmin(low, h->y[i]);
            high = fmax(high, h->y[i]);
            sum += h->y[i];
        }
        if (low > l.mean + reach || high < l.mean - reach) {
            g_array_append_vals(steps, &(tr_step){at, l.mean, sum / (double)(h->count - at), false},
                                1);
            return;
        }
    }
}

/* Times change by factors, so positive values are taken as logarithms; others are scaled to
 * about 1. */
GArray *tr_find_steps(const double *values, size_t count)
{
    GArray *steps = g_array_new(false, false, sizeof(tr_step));
    double least = INFINITY, size = DBL_MIN;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, values[i]);
        size = MAX(size, fabs(values[i]));
    }
    G_STATIC_ASSERT(TR_SHORTEST_HISTORY == 2 * TR_SHORTEST_LEVEL);
    if (count < TR_SHORTEST_HISTORY)
        return steps;
    g_autofree double *y = g_new(double, 4 * count);
    g_autofree level *filtered = g_new(level, 2 * count);
    g_autofree bool *starts = g_new0(bool, count + 1);
    for (size_t i = 0; i < count; i++)
        y[i] = least > 0 ? log(values[i]) : values[i] / size;
    tr_fold_modes(y, count);
    history h = {.y = y,
                 .count = count,
                 .noise = {y + count, y + 2 * count},
                 .left = filtered,
                 .right = filtered + count,
                 .starts = starts,
                 .odds = y + 3 * count};
    starts[0] = starts[count] = true;
    h.step_cost = fmin(log((double)count / USUAL_STEPS), HIGHEST_STEP_COST);
    tr_estimate_noise(&h.noise, y, count);
    choose_steps(&h);
    add_confirmed(steps, &h);
    add_suspect(steps, &h);
    for (size_t i = 0; i < steps->len; i++) {
        tr_step *step = &g_array_index(steps, tr_step, i);
        step->before = least > 0 ? exp(step->before) : step->before * size;
        step->after = least > 0 ? exp(step->after) : step->after * size;
    }
    return steps;
}
