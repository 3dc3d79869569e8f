/* Dates as people and programs spell them, to and from Unix time. */
#pragma once

#include <stdbool.h>

/** How to take 03/04/2026. If that is unknown it is no date, though 13/04/2026 is. */
typedef enum { TR_ORDER_UNKNOWN, TR_DAY_FIRST, TR_MONTH_FIRST } tr_date_order;

/** Reads ISO 8601, numbers parted by '/', '-' or '.', English month names (as git and e-mail have
 *  them), and Unix time in seconds or milliseconds. Without a zone it is UTC. NaN if it is no date.
 */
double tr_parse_date(const char *text, tr_date_order order);

typedef struct {
    char text[24];
} tr_date_text;

/** "2026-01-02T03:04:05Z"; empty for NaN. */
tr_date_text tr_format_date(double unix_s);

/** True for a time between the years 1 and 9999. */
static inline bool tr_is_date(double unix_s)
{
    return unix_s >= -62135596800.0 && unix_s < 253402300800.0;
}
