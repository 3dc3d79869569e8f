/* What the views of a trace do with its GPUs. */
#pragma once

#include "analysis/trace/gpu/views.h"
#include "base/json_writer.h"
#include "ops/core/analysis.h"

/** Measures the GPUs. `*profile`, which the analysis keeps, is NULL if the excerpt has no kernel or
 *  copy. All processes of a team have to call this. */
bool tr_measure_gpus(tr_analysis *a, const tr_excerpt *excerpt, const tr_gpu_profile **profile,
                     GError **error);

/** The GPUs' part of the summary. */
typedef struct {
    const tr_exhibit *finding, *gpus, *kernels, *host_waits;
} tr_gpu_summary;

tr_gpu_summary tr_summarise_gpus(tr_analysis *a, const tr_gpu_profile *profile);

/** Each table is cut to `rows`. */
void tr_print_gpu_summary(tr_output *out, const tr_gpu_summary *summary, size_t rows);
void tr_put_gpu_summary(tr_json_writer *w, const char *key, const tr_gpu_summary *summary,
                        size_t rows);
