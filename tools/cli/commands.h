/* The commands: the library's ops, and those that only the program has. */
#pragma once

#include "ops/core/deliver.h"
#include "ops/core/parse.h"
#include "ops/ops.h"

extern const tr_op cli_profile, cli_run, cli_compare, cli_bisect, cli_comment, cli_completion,
    cli_manual, cli_examples, cli_serve;

/** All of them, up to a NULL. */
extern const tr_op *const cli_commands[];
