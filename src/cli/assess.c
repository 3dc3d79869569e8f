#include "cli/commands.h"

const cli_command cli_assess = {.name = "assess", .operands = "", .summary = "", .examples = ""};
