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

const char *tr_scan_any_number(const char *at, const char *end, double *value);

/** Reads a number at the start of [at, end); returns where it stops, or NULL if there is none.
 *
 *  Nearly all numbers in profiles are a few digits and a point. Such digits and their power of ten
 *  are both exact doubles, so one division rounds correctly, at a third of the general cost. */
static inline const char *tr_scan_number(const char *at, const char *end, double *value)
{
    static const double POWERS[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const char *p = at, *fraction = NULL;
    uint64_t digits = 0;
    for (; p < end && (unsigned)(*p - '0') < 10; p++)
        digits = 10 * digits + (unsigned)(*p - '0');
    if (p > at && p < end && *p == '.')
        for (fraction = ++p; p < end && (unsigned)(*p - '0') < 10; p++)
            digits = 10 * digits + (unsigned)(*p - '0');
    if (p == at || p - at > 15 || (p < end && (*p | ' ') == 'e'))
        return tr_scan_any_number(at, end, value);
    *value = (double)(int64_t)digits / POWERS[fraction ? p - fraction : 0];
    return p;
}

/** True if the whole of `text` is one finite number. */
bool tr_parse_number(tr_str text, double *value);

/** The shortest text that reads back as `value`. Whole numbers below 2^53 have no exponent. */
tr_digits tr_number_exact(double value);

/** The same digits as Python prints them: "2.0", "0.0001", "1e-05". */
tr_digits tr_number_python(double value);

/** At most `digits` significant digits, like "%g". */
tr_digits tr_number_short(double value, int digits);

/** Five significant digits, or the whole number with commas if that has more. */
tr_digits tr_number_readable(double value);

/** Like "%.*f"; with `grouped`, commas part the thousands. */
tr_digits tr_number_fixed(double value, int decimals, bool grouped);

#ifdef __cplusplus
}
#endif
