/* What `hotspots` and `lines` start from: one sampled run, and the source of its hot lines. */
#pragma once

#include "analysis/hotspots/hotspots.h"
#include "ops/core/analysis.h"

#define TR_SOURCE_OPTION(target)                                                                   \
    {                                                                                              \
        "source", "DIR", "look for the source here, if it has moved since the build", target       \
    }

/** As its metadata has it, in a form that sorts; "" if it has none. */
const char *tr_run_date(const tr_run *run);

/** Of the request's only run, or else its latest. The analysis keeps the result. */
const tr_hotspots *tr_load_hotspots(tr_request *r, tr_analysis *a, GError **error);

/** Reads the files of the function's lines, or of all functions' for NULL, as far as they are there
 *  and have not changed since the run. `folder` may be NULL. See views.h for the result, which the
 *  analysis keeps. */
GHashTable *tr_load_sources(tr_analysis *a, const tr_hotspots *hotspots,
                            const tr_function *function, const char *folder);

/** The same as a new table, of all functions, and of no file that lies outside `folder`. */
GHashTable *tr_read_sources_below(const tr_hotspots *hotspots, const char *folder, tr_notes *notes);
