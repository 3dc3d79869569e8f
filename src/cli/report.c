#include "cli/commands.h"

const cli_command cli_report = {.name = "report", .operands = "", .summary = "", .examples = ""};
