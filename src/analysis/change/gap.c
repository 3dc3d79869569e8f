/* A gap may be 0, or a sum of one or two of these: a share of the old value, a constant, and a
 * power of the scale. Each such shape is fitted by weighted least squares, and weighed by its
 * marginal likelihood under Zellner's g-prior. A further shape differs at the largest scale alone,
 * so that one odd scale is not taken for steep growth. */
#include "analysis/change/gap.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

typedef enum { NOTHING, OLD, CONSTANT, POWER, LAST_ALONE } column;

typedef struct {
    column first, second;
    double power; /* 0 stands for the logarithm */
    double prior;
} shape;

/* The first two are no change, and the old value times a factor. */
static void list_shapes(shape shapes[TR_GAP_SHAPES], double change_prior)
{
    static const double POWERS[][2] = {{-1, 0.1}, {0, 0.3},  {0.5, 0.2},
                                       {1, 0.3},  {2, 0.07}, {3, 0.03}};
    size_t count = 0;
    shapes[count++] = (shape){.prior = 1 - change_prior};
    shapes[count++] = (shape){OLD, .prior = 0.4 * change_prior};
    shapes[count++] = (shape){CONSTANT, .prior = 0.15 * change_prior};
    shapes[count++] = (shape){LAST_ALONE, .prior = 0.1 * change_prior};
    for (size_t p = 0; p < G_N_ELEMENTS(POWERS); p++) {
        double power = POWERS[p][0], prior = POWERS[p][1] * change_prior;
        shapes[count++] = (shape){POWER, NOTHING, power, 0.2 * prior};
        shapes[count++] = (shape){POWER, CONSTANT, power, 0.075 * prior};
        shapes[count++] = (shape){POWER, OLD, power, 0.075 * prior};
    }
    G_STATIC_ASSERT(TR_GAP_SHAPES == 4 + 3 * G_N_ELEMENTS(POWERS));
}

static double column_at(column c, double power, const tr_gap *at, double largest)
{
    switch (c) {
    case OLD:
        return at->old;
    case CONSTANT:
        return 1;
    case POWER:
        return power == 0 ? log(at->x) : pow(at->x / largest, power);
    case LAST_ALONE:
        return at->x >= largest;
    default:
        return 0;
    }
}

typedef struct {
    size_t columns;                /* without one that is 0, or that repeats the other */
    double explained;              /* of the sum of the gaps' weighted squares */
    double mean, variance, factor; /* at the target; and the first column's coefficient */
} fit;

/* The second column is made orthogonal to the first. */
static fit fit_shape(const shape *s, const tr_gap *gaps, size_t count, const tr_gap *target)
{
    double largest = gaps[count - 1].x, aa = 0, ab = 0, bb = 0, ay = 0, by = 0;
    for (const tr_gap *g = gaps; g < gaps + count; g++) {
        double a = column_at(s->first, s->power, g, largest),
               b = column_at(s->second, s->power, g, largest);
        aa += a * a / g->variance;
        ab += a * b / g->variance;
        bb += b * b / g->variance;
        ay += a * g->gap / g->variance;
        by += b * g->gap / g->variance;
    }
    if (!(aa > 0))
        return (fit){0};
    double a = column_at(s->first, s->power, target, largest),
           b = column_at(s->second, s->power, target, largest) - a * ab / aa,
           rest = bb - ab * ab / aa, along = by - ay * ab / aa;
    fit f = {1, ay * ay / aa, a * ay / aa, a * a / aa, ay / aa};
    if (rest > 1e-9 * bb)
        f = (fit){2, f.explained + along * along / rest, f.mean + b * along / rest,
                  f.variance + b * b / rest};
    return f;
}

tr_gap_forecast tr_forecast_gap(const tr_gap *gaps, size_t count, double target, double old,
                                double change_prior)
{
    const double least_g = 10, near_one = 0.5;
    shape shapes[TR_GAP_SHAPES];
    fit fits[TR_GAP_SHAPES];
    double squares = 0, excess = INFINITY, top = -INFINITY, total = 0;
    for (size_t i = 0; i < count; i++)
        squares += gaps[i].gap * gaps[i].gap / gaps[i].variance;
    list_shapes(shapes, change_prior);
    for (size_t s = 0; s < TR_GAP_SHAPES; s++) {
        fits[s] = fit_shape(&shapes[s], gaps, count, &(tr_gap){target, old});
        excess = fmin(excess, (squares - fits[s].explained) / (double)(count - fits[s].columns));
    }
    excess = fmax(excess, 1); /* if no shape fits, the variances were too small */
    double g = fmax(squares / excess, least_g), kept = g / (1 + g);
    tr_gap_forecast f = {0};
    for (size_t s = 0; s < TR_GAP_SHAPES; s++) {
        f.laws[s].weight =
            log(shapes[s].prior) +
            (kept * fits[s].explained / excess - (double)fits[s].columns * log1p(g)) / 2;
        f.laws[s].mean = fits[s].mean;
        f.laws[s].variance = excess * fits[s].variance;
        top = fmax(top, f.laws[s].weight);
    }
    for (size_t s = 0; s < TR_GAP_SHAPES; s++)
        total += f.laws[s].weight = exp(f.laws[s].weight - top);
    for (size_t s = 0; s < TR_GAP_SHAPES; s++)
        f.laws[s].weight /= total;
    f.reshaped = 1 - f.laws[0].weight - (fabs(fits[1].factor) < near_one ? f.laws[1].weight : 0);
    return f;
}

double tr_gap_below(const tr_gap_forecast *f, double limit, double variance)
{
    double chance = 0;
    for (size_t s = 0; s < TR_GAP_SHAPES; s++) {
        double spread = sqrt(2 * (f->laws[s].variance + variance)) + DBL_MIN;
        chance += f->laws[s].weight * erfc((f->laws[s].mean - limit) / spread) / 2;
    }
    return chance;
}

double tr_gap_quantile(const tr_gap_forecast *f, double share, double variance)
{
    double high = 0;
    for (size_t s = 0; s < TR_GAP_SHAPES; s++)
        high = fmax(high, fabs(f->laws[s].mean) + 8 * sqrt(f->laws[s].variance + variance));
    double low = -high;
    for (int round = 0; round < 120; round++) {
        double middle = (low + high) / 2;
        if (tr_gap_below(f, middle, variance) < share)
            low = middle;
        else
            high = middle;
    }
    return high;
}

double tr_hidden_gap(const tr_gap *gaps, size_t count, double target)
{
    return sqrt(fit_shape(&(shape){POWER, .power = 1}, gaps, count, &(tr_gap){target}).variance);
}
