/* The sampled runs' part of a page, for `report` and `serve`. */
#pragma once

#include "ops/core/analysis.h"
#include "report/page.h"

typedef struct {
    const char *source; /* a page goes to other people, so it quotes no source without this */
} tr_source_options;

extern const tr_option tr_source_section[];

/** Adds nothing if no run was sampled. A served page borrows all the arguments. */
void tr_add_sampled_runs(tr_page *page, tr_request *r, const tr_study *study,
                         const tr_source_options *o);
