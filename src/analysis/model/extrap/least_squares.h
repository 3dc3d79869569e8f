/* Small least-squares problems, with the answers of NumPy's lstsq: where columns are dependent, or
 * so unlike in size that they seem to be, the solution is the shortest one. */
#pragma once

#include <stddef.h>

/** `columns` holds `width` columns of `rows` values, one after the other, and is overwritten.
 *  Singular values up to `cutoff` times the largest count as 0. */
void tr_least_squares(double *columns, size_t width, const double *y, size_t rows, double cutoff,
                      double *coefficients);

/** The line y = c[0] + c[1] t through all points but number `skipped`, which may be past the end.
 */
void tr_fit_line(const double *t, const double *y, size_t count, size_t skipped, double c[2]);
