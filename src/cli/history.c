#include "cli/commands.h"

const cli_command cli_history = {.name = "history", .operands = "", .summary = "", .examples = ""};
