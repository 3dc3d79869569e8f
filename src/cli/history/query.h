/* The options with which all of `history` chooses from a store. */
#pragma once

#include "analysis/history/history.h"
#include "cli/output.h"

extern const cli_option cli_history_options[];
extern const char *cli_store_branch, *cli_min_change;

// clang-format off
#define CLI_BRANCH_OPTION {"branch", "NAME", "the store is this branch of its repository", .text = &cli_store_branch}
#define CLI_MIN_CHANGE_OPTION {"min-change", "PERCENT", "hide steps that are smaller: 3%", .text = &cli_min_change}
// clang-format on

/** Reads profiles by the reading options. */
tr_profile_loader cli_profile_loader(void);

/** Reads the stores and files in `inputs` (strings), by those options. */
tr_history *cli_load_history(const GPtrArray *inputs, bool keep_repeats, tr_notes *notes,
                             GError **error);

extern const cli_command cli_history_add, cli_history_changes, cli_history_plot, cli_history_export,
    cli_history_wiki, cli_history_site;
