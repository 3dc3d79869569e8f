/* The options that change a study's tree: renaming, filters, queries and derived metrics. */
#pragma once

#include "ops/core/request.h"

extern const tr_option tr_region_section[];

/** True if any of them was given, so that all metrics and each rank's values are needed. */
bool tr_changes_regions(const tr_request *r);

/** True if an option depends on who calls whom. */
bool tr_follows_paths(const tr_request *r);

bool tr_apply_region_options(const tr_request *r, tr_study **study, tr_reduce reduce,
                             GError **error);
