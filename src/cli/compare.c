#include "cli/commands.h"

const cli_command cli_compare = {.name = "compare", .operands = "", .summary = "", .examples = ""};
