/* The commands, one in each file. */
#pragma once

#include "cli/input.h"
#include "cli/output.h"

extern const cli_command cli_info, cli_tree, cli_table, cli_analyze, cli_scaling;
