#pragma once

#include "ops/core/op.h"

/** What `treering COMMAND --help` prints. */
void cli_print_help(const tr_op *command);
