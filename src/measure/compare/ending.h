/* How a build or a run failed, in words that may be published. */
#pragma once

#include "measure/execute.h"

/** "exited with 3: no mesh", with the last line of the `log`, as a new text. */
char *tr_explain_outcome(const tr_outcome *outcome, const char *log);

/** The same for a trial, which may not even have started; NULL if it succeeded. */
char *tr_explain_trial(const tr_finished *finished);
