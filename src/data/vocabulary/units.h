/* Units of measurement, parsed from their parts: "GiB", "ops/ms" and "Mcells per second". */
#pragma once

#include "base/str.h"

/** The seconds in one `unit`, in any usual spelling, or 0 if it is no unit of time. */
double tr_unit_seconds(const char *unit);

/** "ns", "us", "ms", "s", "min", "h" or "day" for a unit of time, and NULL for any other. */
const char *tr_time_unit(const char *unit);

/** The factor from one unit to another, such as 1000 from "ops/ms" to "ops/s"; NaN if there is
 *  none. */
double tr_unit_factor(const char *from, const char *to);

/** True for a unit of time, data, arithmetic or energy, and for anything over a time. */
bool tr_is_unit(const char *text);

/** What stands in brackets at the end of `name`; it has no `at` if there is nothing. */
tr_str tr_unit_in_brackets(const char *name);

/** True if a name shows this unit already, as "time [s]" does, so that a label need not add it. */
bool tr_name_shows_unit(const char *name, const char *unit);

/** A copy of `name` without the brackets at its end, if they hold this unit. */
char *tr_name_without_unit(const char *name, const char *unit);
