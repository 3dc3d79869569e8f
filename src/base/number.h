/* Numbers to and from text, the same in every locale. */
#pragma once

#include "base/str.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Room for any number that these functions print. */
typedef struct {
    char text[48];
} tr_digits;

/** Reads a number at the start of [at, end); returns where it stops, or NULL if there is none. */
const char *tr_scan_number(const char *at, const char *end, double *value);

/** True if the whole of `text` is one finite number. */
bool tr_parse_number(tr_str text, double *value);

/** The shortest text that reads back as `value`. Whole numbers below 2^53 have no exponent. */
tr_digits tr_number_exact(double value);

/** At most `digits` significant digits, like "%g". */
tr_digits tr_number_short(double value, int digits);

/** Like "%.*f"; with `grouped`, commas part the thousands. */
tr_digits tr_number_fixed(double value, int decimals, bool grouped);

#ifdef __cplusplus
}
#endif
