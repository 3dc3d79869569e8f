/* The options that say how runs form the curves of a scaling study. */
#pragma once

#include "analysis/scaling/scaling.h"
#include "cli/options.h"

extern const cli_option cli_curve_options[];

/** What they and --group-by ask for. The quantity is left to the caller. */
tr_scaling_opts cli_scaling_opts(const tr_study *study);
