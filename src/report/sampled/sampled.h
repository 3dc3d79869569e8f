/* A sampled run on a page: its functions, their callers and source lines, and its ranks. */
#pragma once

#include "analysis/hotspots/hotspots.h"
#include "report/page.h"

/** Fills the open JSON object. `sources` are as in analysis/hotspots/views.h. */
void tr_put_sampled_run(tr_page *page, const tr_hotspots *hotspots, GHashTable *sources);

/** How even the work of its ranks or threads is, as a new text; NULL if there is only one. */
char *tr_balance_words(const tr_hotspots *hotspots, const tr_balance *balance);

/** The findings and the plain half. `name` is what links call the run, and `label` what people do;
 *  it is NULL for the only run. */
void tr_describe_sampled_run(tr_page *page, const tr_hotspots *hotspots, const char *name,
                             const char *label);
