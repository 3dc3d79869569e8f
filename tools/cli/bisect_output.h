/* What `bisect` has found, for people and for programs. */
#pragma once

#include "measure/bisect/bisect.h"
#include "ops/core/output.h"

/** `bisections` has a tr_bisection for each case. */
void cli_write_bisections(tr_output *out, const char *good, const char *bad,
                          const GPtrArray *bisections);
