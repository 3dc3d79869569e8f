#include "cli/commands.h"

const cli_command cli_roofline = {
    .name = "roofline", .operands = "", .summary = "", .examples = ""};
