/* The views of a profile that has at least one GPU. Every share in them is of the GPUs' time, or in
 * a row for one GPU or stream, of its own. */
#pragma once

#include "analysis/trace/exhibit.h"
#include "analysis/trace/gpu/time.h"
#include "base/number.h"

/** "12.9 ms", for a sentence. */
tr_digits tr_gpu_time_words(const tr_gpu_profile *profile, tr_ticks time);

/** A row for each GPU, or for each stream, with a chart of stacked bars. */
tr_exhibit *tr_gpu_breakdown(const tr_gpu_profile *profile, bool by_stream);

/** Kernels and copies by the time for which they run. */
tr_exhibit *tr_gpu_kernels(const tr_gpu_profile *profile);

/** The host's regions by the time for which GPUs wait on them. */
tr_exhibit *tr_gpu_host_waits(const tr_gpu_profile *profile);

/** A record like that of tr_trace_finding, whose `state` is the largest part but compute. */
tr_exhibit *tr_gpu_finding(const tr_gpu_profile *profile);

/** A record like that of tr_trace_efficiency, in which the time that a GPU computes is useful. */
tr_exhibit *tr_gpu_efficiency(const tr_gpu_profile *profile);
