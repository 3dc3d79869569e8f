/* With B the terms over the values, each column scaled to at most 1, and W the points' weights:
 *
 *     M = B'W B + I,   c = M^-1 B'W 1,   r = log(B c)
 *     log weight = log prior - (r'W r + c'c + log det M - log det W) / 2 + the signs' term
 *
 * The products of the columns are taken once for each size of noise. M then takes a few look-ups,
 * and the misfit of the linear problem rules out most hypotheses before any logarithm of r. The
 * time is linear in the points. */
#include "analysis/model/bayes/posterior.h"

#include "analysis/model/bayes/normal.h"

/* The prior of a coefficient below 0. */
static const double NEGATIVE_CONSTANT = 0.3, NEGATIVE_TERM = 0.001;

typedef struct {
    double square, with_constant, with_ones;
} column_products;

typedef struct {
    const tr_evidence *e;
    const tr_normal *normal;
    double *b; /* column after column */
    tr_posterior result;

    double white_variance; /* and what follows from it: */
    double *weights, total_weight, shared_log_weight;
    column_products *products;
} workspace;

static const double *column_of(const workspace *w, size_t column)
{
    return w->b + column * w->e->count;
}

static void tabulate(const workspace *w, size_t column)
{
    const tr_evidence *e = w->e;
    const tr_term *term = &g_array_index(w->result.space->terms, tr_term, column);
    double *b = w->b + column * e->count, largest = 0;
    bool usable = true;
    for (size_t i = 0; i < e->count; i++) {
        b[i] = tr_factors_at(term, &e->points[i].at) / e->points[i].value;
        largest = MAX(largest, b[i]);
        usable &= isfinite(b[i]) != 0;
        for (size_t k = 0; k < e->dimensions; k++)
            usable &= term->factors[k].log == 0 || e->points[i].at.x[k] >= 1;
    }
    w->result.scales[column] = usable && largest > 0 ? largest : NAN;
    for (size_t i = 0; i < e->count; i++)
        b[i] /= w->result.scales[column];
}

static void multiply_columns(workspace *w)
{
    size_t n = w->e->count;
    w->total_weight = 0;
    for (size_t i = 0; i < n; i++)
        w->total_weight += w->weights[i];
    for (size_t column = 0; column < w->result.space->terms->len; column++) {
        const double *b = column_of(w, column), *constant = column_of(w, 0);
        column_products p = {0};
        for (size_t i = 0; i < n; i++) {
            double weighted = w->weights[i] * b[i];
            p.square += weighted * b[i];
            p.with_constant += weighted * constant[i];
            p.with_ones += weighted;
        }
        w->products[column] = p;
    }
}

static inline double product_of(const workspace *w, size_t lower, size_t higher)
{
    if (lower == 0)
        return w->products[higher].with_constant;
    const double *a = column_of(w, lower), *b = column_of(w, higher);
    double sum = 0;
    for (size_t i = 0; i < w->e->count; i++)
        sum += w->weights[i] * a[i] * b[i];
    return sum;
}

static inline double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Replaces v by L^-1 v, where L is the candidate's factor. */
static inline void solve(const tr_candidate *f, size_t size, double *v)
{
    for (size_t i = 0; i < size; i++)
        v[i] = (v[i] - dot(f->factor[i], v, i)) * f->factor[i][i];
}

/* Factors M, and leaves L^-1 B'W 1 in `c`. Returns the linear misfit, and sets det M. */
static inline double start_fit(const workspace *w, tr_candidate *f, size_t size,
                               double *determinant)
{
    const uint16_t *columns = f->hypothesis->columns;
    double misfit = w->total_weight;
    *determinant = 1;
    for (size_t i = 0; i < size; i++) {
        double *row = f->factor[i], pivot = w->products[columns[i]].square + 1,
               along = w->products[columns[i]].with_ones;
        for (size_t j = 0; j < i; j++) {
            row[j] = (product_of(w, columns[j], columns[i]) - dot(row, f->factor[j], j)) *
                     f->factor[j][j];
            pivot -= row[j] * row[j];
            along -= row[j] * f->c[j];
        }
        pivot = pivot < 1 ? 1 : pivot; /* as it would be, but for rounding */
        *determinant *= pivot;
        row[i] = 1 / sqrt(pivot);
        f->c[i] = along * row[i];
        misfit -= f->c[i] * f->c[i];
    }
    return misfit;
}

/* Completes the coefficients, and returns the factor by which their signs change the prior. */
static inline double finish_fit(const workspace *w, tr_candidate *f, size_t size)
{
    double signs = 1;
    for (size_t i = size; i-- > 0;) {
        double unit[TR_MAX_COLUMNS] = {0},
               below = f->hypothesis->columns[i] == 0 ? NEGATIVE_CONSTANT : NEGATIVE_TERM;
        for (size_t j = i + 1; j < size; j++)
            f->c[i] -= f->factor[j][i] * f->c[j];
        f->c[i] *= f->factor[i][i];
        unit[i] = 1;
        solve(f, size, unit);
        double positive = tr_normal_at(w->normal, f->c[i] / sqrt(dot(unit, unit, size))).below;
        signs *= 2 * ((1 - below) * positive + below * (1 - positive));
    }
    return signs;
}

/* r'W r, or any value above `limit` once that is passed. */
static inline double log_misfit(const workspace *w, const tr_candidate *f, size_t size,
                                double limit)
{
    double sum = 0;
    for (size_t i = 0; i < w->e->count && sum <= limit; i++) {
        double ratio = 0;
        for (size_t j = 0; j < size; j++)
            ratio += column_of(w, f->hypothesis->columns[j])[i] * f->c[j];
        double residual = log(MAX(ratio, 0.001));
        sum += w->weights[i] * residual * residual;
    }
    return sum;
}

/* At most 0.7 below the logarithm of a number that is at least 1. */
static inline double rough_log(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return ((int)(bits >> 52) - 1023) * M_LN2;
}

/* The misfit in logarithms is taken to be at least half the linear one. `size` is the hypothesis's,
 * as a constant, so that the compiler unrolls all the small loops. */
static inline void try_hypothesis(workspace *w, const tr_hypothesis *h, size_t size)
{
    double floor = w->result.best_log_weight - TR_NEGLIGIBLE, determinant = 0,
           start = w->shared_log_weight + h->log_prior;
    tr_candidate f;
    f.hypothesis = h;
    double misfit = start_fit(w, &f, size, &determinant);
    if (!(start + (double)size * M_LN2 - misfit / 4 - rough_log(determinant) / 2 > floor))
        return;
    double signs = finish_fit(w, &f, size);
    f.white_variance = w->white_variance;
    f.log_weight = start + (log(signs * signs / determinant) - dot(f.c, f.c, size)) / 2;
    f.log_weight -= log_misfit(w, &f, size, 2 * (f.log_weight - floor)) / 2;
    if (!(f.log_weight > floor))
        return;
    w->result.best_log_weight = fmax(w->result.best_log_weight, f.log_weight);
    g_array_append_val(w->result.candidates, f);
}

__attribute__((flatten)) static void try_hypotheses(workspace *w)
{
    const GArray *hypotheses = w->result.space->hypotheses;
    for (size_t i = 0; i < hypotheses->len; i++) {
        const tr_hypothesis *h = &g_array_index(hypotheses, tr_hypothesis, i);
        if (h->count == 1)
            try_hypothesis(w, h, 1);
        else if (h->count == 2)
            try_hypothesis(w, h, 2);
        else if (h->count == 3)
            try_hypothesis(w, h, 3);
        else
            try_hypothesis(w, h, TR_MAX_COLUMNS);
    }
}

/* Drops those that later ones have made negligible, and sums the rest. */
static void close_posterior(tr_posterior *p)
{
    tr_candidate *all = (tr_candidate *)(void *)p->candidates->data;
    guint kept = 0;
    double total = 0;
    for (size_t i = 0; i < p->candidates->len; i++) {
        if (all[i].log_weight < p->best_log_weight - TR_NEGLIGIBLE)
            continue;
        total += exp(all[i].log_weight - p->best_log_weight);
        all[kept++] = all[i];
    }
    g_array_set_size(p->candidates, kept);
    p->log_evidence = p->best_log_weight + log(total);
}

tr_posterior tr_weigh(const tr_evidence *e, const tr_space *space)
{
    size_t width = space->terms->len;
    g_autofree double *b = g_new(double, e->count *width), *weights = g_new(double, e->count);
    g_autofree column_products *products = g_new(column_products, width);
    workspace w = {.e = e,
                   .normal = tr_normal_table(),
                   .b = b,
                   .weights = weights,
                   .products = products,
                   .result = {space, g_array_sized_new(false, false, sizeof(tr_candidate), 64),
                              g_new(double, width), -INFINITY}};
    for (size_t column = 0; column < width; column++)
        tabulate(&w, column);
    tr_white_noise noises[TR_MAX_NOISES];
    for (size_t i = 0, count = tr_list_noises(e, noises); i < count; i++) {
        w.white_variance = noises[i].variance;
        w.shared_log_weight = tr_weigh_points(e, noises[i], weights);
        if (w.shared_log_weight < w.result.best_log_weight - TR_NEGLIGIBLE)
            continue;
        multiply_columns(&w);
        try_hypotheses(&w);
    }
    close_posterior(&w.result);
    return w.result;
}

void tr_posterior_clear(tr_posterior *posterior)
{
    g_clear_pointer(&posterior->candidates, g_array_unref);
    g_clear_pointer(&posterior->scales, g_free);
}

tr_formula tr_candidate_formula(const tr_posterior *p, const tr_candidate *candidate)
{
    tr_formula formula = {0};
    for (size_t j = 0; j < candidate->hypothesis->count; j++) {
        size_t column = candidate->hypothesis->columns[j];
        tr_term term = g_array_index(p->space->terms, tr_term, column);
        term.coefficient = candidate->c[j] / p->scales[column];
        if (column == 0)
            formula.constant = term.coefficient;
        else
            formula.terms[formula.count++] = term;
    }
    return formula;
}

const tr_candidate *tr_likeliest_candidate(const tr_posterior *p, double *log_weight)
{
    const tr_candidate *all = (tr_candidate *)(void *)p->candidates->data,
                       *end = all + p->candidates->len, *best = all;
    g_autofree double *weights = g_new0(double, p->space->families);
    for (const tr_candidate *c = all; c < end; c++)
        weights[c->hypothesis->family] += exp(c->log_weight - p->best_log_weight);
    for (const tr_candidate *c = all; c < end; c++) {
        double lead = weights[c->hypothesis->family] - weights[best->hypothesis->family];
        best = lead > 0 || (lead == 0 && c->log_weight > best->log_weight) ? c : best;
    }
    *log_weight = p->best_log_weight + log(weights[best->hypothesis->family]);
    return best;
}

/* The scaled terms at one point, each worked out when a candidate first needs it. */
typedef struct {
    const tr_coordinate *at;
    double *values; /* 0 until then */
} term_cache;

/* Returns the candidate's value. `doubt` gets a vector whose square is the variance of its
 * logarithm. */
static double evaluate(const tr_posterior *p, const tr_candidate *c, const term_cache *terms,
                       double doubt[TR_MAX_COLUMNS])
{
    size_t size = c->hypothesis->count;
    for (size_t j = 0; j < size; j++) {
        size_t column = c->hypothesis->columns[j];
        if (terms->values[column] == 0)
            terms->values[column] =
                tr_factors_at(&g_array_index(p->space->terms, tr_term, column), terms->at) /
                p->scales[column];
        doubt[j] = terms->values[column];
    }
    double value = dot(doubt, c->c, size);
    solve(c, size, doubt);
    double spread = sqrt(dot(doubt, doubt, size)),
           divisor = MAX(value, spread / sqrt(TR_MAX_VARIANCE));
    for (size_t j = 0; j < size; j++)
        doubt[j] /= divisor;
    return value;
}

void tr_candidate_laws(const tr_posterior *p, const tr_coordinate *at, const tr_coordinate *other,
                       tr_law *laws)
{
    size_t width = p->space->terms->len;
    g_autofree double *values = g_new0(double, 2 * width);
    term_cache here = {at, values}, there = {other, values + width};
    for (size_t i = 0; i < p->candidates->len; i++) {
        const tr_candidate *c = &g_array_index(p->candidates, tr_candidate, i);
        double doubt[TR_MAX_COLUMNS] = {0}, other_doubt[TR_MAX_COLUMNS] = {0};
        double value = evaluate(p, c, &here, doubt);
        if (other)
            evaluate(p, c, &there, other_doubt);
        laws[i].mean = value > 0 && isfinite(value) ? log(value) : NAN;
        laws[i].variance = dot(doubt, doubt, TR_MAX_COLUMNS) + c->white_variance;
        laws[i].covariance = dot(doubt, other_doubt, TR_MAX_COLUMNS);
    }
}
