/* What the events of a Chrome trace say about GPUs, as PyTorch's Kineto, rocprof and treering's own
 * export write them. */
#pragma once

#include "formats/trace/chrome_event.h"
#include "formats/trace/launches.h"

typedef enum {
    TR_ON_HOST,
    TR_GPU_KERNEL,
    TR_GPU_COPY,
    TR_GPU_WAIT,
    TR_GPU_LABEL,
} tr_gpu_role;

/** For one file. Start from all zeros. */
typedef struct {
    bool is_ours;
    tr_launch_log launches;
    tr_index pids; /* of the processes that rocprof names as a GPU's, or as that of all copies */
    GArray *processes; /* what each of those is */
    struct {
        double id;
        const tr_held_track *thread;
        tr_ticks start;
    } flow; /* rocprof's arrow that has just begun */
} tr_chrome_gpu;

void tr_chrome_gpu_clear(tr_chrome_gpu *gpu);

typedef struct {
    tr_gpu_role role;
    uint32_t device;
    bool shares_thread; /* its pid and tid are also those of other GPUs' slices */
    bool is_serial;     /* it cannot have run at the same time as another of its track */
} tr_gpu_slice;

/** Takes in a `process_name` event. */
void tr_chrome_gpu_name_process(tr_chrome_gpu *gpu, const tr_chrome_event *event, const char *name);

tr_gpu_slice tr_chrome_gpu_classify(const tr_chrome_gpu *gpu, const tr_chrome_event *event);

/** Logs a call that may launch something, and returns the `launch` of a kernel's or copy's slice.
 */
uint32_t tr_chrome_gpu_launch(tr_chrome_gpu *gpu, const tr_chrome_event *event, tr_gpu_role role,
                              const tr_held_track *track, tr_ticks start);

/** Whether the event is an end of the arrow that rocprof draws from a call to its kernel. */
bool tr_chrome_gpu_is_flow(const tr_chrome_gpu *gpu, const tr_chrome_event *event);
void tr_chrome_gpu_flow(tr_chrome_gpu *gpu, const tr_chrome_event *event,
                        const tr_held_track *track, tr_ticks time);

/** Gives a region the meaning that a slice of it has on a GPU. A name that is both a kernel's and a
 *  label's is a kernel's; `running` remembers those, for all files of the trace. */
void tr_give_gpu_role(tr_trace *trace, uint32_t region, tr_gpu_role role, tr_index *running);
