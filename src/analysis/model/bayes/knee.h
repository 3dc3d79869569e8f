/* Formulas with a knee, in one parameter: the larger of a constant and a power. A GPU takes the
 * same time until it is full, and strong scaling ends on a floor. */
#pragma once

#include "analysis/model/bayes/mixture.h"
#include "analysis/model/bayes/noise.h"

/** The value is the larger of e^level and e^offset * x^power. */
typedef struct {
    double power, level, offset;
    double level_variance, offset_variance, white_variance;
    double log_weight; /* on the scale of a tr_candidate's */
} tr_knee;

/** A new array of the knees whose log weight is above `floor`. The points are in ascending order.
 *  Linear time. */
GArray *tr_weigh_knees(const tr_evidence *evidence, double floor);

/** The value of the parameter at which it bends. */
double tr_knee_place(const tr_knee *knee);

/** Its formula below that place, or above. */
tr_formula tr_knee_formula(const tr_knee *knee, bool is_above);

/** Without the weight. `other` is NaN if there is no second point. */
tr_law tr_knee_law(const tr_knee *knee, double x, double other);
