/* From a log's timers to a run, in which no time is counted twice. */
#pragma once

#include "formats/log/timers.h"

/** The run's root, named `root`, has the whole time. */
void tr_timers_fill_run(tr_timers *t, const char *root, tr_run *run);
