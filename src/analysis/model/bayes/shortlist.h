/* With several parameters, all choices of growths would be millions. Each keeps its likeliest. */
#pragma once

#include "analysis/model/bayes/posterior.h"

/** `singles` is the space of one parameter with one term. */
tr_shortlist tr_shortlist_growths(const tr_evidence *evidence, size_t parameter,
                                  const tr_space *singles);
