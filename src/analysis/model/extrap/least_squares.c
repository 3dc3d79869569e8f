#include "analysis/model/extrap/least_squares.h"

#include <float.h>
#include <math.h>

#include "data/profile/formula.h"

enum { WIDEST = TR_MAX_TERMS + 1, MAX_SWEEPS = 30 };

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void rotate(double *a, double *b, size_t count, double cosine, double sine)
{
    for (size_t i = 0; i < count; i++) {
        double first = a[i];
        a[i] = cosine * first - sine * b[i];
        b[i] = sine * first + cosine * b[i];
    }
}

/* Hestenes' singular value decomposition: rotates pairs of columns until all are orthogonal. It
 * stays accurate however the columns are scaled, and ours can differ by 10^15. */
void tr_least_squares(double *columns, size_t width, const double *y, size_t rows, double cutoff,
                      double *coefficients)
{
    double v[WIDEST][WIDEST] = {0}, squares[WIDEST], largest = 0;
    for (size_t j = 0; j < width; j++)
        v[j][j] = 1;
    for (int sweep = 0, rotations = 1; rotations > 0 && sweep < MAX_SWEEPS; sweep++) {
        rotations = 0;
        for (size_t pair = 0; pair < width * width; pair++) {
            size_t j = pair / width, k = pair % width;
            double *a = columns + j * rows, *b = columns + k * rows;
            if (j >= k)
                continue;
            double aa = dot(a, a, rows), bb = dot(b, b, rows), ab = dot(a, b, rows);
            if (!(fabs(ab) > 4 * DBL_EPSILON * sqrt(aa) * sqrt(bb)))
                continue;
            double zeta = (bb - aa) / (2 * ab),
                   tangent = copysign(1, zeta) / (fabs(zeta) + hypot(1, zeta));
            double cosine = 1 / hypot(1, tangent);
            rotate(a, b, rows, cosine, cosine * tangent);
            rotate(v[j], v[k], width, cosine, cosine * tangent);
            rotations++;
        }
    }
    for (size_t j = 0; j < width; j++) {
        squares[j] = dot(columns + j * rows, columns + j * rows, rows);
        largest = fmax(largest, squares[j]);
        coefficients[j] = 0;
    }
    for (size_t j = 0; j < width; j++) {
        double along = squares[j] <= cutoff * cutoff * largest
                           ? 0
                           : dot(columns + j * rows, y, rows) / squares[j];
        for (size_t k = 0; k < width; k++)
            coefficients[k] += along * v[j][k];
    }
}

void tr_fit_line(const double *t, const double *y, size_t count, size_t skipped, double c[2])
{
    double n = (double)(count - (skipped < count)), mean_t = 0, mean_y = 0, tt = 0, ty = 0;
    for (size_t i = 0; i < count; i++) {
        mean_t += i == skipped ? 0 : t[i];
        mean_y += i == skipped ? 0 : y[i];
    }
    mean_t /= n;
    mean_y /= n;
    for (size_t i = 0; i < count; i++) {
        double offset = i == skipped ? 0 : t[i] - mean_t;
        tt += offset * offset;
        ty += offset * (y[i] - mean_y);
    }
    /* The squares of the two singular values have the sum `size` and the product n tt. */
    double squares = tt + n * mean_t * mean_t, size = n + squares,
           cutoff = fmax(n, 2) * DBL_EPSILON * size;
    if (n * tt > cutoff * cutoff) {
        c[1] = ty / tt;
        c[0] = mean_y - c[1] * mean_t;
    } else {
        c[1] = (ty + n * mean_t * mean_y) / size;
        c[0] = squares > 0 ? c[1] * n * mean_t / squares : mean_y;
    }
}
