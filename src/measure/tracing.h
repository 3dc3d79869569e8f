/* The trace of one run: its limit, its growth while the program runs, and its archive. */
#pragma once

#include "measure/setup.h"

/** The bytes that this run's archive may have: the benchmark's limit, or a quarter of what is free
 *  on the disk if that is less. 0 if the run is not traced, as a warm-up is not. */
uint64_t tr_trace_limit(const tr_lab *lab, const tr_case *c, int repetition);

/** The share of a limit that the probe's own files may take, which are more compact. */
uint64_t tr_recording_limit(uint64_t limit_bytes);

typedef struct tr_trace_watch tr_trace_watch;

/** Tells from time to time how large the run's trace has grown, until it is freed. NULL if the run
 *  is not traced. */
tr_trace_watch *tr_watch_trace(const tr_lab *lab, const tr_trial_setup *setup);
void tr_trace_watch_free(tr_trace_watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_trace_watch, tr_trace_watch_free)

/** Turns what the probe has recorded into the run's archive, however the run has ended. A failure
 *  is a note, since the run's record does not depend on it. */
void tr_collect_trace(tr_lab *lab, const tr_trial_setup *setup, int repetition);

/** Says how large the traces of these cases are, and where, whichever process has written them. */
void tr_note_traces(const tr_lab *lab, const GPtrArray *cases);
