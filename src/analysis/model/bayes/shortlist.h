/* With several parameters, all choices of growths would be millions. Each keeps its likeliest. */
#pragma once

#include "analysis/model/bayes/posterior.h"

/** `singles` is the space of one parameter with one term. Sets how well formulas of that space
 *  explain the parameter's lines, each on its own. */
tr_shortlist tr_shortlist_growths(const tr_evidence *evidence, size_t parameter,
                                  const tr_space *singles, double *log_evidence);
