#include "cli/commands.h"

const cli_command cli_trace = {.name = "trace", .operands = "", .summary = "", .examples = ""};
