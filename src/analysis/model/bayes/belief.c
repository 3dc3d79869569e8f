#include "analysis/model/bayes/belief.h"

#include "analysis/model/bayes/formulas.h"
#include "analysis/model/bayes/lines.h"
#include "data/model/quality.h"

/* The prior odds that a kernel follows a trend, and no formula. */
static const double TREND_ODDS = 10;

/* However well a formula has held, a larger scale may meet another cache or network level, and that
 * is mostly for the worse. So every interval is widened by a random walk, with these deviations
 * at e times the largest scale. */
static const double UNFORESEEN_LOSS = 0.25, UNFORESEEN_GAIN = 0.1;

/* Real knees are seldom sharp, so a knee passes the rest of its weight on to the trends. */
static const double KNEE_TRUST = 0.5;

static const double Z_OF_90 = 1.645;

struct tr_belief {
    tr_values values;
    tr_coordinate largest;
    double unforeseen_below, unforeseen_above;
    /* The rest is empty if the kernel is exactly constant. */
    tr_formulas formulas;
    tr_formula likeliest; /* without a knee, and in the units of `values` */
    tr_lines lines;
    double trend_share; /* 0 if some parameter has no line */
    double *weights;    /* of the candidates, then of the knees */
};

tr_prior tr_prior_for(const tr_models *models, size_t terms)
{
    size_t dimensions = models->dimensions;
    tr_prior prior = {tr_space_of_one(dimensions > 1 ? 1 : terms), dimensions, terms};
    for (size_t k = 0; k < dimensions; k++) {
        tr_category category = tr_meaning_of(models->parameters[k], NULL).category;
        prior.kinds[k] = category == TR_CATEGORY_COUNT  ? TR_AXIS_RESOURCE
                         : category == TR_CATEGORY_SIZE ? TR_AXIS_SIZE
                                                        : TR_AXIS_UNKNOWN;
    }
    return prior;
}

void tr_prior_clear(tr_prior *prior)
{
    g_clear_pointer(&prior->space, tr_space_free);
}

static const tr_candidate *candidate_at(const tr_belief *b, size_t i)
{
    return &g_array_index(b->formulas.posterior.candidates, tr_candidate, i);
}

static size_t formula_count(const tr_belief *b)
{
    return b->formulas.posterior.candidates->len + b->formulas.knees->len;
}

static double share_among_formulas(const tr_belief *b, size_t i)
{
    const tr_formulas *f = &b->formulas;
    size_t candidates = f->posterior.candidates->len;
    double log_weight = i < candidates
                            ? candidate_at(b, i)->log_weight
                            : g_array_index(f->knees, tr_knee, i - candidates).log_weight;
    return exp(log_weight - f->log_evidence);
}

/* Never 0, so that the trends still answer where no formula is above 0. */
static double share_of(double log_odds)
{
    return 1 / (1 + exp(fmin(-log_odds, 100)));
}

/* With several parameters, trends pay for a level and a slope on every line, and one formula for
 * all does not. So they have to beat a formula for each line, or else the one for all, and they
 * count only as far as that one leaves more noise than the repetitions show. */
static double trend_share_of_several(const tr_belief *b)
{
    const tr_formulas *f = &b->formulas;
    double log_odds = 0, unexplained = 0;
    for (size_t k = 0; k < b->lines.dimensions; k++) {
        if (b->lines.covered[k] == 0)
            return 0;
        double rival = b->lines.covered[k] == b->values.count
                           ? fmin(f->line_log_evidence[k], f->log_evidence)
                           : f->line_log_evidence[k];
        log_odds += (b->lines.log_evidence[k] - rival) / (double)b->lines.dimensions;
    }
    for (size_t i = 0; i < f->posterior.candidates->len; i++)
        if (candidate_at(b, i)->white_variance > b->values.noise)
            unexplained += exp(candidate_at(b, i)->log_weight - f->log_evidence);
    return CLAMP(unexplained, 1e-30, 1) * share_of(log_odds + log(TREND_ODDS));
}

static void share_weights(tr_belief *b)
{
    const tr_formulas *f = &b->formulas;
    size_t candidates = f->posterior.candidates->len;
    b->trend_share = b->lines.dimensions > 1
                         ? trend_share_of_several(b)
                         : share_of(b->lines.log_evidence[0] - f->log_evidence + log(TREND_ODDS));
    b->weights = g_new(double, formula_count(b));
    for (size_t i = 0; i < formula_count(b); i++)
        b->weights[i] = (1 - b->trend_share) * share_among_formulas(b, i);
    for (size_t i = candidates; i < formula_count(b); i++) {
        b->trend_share += (1 - KNEE_TRUST) * b->weights[i];
        b->weights[i] *= KNEE_TRUST;
    }
}

/* Counts, such as those of calls, can follow a formula to the last digit, and then go on doing so.
 */
static bool is_exact_count(const tr_belief *b, const tr_kernel *kernel)
{
    bool is_exact = kernel->category != TR_CATEGORY_TIME && kernel->category != TR_CATEGORY_RATE;
    for (size_t i = 0; is_exact && i < b->values.count; i++) {
        const tr_observation *p = &b->values.points[i];
        is_exact = fabs(tr_formula_at(&b->likeliest, &p->at) / p->value - 1) < 1e-6;
    }
    return is_exact;
}

tr_belief *tr_believe(const tr_kernel *kernel, const tr_prior *prior)
{
    tr_belief *b = g_new0(tr_belief, 1);
    for (size_t i = 0; i < kernel->count; i++)
        for (size_t k = 0; k < prior->dimensions; k++)
            b->largest.x[k] = fmax(b->largest.x[k], kernel->points[i].at.x[k]);
    b->values = tr_prepare_values(kernel, prior->dimensions);
    if (b->values.count > 0) {
        tr_evidence e = {b->values.points, b->values.count, prior->dimensions};
        b->formulas = tr_weigh_formulas(&e, prior->space, prior->terms);
        const tr_posterior *posterior = &b->formulas.posterior;
        b->likeliest =
            tr_candidate_formula(posterior, tr_likeliest_candidate(posterior, &(double){0}));
        b->lines = tr_follow_lines(&e, prior->kinds, kernel->category == TR_CATEGORY_RATE);
        share_weights(b);
    }
    if (!is_exact_count(b, kernel)) {
        bool is_rate = kernel->category == TR_CATEGORY_RATE;
        b->unforeseen_below = is_rate ? UNFORESEEN_LOSS : UNFORESEEN_GAIN;
        b->unforeseen_above = is_rate ? UNFORESEEN_GAIN : UNFORESEEN_LOSS;
    }
    return b;
}

void tr_belief_free(tr_belief *belief)
{
    g_free(belief->weights);
    tr_lines_clear(&belief->lines);
    tr_formulas_clear(&belief->formulas);
    tr_values_clear(&belief->values);
    g_free(belief);
}

void tr_belief_formula(const tr_belief *belief, tr_kernel *kernel)
{
    if (belief->values.count > 0) {
        tr_choose_formula(&belief->formulas, &belief->values, kernel);
        return;
    }
    kernel->pieces = 1;
    kernel->piece[0].formula = (tr_formula){.constant = belief->values.offset};
    tr_rate_kernel(kernel);
}

/* A new array of all laws at a point. Its trends are those that suit `target`, so that the laws at
 * two points with the same target correspond, and their covariances are with it. */
static tr_law *laws_at(const tr_belief *b, const tr_coordinate *at, const tr_coordinate *target,
                       size_t *count)
{
    const tr_formulas *f = &b->formulas;
    const tr_coordinate *other = target == at ? NULL : target;
    size_t candidates = f->posterior.candidates->len;
    *count = formula_count(b);
    tr_law *laws = g_new(tr_law, *count + TR_MAX_TREND_LAWS);
    tr_candidate_laws(&f->posterior, at, other, laws);
    for (size_t i = 0; i < f->knees->len; i++)
        laws[candidates + i] =
            tr_knee_law(&g_array_index(f->knees, tr_knee, i), at->x[0], other ? other->x[0] : NAN);
    for (size_t i = 0; i < *count; i++)
        laws[i].weight = b->weights[i];
    if (b->trend_share == 0)
        return laws;

    size_t k = tr_leading_parameter(&b->lines, target);
    const tr_trend *trend = tr_nearest_trend(&b->lines, k, target);
    tr_law *added = laws + *count;
    size_t more = tr_trend_laws(trend, at->x[k], other ? other->x[k] : NAN, added);
    tr_carry_laws(&b->lines, trend, k, &b->likeliest, at, added, more);
    for (size_t i = 0; i < more; i++)
        added[i].weight *= b->trend_share;
    *count += more;
    return laws;
}

/* How far both points lie beyond the measurements, in e-folds. */
static double shared_distance(const tr_belief *b, const tr_coordinate *one,
                              const tr_coordinate *other)
{
    double sum = 0;
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        if (one->x[k] > b->largest.x[k] && other->x[k] > b->largest.x[k])
            sum += log(fmin(one->x[k], other->x[k]) / b->largest.x[k]);
    return sum;
}

tr_estimate tr_belief_estimate(const tr_belief *b, const tr_coordinate *at)
{
    bool is_constant = b->values.count == 0;
    double unit = is_constant ? b->values.offset : b->values.unit,
           offset = is_constant ? 0 : b->values.offset;
    tr_forecast f = {1, 1, 1};

    if (!is_constant) {
        size_t count = 0;
        g_autofree tr_law *laws = laws_at(b, at, at, &count);
        f = tr_mixture_forecast(laws, count);
    }
    if (f.value == 0)
        return (tr_estimate){{offset, offset, offset}};
    double below = log(f.value / f.low), above = log(f.high / f.value),
           widening = Z_OF_90 * sqrt(shared_distance(b, at, at)),
           low = unit * f.value * exp(-hypot(below, widening * b->unforeseen_below)) + offset,
           high = unit * f.value * exp(hypot(above, widening * b->unforeseen_above)) + offset;
    return (tr_estimate){{unit * f.value + offset, fmin(low, high), fmax(low, high)},
                         (below + above) / (2 * Z_OF_90)};
}

static bool is_faster(const tr_belief *b, tr_formula formula, size_t parameter, tr_growth growth)
{
    formula = tr_restore_formula(&b->values, formula);
    return tr_growth_compare(tr_formula_growth(&formula, parameter), growth) > 0;
}

/* A trend speaks only of its latest slope, which stays open in noisy data however much they have
 * grown. The formulas see the whole range, so it is enough if they alone are sure. */
double tr_belief_faster(const tr_belief *b, size_t parameter, tr_growth growth)
{
    if (b->values.count == 0)
        return b->values.offset > 0 && tr_growth_compare((tr_growth){0}, growth) > 0;
    const tr_formulas *f = &b->formulas;
    size_t candidates = f->posterior.candidates->len;
    double of_all = 0, of_formulas = 0;
    for (size_t i = 0; i < formula_count(b); i++) {
        tr_formula formula =
            i < candidates
                ? tr_candidate_formula(&f->posterior, candidate_at(b, i))
                : tr_knee_formula(&g_array_index(f->knees, tr_knee, i - candidates), true);
        if (is_faster(b, formula, parameter, growth)) {
            of_all += b->weights[i];
            of_formulas += share_among_formulas(b, i);
        }
    }
    if (b->trend_share > 0 && b->values.unit > 0)
        of_all += b->trend_share *
                  tr_trend_faster(tr_nearest_trend(&b->lines, parameter, &b->largest), growth);
    return fmin(fmax(of_all, of_formulas), 1);
}

/* As for a normal law with the same moments, where a measurement removes the share of the variance
 * that is its squared correlation. */
double tr_belief_narrowing(const tr_belief *b, const tr_coordinate *at, const tr_coordinate *target)
{
    if (b->values.count == 0)
        return 0;
    size_t count = 0;
    g_autofree tr_law *laws = laws_at(b, at, target, &count);
    g_autofree tr_law *at_target = laws_at(b, target, target, &count);
    tr_moments m = tr_mixture_moments(laws, at_target, count);
    double unforeseen = b->unforeseen_below * b->unforeseen_above,
           covariance = m.covariance + unforeseen * shared_distance(b, at, target),
           gain = covariance * covariance /
                  ((m.variance + unforeseen * shared_distance(b, at, at) + b->values.noise) *
                   (m.other_variance + unforeseen * shared_distance(b, target, target)));
    return gain > 0 ? 1 - sqrt(1 - fmin(gain, 1)) : 0;
}
