/* The formulas that are weighed, without their coefficients, and the prior belief in each. */
#pragma once

#include "data/model/model.h"

enum { TR_MAX_COLUMNS = 4 }; /* of one hypothesis */

typedef struct {
    uint16_t count,
        columns[TR_MAX_COLUMNS]; /* places among the terms, ascending; 0 is the constant */
    uint32_t family;             /* those with the same growths share one */
    double log_prior;
} tr_hypothesis;

typedef struct {
    GArray *terms, *hypotheses;
    size_t families;
} tr_space;

/** The growths of one parameter: Extra-P's, then falling powers. */
enum { TR_GROWTH_COUNT = TR_USUAL_GROWTH_COUNT + 9 };
tr_growth tr_growth_number(size_t index);

/** For one parameter. Family i + 1 is that of growth number i alone. `terms` may be 0 for the
 * usual. */
tr_space *tr_space_of_one(size_t terms);

/** The numbers of the growths that one of several parameters may have. */
typedef struct {
    size_t count, growths[6];
} tr_shortlist;

tr_space *tr_space_of_several(const tr_shortlist *lists, size_t dimensions, size_t terms);

void tr_space_free(tr_space *space);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_space, tr_space_free)
