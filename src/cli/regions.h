/* The options that change a study's tree: renaming, filters, queries and derived metrics. */
#pragma once

#include "analysis/tree/prune.h"
#include "cli/options.h"

extern const cli_option cli_region_options[];

/** True if any of them was given, so that all metrics and each rank's values are needed. */
bool cli_changes_regions(void);

/** True if an option depends on who calls whom. */
bool cli_follows_paths(void);

/** What --dropped says. */
tr_dropped cli_dropped(void);

bool cli_apply_region_options(tr_study **study, tr_reduce reduce, tr_notes *notes, GError **error);
