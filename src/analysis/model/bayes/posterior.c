/* With B the terms over the values, each column scaled to at most 1, and C the noise's covariance:
 *
 *     M = B'C^-1 B + I,   c = M^-1 B'C^-1 1,   r = -log(B c)
 *     log weight = log prior - (r'C^-1 r + c'c + log det M + log det C) / 2 + the signs' term
 *
 * Each setting's C is factored once, and all columns are whitened together. M then takes a few
 * look-ups, and the misfit of the linear problem rules out most pairs before any logarithm of r. */
#include "analysis/model/bayes/posterior.h"

#include "analysis/model/bayes/noise.h"
#include "analysis/model/bayes/normal.h"

typedef struct {
    const tr_evidence *e;
    const tr_space *space;
    const tr_normal *normal;
    size_t width; /* of the terms, and one more column of ones */
    tr_coordinate *u, *target_u;
    double *scale;        /* of each term; NaN if it cannot be used */
    double *b, *target_b; /* scaled, row after row; the second is not divided by a value */
    double *drifts[3];    /* between the points, by tr_drift */

    tr_noise noise; /* and what follows from it */
    double *factor, *z;
    double *squares, *with_constant, *with_ones; /* each column of z times another */
    double *ties;     /* the drift between each target and the points, whitened */
    double *residual; /* r, whitened */
    tr_posterior result;
} workspace;

typedef struct {
    size_t size;
    double factor[TR_MAX_COLUMNS * TR_MAX_COLUMNS]; /* of M, as from tr_cholesky */
    double c[TR_MAX_COLUMNS];
} fit;

static void place_points(workspace *w)
{
    const tr_evidence *e = w->e;
    tr_coordinate least = {{INFINITY, INFINITY, INFINITY, INFINITY}}, largest = {0};
    for (size_t i = 0; i < e->count * e->dimensions; i++) {
        size_t k = i % e->dimensions;
        double x = e->points[i / e->dimensions].at.x[k];
        least.x[k] = x > 0 ? fmin(least.x[k], x / 2) : least.x[k];
        largest.x[k] = fmax(largest.x[k], x);
    }
    for (size_t i = 0; i < e->count + e->target_count; i++)
        w->u[i] = tr_doublings(i < e->count ? &e->points[i].at : &e->targets[i - e->count], &least,
                               &largest, e->dimensions);
    for (tr_drift drift = TR_DRIFT_NONE; drift <= TR_DRIFT_SLOPE; drift++)
        for (size_t i = 0; i < e->count; i++)
            for (size_t j = 0; j < e->count; j++)
                w->drifts[drift][i * e->count + j] =
                    j <= i ? tr_drift_between(drift, &w->u[i], &w->u[j]) : 0;
}

static void tabulate(const workspace *w, size_t column)
{
    const tr_evidence *e = w->e;
    const tr_term *term = &g_array_index(w->space->terms, tr_term, column);
    double largest = 0;
    bool usable = true;
    for (size_t i = 0; i < e->count; i++) {
        double *b = &w->b[i * w->width + column];
        *b = tr_factors_at(term, &e->points[i].at) / e->points[i].value;
        largest = fmax(largest, *b);
        usable &= isfinite(*b) != 0;
        for (size_t k = 0; k < e->dimensions; k++)
            usable &= term->factors[k].log == 0 || e->points[i].at.x[k] >= 1;
    }
    w->scale[column] = usable && largest > 0 ? largest : NAN;
    for (size_t i = 0; i < e->count; i++)
        w->b[i * w->width + column] /= w->scale[column];
    for (size_t t = 0; t < e->target_count; t++)
        w->target_b[t * w->width + column] = tr_factors_at(term, &e->targets[t]) / w->scale[column];
}

/* Returns the part of the log weight that all hypotheses share; NaN if none can matter. */
static double take_noise(workspace *w, size_t index)
{
    size_t n = w->e->count, width = w->width;
    w->noise = tr_noise_setting(index);
    for (size_t i = 0; i < n * n; i++)
        w->factor[i] = w->noise.drift_variance * w->drifts[w->noise.drift][i];
    for (size_t i = 0; i < n; i++)
        w->factor[i * n + i] += w->e->points[i].relative_variance + w->noise.white_variance;
    double shared = w->noise.log_prior - tr_cholesky(w->factor, n) / 2;
    if (!(shared > w->result.best_log_weight - TR_NEGLIGIBLE))
        return NAN;
    tr_whiten(w->factor, n, memcpy(w->z, w->b, n * width * sizeof *w->z), width);
    memset(w->squares, 0, 3 * width * sizeof *w->squares);
    for (const double *row = w->z; row < w->z + n * width; row += width) {
        double *restrict squares = w->squares, *restrict with_constant = w->with_constant,
                         *restrict with_ones = w->with_ones;
        for (size_t c = 0; c < width; c++) {
            squares[c] += row[c] * row[c];
            with_constant[c] += row[c] * row[0];
            with_ones[c] += row[c] * row[width - 1];
        }
    }
    for (size_t t = 0; t < w->e->target_count; t++) {
        for (size_t i = 0; i < n; i++)
            w->ties[t * n + i] = w->noise.drift_variance *
                                 tr_drift_between(w->noise.drift, &w->target_u[t], &w->u[i]);
        tr_whiten(w->factor, n, w->ties + t * n, 1);
    }
    return shared;
}

static double dot(const double *a, const double *b, size_t count, size_t stride)
{
    double sum = 0;
    for (size_t i = 0; i < count * stride; i += stride)
        sum += a[i] * b[i];
    return sum;
}

/* tr_whiten for one short vector, which is worth having inline. */
static inline void solve(const fit *f, double *v)
{
    for (size_t i = 0; i < f->size; i++)
        v[i] = (v[i] - dot(f->factor + i * f->size, v, i, 1)) * f->factor[i * f->size + i];
}

/* Factors M, and leaves L^-1 B'C^-1 1 in `c`. Returns the linear misfit, and det M. */
static inline double start_fit(const workspace *w, const tr_hypothesis *h, fit *f,
                               double *determinant)
{
    double misfit = w->squares[w->width - 1];

    *determinant = 1;
    for (size_t i = 0; i < f->size; i++) {
        size_t column = h->columns[i];
        double *row = f->factor + i * f->size, pivot = w->squares[column] + 1,
               along = w->with_ones[column];
        for (size_t j = 0; j < i; j++) {
            double product = h->columns[j] == 0
                                 ? w->with_constant[column]
                                 : dot(w->z + column, w->z + h->columns[j], w->e->count, w->width);
            row[j] =
                (product - dot(row, f->factor + j * f->size, j, 1)) * f->factor[j * f->size + j];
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

/* Completes the coefficients, and returns the rest of the log weight. A term's coefficient is
 * hardly ever below 0, but a constant's often is. */
static inline double finish_fit(const workspace *w, const tr_hypothesis *h, fit *f)
{
    size_t n = w->e->count;
    double signs = 1;
    for (size_t i = f->size; i-- > 0;) {
        double unit[TR_MAX_COLUMNS] = {0}, below = h->columns[i] == 0 ? 0.3 : 0.001;
        for (size_t j = i + 1; j < f->size; j++)
            f->c[i] -= f->factor[j * f->size + i] * f->c[j];
        f->c[i] *= f->factor[i * f->size + i];
        unit[i] = 1;
        solve(f, unit);
        double score = f->c[i] / sqrt(dot(unit, unit, f->size, 1)),
               positive = tr_normal_at(w->normal, score).below;
        signs *= 2 * ((1 - below) * positive + below * (1 - positive));
    }
    for (size_t i = 0; i < n; i++) {
        double ratio = 0;
        for (size_t j = 0; j < f->size; j++)
            ratio += w->b[i * w->width + h->columns[j]] * f->c[j];
        w->residual[i] = -log(MAX(ratio, 0.001));
    }
    tr_whiten(w->factor, n, w->residual, 1);
    return log(signs) - (dot(w->residual, w->residual, n, 1) + dot(f->c, f->c, f->size, 1)) / 2;
}

static inline void add_laws(const workspace *w, const tr_hypothesis *h, const fit *f)
{
    size_t n = w->e->count;
    double first[TR_MAX_COLUMNS] = {0};
    for (size_t t = 0; t < w->e->target_count; t++) {
        double b[TR_MAX_COLUMNS] = {0};
        for (size_t j = 0; j < f->size; j++)
            b[j] = w->target_b[t * w->width + h->columns[j]];
        double value = dot(b, f->c, f->size, 1);
        solve(f, b);
        double spread = sqrt(dot(b, b, f->size, 1)),
               divisor = MAX(value, spread / 2); /* a variance of at most 4 */
        for (size_t j = 0; j < f->size; j++) {
            b[j] /= divisor;
            first[j] = t == 0 ? b[j] : first[j];
        }
        const double *ties = w->ties + t * n;
        double drift = w->noise.drift_variance;
        tr_law law = {
            .mean = value > 0 && isfinite(value) ? log(value) + dot(ties, w->residual, n, 1) : NAN,
            .variance =
                dot(b, b, f->size, 1) + w->noise.white_variance +
                fmax(drift * tr_drift_between(w->noise.drift, &w->target_u[t], &w->target_u[t]) -
                         dot(ties, ties, n, 1),
                     0),
            .covariance = dot(b, first, f->size, 1) +
                          drift * tr_drift_between(w->noise.drift, &w->target_u[t], w->target_u) -
                          dot(ties, w->ties, n, 1),
        };
        g_array_append_val(w->result.laws, law);
    }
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
static inline void try_hypothesis(workspace *w, const tr_hypothesis *h, size_t size, double shared)
{
    double floor = w->result.best_log_weight - TR_NEGLIGIBLE, determinant = 0;
    fit f;
    f.size = size;
    double misfit = start_fit(w, h, &f, &determinant);
    if (!(shared + h->log_prior + (double)size * M_LN2 - misfit / 4 - rough_log(determinant) / 2 >
          floor))
        return;
    tr_candidate found = {h, w->noise.drift == TR_DRIFT_NONE,
                          shared + h->log_prior - log(determinant) / 2 + finish_fit(w, h, &f)};
    if (!(found.log_weight > floor))
        return;
    for (size_t j = 0; j < f.size; j++)
        found.coefficients[j] = f.c[j] / w->scale[h->columns[j]];
    w->result.best_log_weight = fmax(w->result.best_log_weight, found.log_weight);
    g_array_append_val(w->result.candidates, found);
    add_laws(w, h, &f);
}

__attribute__((flatten)) static void try_hypotheses(workspace *w, double shared)
{
    const tr_hypothesis *all = (tr_hypothesis *)(void *)w->space->hypotheses->data;
    for (const tr_hypothesis *h = all; h < all + w->space->hypotheses->len; h++) {
        if (h->count == 1)
            try_hypothesis(w, h, 1, shared);
        else if (h->count == 2)
            try_hypothesis(w, h, 2, shared);
        else if (h->count == 3)
            try_hypothesis(w, h, 3, shared);
        else
            try_hypothesis(w, h, TR_MAX_COLUMNS, shared);
    }
}

static double *take(double **room, size_t count)
{
    *room += count;
    return *room - count;
}

tr_posterior tr_weigh(const tr_evidence *e, const tr_space *space)
{
    size_t n = e->count, targets = e->target_count, width = space->terms->len + 1;
    g_autofree tr_coordinate *u = g_new(tr_coordinate, n + targets);
    g_autofree double *memory =
        g_new(double, 4 * width + (2 * n + targets) * width + 4 * n * n + (targets + 1) * n);
    double *room = memory;
    workspace w = {.e = e,
                   .space = space,
                   .normal = tr_normal_table(),
                   .width = width,
                   .u = u,
                   .target_u = u + n,
                   .result = {g_array_new(false, false, sizeof(tr_candidate)),
                              g_array_new(false, false, sizeof(tr_law)), -INFINITY}};
    w.squares = take(&room, width);
    w.with_constant = take(&room, width);
    w.with_ones = take(&room, width);
    w.scale = take(&room, width);
    w.b = take(&room, n * width);
    w.z = take(&room, n * width);
    w.target_b = take(&room, targets * width);
    w.factor = take(&room, n * n);
    for (size_t d = 0; d < G_N_ELEMENTS(w.drifts); d++)
        w.drifts[d] = take(&room, n * n);
    w.ties = take(&room, targets * n);
    w.residual = take(&room, n);

    place_points(&w);
    for (size_t column = 0; column + 1 < width; column++)
        tabulate(&w, column);
    for (size_t i = 0; i < n; i++)
        w.b[i * width + width - 1] = 1;
    for (size_t index = 0; index < TR_NOISE_COUNT; index++) {
        double shared = take_noise(&w, index);
        if (!isnan(shared))
            try_hypotheses(&w, shared);
    }
    return w.result;
}

void tr_posterior_clear(tr_posterior *posterior)
{
    g_clear_pointer(&posterior->candidates, g_array_unref);
    g_clear_pointer(&posterior->laws, g_array_unref);
}
