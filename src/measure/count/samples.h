/* Where the samples of an event fell. They only share its exact count out among the functions, so
 * the few instructions by which a sample comes late do not change the count. */
#pragma once

#include "measure/count/event.h"

tr_count_samples *tr_count_samples_new(void);
void tr_count_samples_free(tr_count_samples *samples);

/** Takes in the kernel's records, which may be those of several rings, one after the other. */
void tr_count_samples_add(tr_count_samples *samples, const GByteArray *records);

typedef struct {
    double in_program, in_openmp, in_mpi;
} tr_sample_totals;

/** Adds the program's samples to `functions`, as from tr_function_counts_new. */
tr_sample_totals tr_count_samples_name(const tr_count_samples *samples, GHashTable *functions);
