/* Sums, differences, products and quotients of whole studies. */
#pragma once

#include "data/profile/study.h"

/** A new study, as tr_study_combine in <treering/study.h> describes it. */
tr_study *tr_combine_studies(const tr_study *left, tr_operator op, const tr_study *right,
                             GError **error);
