/* What the parts of the public API share. */
#pragma once

#include <treering/result.h>

#include "cli/options.h"
#include "data/profile/study.h"
#include "data/result/table.h"

/** Puts the message into `err`, which may be NULL, and returns the status that goes with it. */
tr_status api_report(const GError *error, tr_error *err);

/** A copy of the table that borrows nothing. */
tr_result *api_result_new(const tr_table *table);
void api_result_free(tr_result *result);

/** The command of this full name, if a task may run it. */
const cli_command *api_find_command(const char *name, GError **error);

/** The study that "read" has just made, or NULL. */
tr_study *api_take_study(void);
