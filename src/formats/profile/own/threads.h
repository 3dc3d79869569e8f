/* Makes one tree of a process's threads, such that a mean over them is the process's time.
 *
 * The first thread stands for the process. While it is in a region that another thread never
 * enters, that thread is waiting for it, and is given the same time. So a serial region keeps its
 * full time however many threads there are, and a parallel one shows their imbalance. */
#pragma once

#include "data/profile/run.h"

enum { TR_PROBE_MAX_THREADS = 1024 };

typedef struct {
    tr_node node;
    uint32_t thread;
    double seconds, calls, bytes; /* the first is inclusive */
    double flops, traffic;        /* as the program declared them; both 0 if it did not */
    bool is_call;                 /* of a wrapped function, and no region of the program's */
} tr_thread_entry;

/** `entries` are of the nodes of `tree`. */
bool tr_add_threads(tr_run *run, int64_t rank, const tr_tree *tree, const GArray *entries,
                    GError **error);
