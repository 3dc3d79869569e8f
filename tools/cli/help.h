#pragma once

#include "ops/core/op.h"

/** What `treering COMMAND --help` shows. */
void cli_print_help(const tr_op *command);

/** A question that a user may have, and the commands that answer it. */
typedef struct {
    const char *question;
    const tr_op *first; /* the others follow it in the list of commands */
    const char *example;
} cli_topic;

/** What `treering --help` shows. `commands` end in NULL, and `topics` in one without a question. */
void cli_print_overview(const tr_op *const *commands, const cli_topic *topics);
