/* What OpenMP's runtimes do, for the sampler and for a trace. The sampler hangs the workers below
 * the call path that opened their parallel region. None of this changes errno. */
#pragma once

#include "modules/sample/sampler.h"
#include "modules/trace/trace.h"

/** One run of a parallel region: its number in the trace, and below that the id of the sampler's
 *  node. 0 if neither records it. */
typedef uint64_t openmp_team;

/** True while a wrapper opens a region, which LLVM's runtime would report a second time. */
extern PROBE_THREAD_LOCAL bool openmp_is_opening;

/** In the thread that opens the region. `token` is an address in the caller's frame, or NULL. */
openmp_team openmp_fork(const void *token);
void openmp_join(openmp_team team, const void *token);

/** In each of the team's threads. */
void openmp_enter_team(openmp_team team);

/** `lock` is the one that the thread has acquired, or NULL. */
void openmp_begin_wait(trace_wait kind);
void openmp_end_wait(const void *lock);
void openmp_release(const void *lock);
