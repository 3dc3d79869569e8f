/* Sums, differences, products and quotients of whole studies. */
#pragma once

#include "data/profile/study.h"

/** A new study, as tr_study_combine in <treering/study.h> describes it. */
tr_study *tr_combine_studies(const tr_study *left, tr_operator op, const tr_study *right,
                             GError **error);

typedef struct {
    tr_operator op;
    double value;
    bool is_left; /* of the operator */
} tr_operand_number;

/** The same with a number on one side; see tr_study_combine_number. */
tr_study *tr_combine_with_number(const tr_study *study, tr_operand_number number, GError **error);
