/* One command in a terminal: its help, its progress bar, its messages and its exit status. */
#pragma once

#include "ops/core/request.h"

enum { CLI_GATE_FAILED = 1, CLI_BAD_INPUT = 2, CLI_SIGNALLED = 128 };

typedef struct {
    const tr_op *op;
    char **argv;         /* the whole command line */
    char **words;        /* those of it that follow the command's name */
    bool only_help;      /* whatever the words say */
    const tr_team *team; /* or NULL */
} cli_invocation;

/** Returns the exit status. */
int cli_execute(cli_invocation invocation);

/** Prints the error as one line, and returns CLI_BAD_INPUT. */
int cli_fail(const GError *error);
