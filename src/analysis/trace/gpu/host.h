/* What the host does while a GPU waits for it. Each gap is charged to the regions of the thread
 * that launched the kernel which ended it. While that thread is in no region, as PyTorch's thread
 * for the backward pass is during the forward one, the rank's main thread stands in. */
#pragma once

#include "analysis/trace/gpu/time.h"

typedef struct tr_host_waits tr_host_waits;

tr_host_waits *tr_host_waits_new(void);
void tr_host_waits_free(tr_host_waits *waits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_host_waits, tr_host_waits_free)

/** The gaps of a thread's GPUs may come in any order, and overlap. */
void tr_host_waits_add(tr_host_waits *waits, uint32_t rank, uint32_t thread, tr_window gap);

/** Plays the excerpt, and adds to the regions' `inclusive` and `exclusive`. */
bool tr_host_waits_charge(tr_host_waits *waits, const tr_excerpt *excerpt, tr_gpu_region *regions,
                          GError **error);
