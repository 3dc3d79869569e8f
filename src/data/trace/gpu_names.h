/* What the names of GPU runtimes, their libraries and their tracers mean. */
#pragma once

#include "data/trace/trace.h"

/** The time of a GPU's host that no call of the trace covers. */
#define TR_NO_REGION_NAME "(no region)"

/** Idleness for a call in which a thread waits for a GPU, communication for a kernel of NCCL or the
 *  like, a copy for what moves or sets a GPU's memory, and work for any other name. */
tr_region_kind tr_gpu_kind_of(const char *name);
