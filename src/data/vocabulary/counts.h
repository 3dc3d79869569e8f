/* The metric of `--count`. Its unit names the counter, so that the counts of two are never compared
 * or joined. */
#pragma once

#include <stdbool.h>
#include <string.h>

/** A counted run has this in its result and its profile, and no time. */
#define TR_COUNT_METRIC "instructions"

#define TR_UNIT_RETIRED "retired"     /* by the processor's counter */
#define TR_UNIT_SIMULATED "simulated" /* by Valgrind */
#define TR_UNIT_FAULTS "page faults"  /* by the stand-in of the tests */

/** The least change of a count that matters, unless the user says otherwise. */
#define TR_COUNT_THRESHOLD 0.005

static inline bool tr_is_count(const char *metric, const char *unit)
{
    return strcmp(metric, TR_COUNT_METRIC) == 0 &&
           (strcmp(unit, TR_UNIT_RETIRED) == 0 || strcmp(unit, TR_UNIT_SIMULATED) == 0 ||
            strcmp(unit, TR_UNIT_FAULTS) == 0);
}
