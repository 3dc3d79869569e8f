#include "analysis/model/bayes/belief.h"

#include "analysis/model/bayes/mixture.h"
#include "analysis/model/bayes/shortlist.h"
#include "data/model/points.h"

struct tr_belief {
    const tr_space *space;
    tr_space *own_space;
    tr_posterior posterior; /* has no candidates if the kernel is exactly constant */
    double unit, offset;    /* a value is unit times what is modelled, plus offset */
    double noise;           /* the mean relative variance of a point */
};

tr_prior tr_prior_for(size_t dimensions, size_t terms)
{
    return (tr_prior){tr_space_of_one(dimensions > 1 ? 1 : terms), dimensions, terms};
}

void tr_prior_clear(tr_prior *prior)
{
    g_clear_pointer(&prior->space, tr_space_free);
}

/* Noise is relative, so values have to be above 0. A kernel that is below 0 is mirrored, and one on
 * both sides lifted. Zeros, and values just below, become the least value and count for little. */
static void make_positive(tr_belief *belief, tr_observation *points, size_t count, double min,
                          double max)
{
    double sign = -min > max ? -1 : 1, size = fmax(max, -min),
           wrong = fmax(0, sign > 0 ? -min : max), least = 1;
    belief->unit = sign * size;
    belief->offset = wrong > 0.01 * size ? -sign * (wrong + (max - min) / 2) : 0;
    for (tr_observation *p = points; p < points + count; p++) {
        double value = (p->value - belief->offset) / belief->unit;
        if (belief->offset != 0)
            p->relative_variance =
                pow(p->all.deviation / size / value, 2) / (double)p->all.count + 1e-10;
        p->value = value;
        least = value > 1e-30 ? fmin(least, value) : least;
    }
    for (tr_observation *p = points; p < points + count; p++) {
        p->relative_variance = p->value < least ? 1 : p->relative_variance;
        p->value = fmax(p->value, least);
        belief->noise += p->relative_variance / (double)count;
    }
}

/* The smallest run is often of another regime: on one node, nothing waits for the network. A value
 * there that is far below where the next two point would bend every formula, so it is set aside. */
static void discount_first(tr_observation *points, const size_t line[3], size_t k)
{
    enum { FAR_BELOW = 5 };
    const tr_observation *second = &points[line[1]], *third = &points[line[2]];
    tr_observation *first = &points[line[0]];
    double slope = log(third->value / second->value) / log(third->at.x[k] / second->at.x[k]);
    double ratio =
        second->value * pow(first->at.x[k] / second->at.x[k], fmax(slope, 0)) / first->value;
    if (ratio > FAR_BELOW) {
        first->value *= ratio;
        first->relative_variance = 100;
    }
}

static void discount_first_points(tr_observation *points, size_t count, size_t k)
{
    size_t lines = 0;
    g_autofree uint32_t *line_of = tr_number_lines(points, count, k, &lines);
    for (size_t l = 0; l < lines; l++) {
        size_t lowest[4] = {0}, found = 0; /* in order, and room for one more */
        for (size_t i = 0; i < count; i++) {
            if (line_of[i] != l)
                continue;
            size_t place = MIN(found, 3);
            for (; place > 0 && points[lowest[place - 1]].at.x[k] > points[i].at.x[k]; place--)
                lowest[place] = lowest[place - 1];
            lowest[place] = i;
            found++;
        }
        if (found > 3)
            discount_first(points, lowest, k);
    }
}

tr_belief *tr_believe(const tr_kernel *kernel, const tr_prior *prior, const GArray *targets)
{
    tr_belief *belief = g_new0(tr_belief, 1);
    double min = INFINITY, max = -INFINITY, deviation = 0;
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        min = fmin(min, p->value);
        max = fmax(max, p->value);
        deviation = fmax(deviation, p->all.deviation);
    }
    if (min == max && (deviation == 0 || max == 0)) {
        belief->offset = max;
        return belief;
    }
    g_autofree tr_observation *points = g_memdup2(kernel->points, kernel->count * sizeof *points);
    make_positive(belief, points, kernel->count, min, max);
    for (size_t k = 0; k < prior->dimensions; k++)
        discount_first_points(points, kernel->count, k);
    tr_evidence e = {points, kernel->count, prior->dimensions,
                     targets ? (tr_coordinate *)(void *)targets->data : NULL,
                     targets ? targets->len : 0};
    tr_shortlist lists[TR_MAX_PARAMETERS] = {0};
    for (size_t k = 0; e.dimensions > 1 && k < e.dimensions; k++)
        lists[k] = tr_shortlist_growths(&e, k, prior->space);
    belief->own_space =
        e.dimensions > 1 ? tr_space_of_several(lists, e.dimensions, prior->terms) : NULL;
    belief->space = belief->own_space ? belief->own_space : prior->space;
    belief->posterior = tr_weigh(&e, belief->space);
    return belief;
}

void tr_belief_free(tr_belief *belief)
{
    g_clear_pointer(&belief->own_space, tr_space_free);
    tr_posterior_clear(&belief->posterior);
    g_free(belief);
}

static tr_formula formula_of(const tr_belief *belief, const tr_candidate *candidate)
{
    tr_formula formula = {.constant = belief->offset};
    for (size_t j = 0; j < candidate->hypothesis->count; j++) {
        size_t column = candidate->hypothesis->columns[j];
        tr_term term = g_array_index(belief->space->terms, tr_term, column);
        term.coefficient = candidate->coefficients[j] * belief->unit;
        if (column == 0)
            formula.constant += term.coefficient;
        else
            formula.terms[formula.count++] = term;
    }
    return formula;
}

tr_formula tr_belief_formula(const tr_belief *belief)
{
    if (!belief->space)
        return (tr_formula){.constant = belief->offset};
    const tr_candidate *all = (tr_candidate *)(void *)belief->posterior.candidates->data,
                       *end = all, *best = all;
    for (; end < all + belief->posterior.candidates->len && end->is_steady; end++)
        best = end->log_weight > best->log_weight ? end : best;
    g_autofree double *weights = g_new0(double, belief->space->families);
    for (const tr_candidate *c = all; c < end; c++)
        weights[c->hypothesis->family] += exp(c->log_weight - best->log_weight);
    for (const tr_candidate *c = all; c < end; c++) {
        double lead = weights[c->hypothesis->family] - weights[best->hypothesis->family];
        best = lead > 0 || (lead == 0 && c->log_weight > best->log_weight) ? c : best;
    }
    return formula_of(belief, best);
}

tr_forecast tr_belief_forecast(const tr_belief *belief, size_t target)
{
    tr_forecast f =
        belief->space ? tr_mixture_forecast(&belief->posterior, target) : (tr_forecast){0};
    double unit = belief->unit, offset = belief->offset;
    return (tr_forecast){unit * f.value + offset, unit * (unit > 0 ? f.low : f.high) + offset,
                         unit * (unit > 0 ? f.high : f.low) + offset};
}

double tr_belief_faster(const tr_belief *belief, size_t parameter, tr_growth growth)
{
    double total = 0, faster = 0;
    if (!belief->space)
        return belief->offset > 0 && tr_growth_compare((tr_growth){0}, growth) > 0;
    for (size_t i = 0; i < belief->posterior.candidates->len; i++) {
        const tr_candidate *c = &g_array_index(belief->posterior.candidates, tr_candidate, i);
        tr_formula formula = formula_of(belief, c);
        double weight = exp(c->log_weight - belief->posterior.best_log_weight);
        total += weight;
        faster +=
            tr_growth_compare(tr_formula_growth(&formula, parameter), growth) > 0 ? weight : 0;
    }
    return faster / total;
}

double tr_belief_narrowing(const tr_belief *belief, size_t target)
{
    return belief->space ? 1 - sqrt(1 - tr_mixture_gain(&belief->posterior, target, belief->noise))
                         : 0;
}
