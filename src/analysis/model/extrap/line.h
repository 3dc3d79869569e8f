/* Extra-P's modelers for one parameter. */
#pragma once

#include "analysis/model/extrap/options.h"
#include "data/model/model.h"

typedef struct {
    const double *x, *y;
    size_t count;
} tr_line;

/** The kernels of a study share their points, so the growths' values there are kept between them.
 */
typedef struct {
    const tr_extrap_opts *opts;
    GArray *x, *values;
} tr_line_modeler;

void tr_line_modeler_clear(tr_line_modeler *modeler);

tr_piece tr_model_basic(tr_line_modeler *modeler, tr_line line);
tr_piece tr_model_refining(const tr_extrap_opts *opts, tr_line line);

/** Gives the kernel one piece or two. `line` is in ascending order. */
void tr_model_segmented(tr_line_modeler *modeler, tr_line line, tr_kernel *kernel);

/* What they share. */

tr_piece tr_fit_constant(tr_line line);

/** Fits a constant and one growth, whose values are `t`. With cross-validation, the quality is that
 *  of predicting each point from the others. */
tr_piece tr_fit_growth(const tr_extrap_opts *opts, tr_line line, tr_growth growth, const double *t);

/** Whether `coefficient` times `t` reaches the share `least` of some value. */
bool tr_contributes(double coefficient, const double *t, const double *y, size_t count,
                    double least);

static inline double tr_cost_of(const tr_extrap_opts *opts, const tr_piece *piece)
{
    return opts->compare_rss ? piece->quality.rss : piece->quality.smape;
}

bool tr_line_takes_logs(tr_line line, bool negative_exponents);
