#include "analysis/model/bayes/noise.h"

tr_noise tr_noise_setting(size_t index)
{
    /* Likely sizes come first, so that unlikely ones can be passed over. */
    static const double WHITE[] = {0.01, 0, 0.003, 0.03, 0.1, 0.3, 1}, DRIFT[] = {0.03, 0.1, 0.3};
    size_t kind = index / G_N_ELEMENTS(WHITE);
    double white = WHITE[index % G_N_ELEMENTS(WHITE)],
           drift = kind == 0 ? 0 : DRIFT[(kind - 1) / 2];
    return (tr_noise){kind == 0  ? TR_DRIFT_NONE
                      : kind % 2 ? TR_DRIFT_LEVEL
                                 : TR_DRIFT_SLOPE,
                      drift * drift, white * white,
                      log((kind == 0 ? 0.3 : 0.7 / 6) * (white == 0 ? 0.3 : 0.7 / 6))};
}

tr_coordinate tr_doublings(const tr_coordinate *at, const tr_coordinate *least,
                           const tr_coordinate *largest, size_t dimensions)
{
    tr_coordinate u = {0};
    for (size_t k = 0; k < dimensions; k++)
        u.x[k] = log2((at->x[k] > 0 ? at->x[k] : least->x[k]) / largest->x[k]);
    return u;
}

double tr_drift_between(tr_drift drift, const tr_coordinate *a, const tr_coordinate *b)
{
    double sum = 0;
    for (size_t k = 0; drift != TR_DRIFT_NONE && k < TR_MAX_PARAMETERS; k++) {
        double near = MIN(fabs(a->x[k]), fabs(b->x[k])), far = MAX(fabs(a->x[k]), fabs(b->x[k]));
        if (a->x[k] * b->x[k] > 0)
            sum += drift == TR_DRIFT_LEVEL ? near : near * near * (3 * far - near) / 6;
    }
    return sum;
}

/* Four sums, so that the additions need not wait for each other. */
static inline double dot(const double *a, const double *b, size_t count)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return sums[0] + sums[1] + (sums[2] + sums[3]);
}

double tr_cholesky(double *matrix, size_t size)
{
    double log_determinant = 0, product = 1;
    for (size_t i = 0; i < size; i++) {
        double *row = matrix + i * size;
        for (size_t j = 0; j < i; j++)
            row[j] = (row[j] - dot(row, matrix + j * size, j)) * matrix[j * size + j];
        double pivot = row[i] - dot(row, row, i);
        if (!(pivot > 0))
            return NAN;
        row[i] = 1 / sqrt(pivot);
        product *= pivot;
        if (i % 8 == 7 || i + 1 == size) {
            log_determinant += log(product);
            product = 1;
        }
    }
    return log_determinant;
}

void tr_whiten(const double *factor, size_t size, double *rows, size_t width)
{
    for (size_t i = 0; i < size; i++) {
        const double *weights = factor + i * size;
        double *restrict row = rows + i * width;
        if (width == 1)
            *row -= dot(weights, rows, i);
        for (size_t j = 0; width > 1 && j < i; j++)
            for (size_t c = 0; weights[j] != 0 && c < width; c++)
                row[c] -= weights[j] * rows[j * width + c];
        for (size_t c = 0; c < width; c++)
            row[c] *= weights[i];
    }
}
