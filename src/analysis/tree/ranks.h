/* Profiles that were written one file to a rank. */
#pragma once

#include "data/profile/run.h"

/** Joins the files of each folder into one run. A file's rank is the one that its records or its
 *  metadata name, or else its place in the order of the names. `runs` have kept their ranks, and
 *  belong to no study yet. Returns a new array. */
GPtrArray *tr_join_ranks(const GPtrArray *runs, GError **error);

/** Notes the first run whose file holds only some of its job's ranks. */
void tr_note_partial_runs(const GPtrArray *runs, tr_notes *notes);

/** Fails if the run's ranks were folded while it was read. Only the library's users can meet this.
 */
bool tr_require_ranks(const tr_run *run, GError **error);
