/* Reading the evidence of an assessment from files. */
#pragma once

#include "data/assess/evidence.h"
#include "formats/source.h"

/** Adds what the file says. It is told by its content: a saved assessment or the folder of one, the
 *  JSON of `treering machine`, or the output of LIKWID, darshan-parser, ncu or nvidia-smi. Anything
 *  else, such as a profile, fails as TR_ERROR_FOREIGN. */
bool tr_evidence_read(tr_evidence *evidence, const char *path, GError **error);

/** True for a saved assessment, or its folder. It gives only what the evidence lacks, so it is to
 *  be read after the tools' output. A pipe is left unread, and is none. */
bool tr_is_saved_assessment(const char *path);

/** What a table of timings cannot say for itself; NULL and 0 to work it out. */
typedef struct {
    const char *time_column;
    tr_table_opts table; /* which says nothing here of the columns' roles */
} tr_timings_opts;

/** Adds a table of run times against cores or nodes, as a spreadsheet saves it. */
bool tr_evidence_read_timings(tr_evidence *evidence, const char *path, tr_timings_opts opts,
                              GError **error);

/** Adds what a run's record says of its node. */
bool tr_hardware_read_record(tr_hardware *hardware, const char *path, GError **error);
