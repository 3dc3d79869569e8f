/* The commands, one in each file. */
#pragma once

#include "cli/input.h"
#include "cli/output.h"

extern const cli_command cli_info, cli_tree, cli_table, cli_analyze, cli_scaling, cli_flat,
    cli_imbalance, cli_diff, cli_stats, cli_flame, cli_model, cli_export, cli_run, cli_compare,
    cli_history, cli_comment, cli_machine, cli_assess, cli_roofline, cli_trace, cli_report,
    cli_completion, cli_manual;

/** All of them, up to a NULL. */
extern const cli_command *const cli_commands[];

#define CLI_USUAL_SECTIONS                                                                         \
    {"Values", cli_metric_options}, CLI_INPUT_SECTIONS,                                            \
    {                                                                                              \
        "Output", cli_output_options                                                               \
    }
