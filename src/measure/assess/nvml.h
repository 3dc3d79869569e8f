/* Watches NVIDIA's GPUs through the driver's own library, which is loaded only if it is there. */
#pragma once

#include "data/assess/evidence.h"

typedef struct tr_gpu_watch tr_gpu_watch;

/** Starts to take samples on a thread. NULL, with the reason as the topic's obstacle, if it cannot.
 */
tr_gpu_watch *tr_gpu_watch_start(tr_evidence *evidence);

/** Ends and frees the watch, which may be NULL. The busiest device's utilisation, memory and peak
 * go to the evidence, unless that is NULL. */
void tr_gpu_watch_finish(tr_gpu_watch *watch, tr_evidence *evidence);
