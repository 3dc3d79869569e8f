/* Helper programs such as git, run with an argument vector and never through a shell. */
#pragma once

#include "base/error.h"
#include "base/str.h"

typedef struct {
    const char *const *argv;
    const char *const *variables; /* to set, as name, value, ..., NULL; may be NULL */
    tr_str input;
} tr_command;

/** All that it prints, which may be any bytes; NULL unless it succeeds, with what it said as the
 * error. */
GBytes *tr_call(tr_command command, GError **error);

/** The same as text, without blanks at its ends. */
char *tr_call_for_text(tr_command command, GError **error);

static inline char *tr_ask_program(const char *const *argv, GError **error)
{
    return tr_call_for_text((tr_command){argv}, error);
}
