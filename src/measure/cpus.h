/* The processors that this thread may run on, and which of them a rank's threads get.
 *
 * treering-rank is built from this file too, so it uses nothing but libc. */
#pragma once

#include <sched.h>
#include <stdbool.h>

/** A hardware thread. A core has the number of its first one. */
typedef struct {
    int number, core, package;
} tr_cpu;

/** Sorted by package, core and number. */
typedef struct {
    tr_cpu items[CPU_SETSIZE];
    int count;
} tr_cpus;

/** There are none if the kernel does not tell. */
void tr_cpus_allowed(tr_cpus *cpus);

/** Keeps only the share of rank `index`, of `ranks` that have `threads` each. The ranks are spread
 *  evenly, and each thread gets a core of its own if there are enough, or else a hardware thread.
 *  Returns false, and changes nothing, if those are too few as well. */
bool tr_cpus_narrow(tr_cpus *cpus, int index, int ranks, int threads);

cpu_set_t tr_cpus_mask(const tr_cpus *cpus);
