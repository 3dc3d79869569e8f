/* Watches NVIDIA's GPUs through the driver's own library, which is loaded only if it is there. */
#pragma once

#include "data/assess/evidence.h"

typedef struct tr_gpu_watch tr_gpu_watch;

/** Starts to take samples on a thread, just before the program starts. `visible_devices` is the
 * program's CUDA_VISIBLE_DEVICES, or NULL. Returns NULL, with the reason as the topic's obstacle,
 * if it cannot. */
tr_gpu_watch *tr_gpu_watch_start(tr_evidence *evidence, const char *visible_devices);

/** Ends and frees the watch, which may be NULL. The utilisation, memory and peak of the program's
 * busiest device go to the evidence, unless that is NULL. */
void tr_gpu_watch_finish(tr_gpu_watch *watch, tr_evidence *evidence);
