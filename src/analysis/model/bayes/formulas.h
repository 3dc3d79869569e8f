/* All formulas for one kernel, with and without a knee, weighed by its values. */
#pragma once

#include "analysis/model/bayes/knee.h"
#include "analysis/model/bayes/posterior.h"
#include "analysis/model/bayes/values.h"

typedef struct {
    tr_space *own_space; /* for several parameters */
    tr_posterior posterior;
    GArray *knees;
    double log_evidence;
    /* With several parameters, that of a formula for each line along one of them. */
    double line_log_evidence[TR_MAX_PARAMETERS];
} tr_formulas;

/** `space` is of one parameter: the whole search, or with several that for their shortlists. It is
 *  borrowed. `terms` may be 0 for the usual. */
tr_formulas tr_weigh_formulas(const tr_evidence *evidence, const tr_space *space, size_t terms);
void tr_formulas_clear(tr_formulas *formulas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_formulas, tr_formulas_clear)

/** Gives the kernel the likeliest of them: one piece, or two for a knee. */
void tr_choose_formula(const tr_formulas *formulas, const tr_values *values, tr_kernel *kernel);
