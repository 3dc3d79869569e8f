/* Where a run comes from: the batch job and the environment. */
#pragma once

#include "formats/checkout.h"
#include "measure/benchmark.h"

/** Names its case in a job that treering has submitted. */
#define TR_SLURM_CASE_VARIABLE "TREERING_SLURM_CASE"

/** A new array of tr_pair, by name. Records get published, so they hold only the variables that are
 *  known to be harmless, and `kept`. */
GArray *tr_recorded_variables(char **environment, const GPtrArray *kept);

/** The GPUs in a value of CUDA_VISIBLE_DEVICES: indices, or the starts of UUIDs. As for CUDA, the
 *  list ends at the first entry that is neither, such as -1. */
char **tr_visible_gpus(const char *value);

/* Each writes one section of a record. */
void tr_describe_job(tr_json_writer *w);
void tr_describe_environment(char **environment, const GPtrArray *kept, tr_json_writer *w);
