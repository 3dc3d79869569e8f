#include "cli/commands.h"

const cli_command cli_comment = {.name = "comment", .operands = "", .summary = "", .examples = ""};
