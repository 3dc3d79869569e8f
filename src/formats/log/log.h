/* Reading the output of programs that print their own timers. */
#pragma once

#include "formats/log/patterns.h"
#include "formats/log/scan.h"
#include "formats/source.h"

/** A new array of the dialects, up to a NULL: the user's first, if `own` is not NULL. */
const tr_dialect **tr_log_dialects(const tr_patterns *own);

/** For a report that may be anywhere in a text: a new stream of it, if there is more than `head`.
 *  A folder may hold terabytes of other text, so of a very large file it gives NULL, and its end in
 *  `tail`. A pipe can be read only once, and gives neither. */
tr_stream *tr_open_for_search(const char *path, tr_str head, GString *tail);

/** Whether a file that starts with `head` is a log in one of them. */
bool tr_file_is_log(const char *path, tr_str head, const tr_patterns *own);

/** Adds the runs that have not failed to the source. If there is none, it fails as a failed run. */
bool tr_add_logged_runs(tr_source *source, const GArray *logged, GError **error);

/** True for a run that was read from a log. */
bool tr_run_is_logged(const tr_run *run);

/** The whole time of such a run, once it is finished. */
static inline double tr_logged_seconds(const tr_run *run)
{
    return ((const tr_column *)run->columns->pdata[0])->value.whole[0];
}

/** Notes it if there are several logs, and none says how many ranks ran. */
void tr_note_unknown_ranks(const GPtrArray *runs, tr_notes *notes);

/** Removes each run whose program printed it to another of these files too, as LAMMPS does to its
 *  log and to the job's output. */
void tr_drop_logged_copies(GPtrArray *runs, tr_notes *notes);
