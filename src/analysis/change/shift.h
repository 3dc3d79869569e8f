/* By how much one sample lies above another, and how sure that is. No value may be NaN. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TR_MAX_PAIRS = 200 };

typedef struct {
    double size;
    double low, high; /* miss the true size with a chance of alpha; infinite from too few values */
    double p;         /* that there is no shift; NaN from too few values */
    bool by_ranks;    /* false where too few values left only Student's t, which assumes more */
} tr_shift;

/** Wilcoxon's signed-rank test and the Hodges-Lehmann estimate, of 1 to TR_MAX_PAIRS differences.
 */
tr_shift tr_paired_shift(const double *differences, size_t count, double alpha);

/** Mann-Whitney's test, and the median of all differences b - a. Sorts both; neither is empty. */
tr_shift tr_unpaired_shift(double *a, size_t a_count, double *b, size_t b_count, double alpha);
