/* How a trace's GPUs spend their time, for the page. */
#pragma once

#include "analysis/trace/gpu/time.h"
#include "report/page.h"
#include "report/trace/index/index.h"

/** Adds the member "gpu", for a profile that has at least one. */
void tr_put_gpus(tr_page *page, const tr_trace_index *index, const tr_gpu_profile *profile);
