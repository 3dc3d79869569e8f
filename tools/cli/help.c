#include "cli/help.h"

#include <stdio.h>

void cli_print_help(const tr_op *command)
{
    enum { HELP_COLUMN = 30 };
    printf("usage: treering %s [OPTIONS] %s\n\n%s\n", command->name, command->operands,
           command->summary);
    for (size_t i = 0; command->members && command->members[i]; i++)
        printf("%s  %-*s%s\n", i == 0 ? "\nCommands, each with its own --help:\n" : "",
               HELP_COLUMN - 2, command->members[i]->name, command->members[i]->summary);
    for (const tr_section *section = command->sections; section->options; section++) {
        if (section->title)
            printf("\n%s:\n", section->title);
        for (const tr_option *option = section->options; option->name; option++) {
            int used = option->letter ? printf("  -%c, --%s", option->letter, option->name)
                                      : printf("  --%s", option->name);
            if (option->value)
                used += printf(" %s", option->value);
            bool fits = used + 2 <= HELP_COLUMN;
            printf("%s%*s%s\n", fits ? "" : "\n", fits ? HELP_COLUMN - used : HELP_COLUMN, "",
                   option->help);
        }
    }
    printf("\nExamples:\n%s", command->examples);
}
