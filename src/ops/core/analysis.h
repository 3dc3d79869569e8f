/* The answer to a request. It is computed once, owns all that it shows, and can then be rendered in
 * any form, any number of times. */
#pragma once

#include <treering/analysis.h>

#include "ops/core/output.h"

struct tr_analysis {
    tr_request *request; /* owned */
    void *result;        /* of the op's own type */
    GArray *kept, *kept_for_run;
    bool gate_failed; /* the command exits with 1 */
    int exit_status;  /* of a program that the op ran in the command's place */
    int signal;       /* that interrupted the programs which the op ran; or 0 */
};

/** One that has yet to be run. It takes over the request. */
tr_analysis *tr_analysis_new(tr_request *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_analysis, tr_analysis_free)

/** Checks what -o names, and runs the op. */
bool tr_analysis_run(tr_analysis *analysis, GError **error);

/** Returns `object`, which may be NULL, and frees it with the analysis: the last one first. */
#define tr_keep(analysis, object, free) tr_keep_in((analysis)->kept, object, (GDestroyNotify)(free))

/** The same for what rendering does not need, and only until the op's `run` returns. A caller may
 *  hold an analysis for long, so it must hold no lock and no open file. */
#define tr_keep_for_run(analysis, object, free)                                                    \
    tr_keep_in((analysis)->kept_for_run, object, (GDestroyNotify)(free))

void *tr_keep_in(GArray *list, void *object, GDestroyNotify free);

/** The whole result of an op that answers with one table, and that op's `write`. */
typedef struct {
    tr_table *table;
} tr_table_result;

bool tr_keep_table(tr_analysis *analysis, tr_table *table); /* fails for NULL */
bool tr_write_table(const tr_analysis *analysis, tr_output *out, GError **error);
