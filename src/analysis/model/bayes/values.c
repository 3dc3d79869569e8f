#include "analysis/model/bayes/values.h"

#include "data/model/points.h"

/* Noise is relative, so values have to be above 0. A kernel that is below 0 is mirrored, and one on
 * both sides lifted. Zeros, and values just below, become the least value and count for little. */
static void make_positive(tr_values *v, double min, double max)
{
    double sign = -min > max ? -1 : 1, size = fmax(max, -min),
           wrong = fmax(0, sign > 0 ? -min : max), least = 1;
    v->unit = sign * size;
    v->offset = wrong > 0.01 * size ? -sign * (wrong + (max - min) / 2) : 0;
    for (tr_observation *p = v->points; p < v->points + v->count; p++) {
        double value = (p->value - v->offset) / v->unit;
        if (v->offset != 0)
            p->relative_variance =
                pow(p->all.deviation / size / value, 2) / (double)p->all.count + 1e-10;
        p->value = value;
        least = value > 1e-30 ? fmin(least, value) : least;
    }
    for (tr_observation *p = v->points; p < v->points + v->count; p++) {
        p->relative_variance = p->value < least ? 1 : p->relative_variance;
        p->value = fmax(p->value, least);
        v->noise += p->relative_variance / (double)v->count;
    }
}

/* The smallest run is often of another regime: on one node, nothing waits for the network. A value
 * there that is far below where the next two point would bend every formula, so it is set aside. */
static void discount_first(tr_observation *line, size_t k)
{
    enum { FAR_BELOW = 5 };
    const tr_observation *second = &line[1], *third = &line[2];
    tr_observation *first = &line[0];
    double slope = log(third->value / second->value) / log(third->at.x[k] / second->at.x[k]);
    double ratio =
        second->value * pow(first->at.x[k] / second->at.x[k], fmax(slope, 0)) / first->value;
    if (ratio > FAR_BELOW) {
        first->value *= ratio;
        first->relative_variance = 100;
    }
}

tr_values tr_prepare_values(const tr_kernel *kernel, size_t dimensions)
{
    double min = INFINITY, max = -INFINITY, deviation = 0;
    for (const tr_observation *p = kernel->points; p < kernel->points + kernel->count; p++) {
        min = fmin(min, p->value);
        max = fmax(max, p->value);
        deviation = fmax(deviation, p->all.deviation);
    }
    if (min == max && (deviation == 0 || max == 0))
        return (tr_values){.offset = max};
    tr_values v = {g_memdup2(kernel->points, kernel->count * sizeof *v.points), kernel->count};
    make_positive(&v, min, max);
    for (size_t k = 0; k < dimensions; k++) {
        tr_sort_into_lines(v.points, v.count, k);
        for (size_t first = 0, length = 0; first < v.count; first += length) {
            length = tr_line_length(v.points + first, v.count - first, k);
            if (length > 3)
                discount_first(v.points + first, k);
        }
    }
    return v;
}

void tr_values_clear(tr_values *values)
{
    g_clear_pointer(&values->points, g_free);
}

tr_formula tr_restore_formula(const tr_values *values, tr_formula formula)
{
    formula.constant = formula.constant * values->unit + values->offset;
    for (size_t t = 0; t < formula.count; t++)
        formula.terms[t].coefficient *= values->unit;
    return formula;
}
