/* How GPUs and their streams spend their time.
 *
 * The time of a GPU, or of a stream, runs from the start of its first kernel or copy to the end of
 * its last, within the window. All that is measured here is a part of that time, so what runs on
 * several streams at once counts once. */
#pragma once

#include "data/trace/excerpt.h"

/** What keeps a GPU busy. These are bits of a set. */
enum { TR_GPU_COMPUTES = 1, TR_GPU_COMMUNICATES = 2, TR_GPU_COPIES = 4, TR_GPU_BUSY = 7 };

/** Why there is a gap before a kernel or a copy. */
typedef enum {
    TR_HOST_WAIT,    /* it had not been launched when the gap began */
    TR_KERNEL_WAIT,  /* it had been, and the gap is as short as starting a kernel takes */
    TR_OTHER_WAIT,   /* it had been, and waited for an event, another stream or another process */
    TR_UNKNOWN_WAIT, /* its launch is not in the trace */
    TR_IDLE_CAUSES,
} tr_idle_cause;

/** All members are 64-bit integers, which a team merges by their sum. */
typedef struct {
    int64_t activities; /* kernels and copies; if 0, so is all else */
    tr_window span;
    tr_ticks busy[TR_GPU_BUSY + 1]; /* for each set: the time in which any of its members goes on */
    tr_ticks idle[TR_IDLE_CAUSES];
    tr_window longest_gap;
} tr_gpu_time;

typedef struct {
    int64_t calls;
    tr_ticks running; /* for a kernel or a copy, summed over the GPUs */
    /* For a region of the host: the GPUs' host wait while the launching thread was in it. */
    tr_ticks inclusive, exclusive;
} tr_gpu_region;

typedef struct {
    tr_excerpt excerpt;
    tr_gpu_time *streams;   /* by track */
    tr_gpu_time *gpus;      /* by track; each is at the first of its streams */
    tr_gpu_region *regions; /* by region */
    size_t region_count, gpu_count;
    tr_gpu_time total; /* the sum over the GPUs; its span runs from 0 */
} tr_gpu_profile;

/** Whether any track is a GPU's stream. The window may still hold no kernel. */
bool tr_trace_has_streams(const tr_trace *trace);

/** All processes of the excerpt's team have to call this, and all get the result. */
tr_gpu_profile *tr_gpu_profile_new(const tr_excerpt *excerpt, GError **error);
void tr_gpu_profile_free(tr_gpu_profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_gpu_profile, tr_gpu_profile_free)

/** The time of `kind` in which nothing of the set `others` goes on. */
static inline tr_ticks tr_gpu_exposed(const tr_gpu_time *time, int kind, int others)
{
    return time->busy[kind | others] - time->busy[others];
}

/** The parts of a GPU's time, which add up to all of it. The causes of idleness come last. */
enum {
    TR_PART_COMPUTE,
    TR_PART_EXPOSED_COMMUNICATION,
    TR_PART_EXPOSED_COPY,
    TR_PART_FIRST_IDLE,
    TR_GPU_PARTS = TR_PART_FIRST_IDLE + TR_IDLE_CAUSES,
};

tr_ticks tr_gpu_part(const tr_gpu_time *time, int part);

/** "compute", "exposed_communication", "host_wait" and so on. */
const char *tr_gpu_part_name(int part);
