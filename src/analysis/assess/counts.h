/* Operations and bytes, from the metrics of a study. */
#pragma once

#include "data/assess/evidence.h"
#include "data/profile/measure.h"

typedef struct {
    const char *flops, *bytes; /* names of metrics; NULL for the usual ones */
    bool per_run;              /* add up each run's regions */
} tr_counts_opts;

/** True if the study has a usual metric of operations. */
bool tr_study_counts_flops(const tr_study *study);

/** Adds to the evidence's work a piece for each region that has a count, or for each run. Of
 *  repeated runs, the fastest counts. `runs` are some of the study's. */
bool tr_count_work(tr_evidence *evidence, const tr_study *study, const GPtrArray *runs,
                   const tr_counts_opts *opts, GError **error);

/** Sets counts that the user gives for the whole run, which replace measured ones of the same kind.
 *  Either may be NaN. They are the work of one core in `seconds` or, if that is NaN, of a run in
 *  the evidence. */
bool tr_state_counts(tr_evidence *evidence, double flops, double bytes, double seconds,
                     GError **error);

/** The cores that a run had, by its ranks and threads. */
double tr_run_cores(const tr_run *run);

/** A run's number under this key, or NaN. */
double tr_run_number(const tr_run *run, const char *key);
