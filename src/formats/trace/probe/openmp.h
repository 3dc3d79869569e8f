/* A process's OpenMP events, as the records that Score-P would write. The threads' events have to
 * come in the order of their times. */
#pragma once

#include "formats/trace/probe/raw.h"
#include "formats/trace/probe/stack.h"

typedef struct tr_openmp tr_openmp;

/** `stacks` has an entry for each of the threads of `events`. All three are borrowed. */
tr_openmp *tr_openmp_new(tr_archive *archive, const tr_raw_events *events, tr_stack *stacks,
                         const tr_site_table *sites);
void tr_openmp_free(tr_openmp *openmp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_openmp, tr_openmp_free)

/** Ignores other kinds of events. */
void tr_openmp_play(tr_openmp *openmp, uint32_t thread, const tr_raw_record *event,
                    uint64_t time_ns);
