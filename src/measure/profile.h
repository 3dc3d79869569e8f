/* The profile that a run has left behind, as a part of its record. */
#pragma once

#include "base/json_writer.h"
#include "data/profile/study.h"

typedef struct {
    const GPtrArray *named; /* files or folders that have to be profiles */
    const char *probe;      /* the probe's folder, or NULL */
    const char *output;     /* the run's own folder */
    const char *log;        /* what it printed; or NULL */
    const char *directory;  /* in which to look at what the run has changed; or NULL */
    const char *records;    /* the folder not to look into */
    int64_t since_ns;       /* by the clock of the files */
    bool has_kokkos_report; /* in the log */
} tr_traces;

/** A study of one run, from the first of those places that has one. NULL, perhaps with a note, if
 *  there is none. Several files are taken for the run's ranks. */
tr_study *tr_collect_profile(const tr_traces *traces, tr_notes *notes);

/** The same from the probe's folder alone, which may be NULL; it has all that a failed run leaves.
 */
tr_study *tr_collect_probe_profile(const char *folder);

/** False for a static program, in which the probe leaves no file at all. */
bool tr_probe_has_entered(const char *folder);

/** A record's "profile". The main time becomes `time`, inclusive and in seconds. */
void tr_describe_profile(const tr_study *study, tr_json_writer *w);
