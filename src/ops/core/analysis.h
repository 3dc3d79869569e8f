/* The answer to a request. It is computed once, owns all that it shows, and can then be rendered in
 * any form, any number of times. */
#pragma once

#include <treering/analysis.h>

#include "ops/core/output.h"

struct tr_analysis {
    tr_request *request; /* owned */
    void *result;        /* of the op's own type */
    GArray *kept;
    bool gate_failed; /* the command exits with 1 */
    int signal;       /* that interrupted the programs which the op ran; or 0 */
};

/** One that has yet to be run. It takes over the request. */
tr_analysis *tr_analysis_new(tr_request *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_analysis, tr_analysis_free)

/** Checks what -o names, and runs the op. */
bool tr_analysis_run(tr_analysis *analysis, GError **error);

/** Returns `object`, which may be NULL, and frees it with the analysis: the last one first. */
#define tr_keep(analysis, object, free) tr_analysis_keep(analysis, object, (GDestroyNotify)(free))
void *tr_analysis_keep(tr_analysis *analysis, void *object, GDestroyNotify free);

/** The whole result of an op that answers with one table, and that op's `write`. */
typedef struct {
    tr_table *table;
} tr_table_result;

bool tr_keep_table(tr_analysis *analysis, tr_table *table); /* fails for NULL */
bool tr_write_table(const tr_analysis *analysis, tr_output *out, GError **error);
