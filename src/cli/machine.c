#include "cli/commands.h"

const cli_command cli_machine = {.name = "machine", .operands = "", .summary = "", .examples = ""};
