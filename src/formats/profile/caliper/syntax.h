/* The lexical level of .cali: ',' parts fields, '=' parts values, and a backslash escapes. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/str.h"

/** The first `separator` in [at, end) that is not escaped, or `end`. */
static inline const char *tr_cali_until(const char *at, const char *end, char separator)
{
    for (const char *from = at;;) {
        const char *stop = memchr(from, separator, (size_t)(end - from));
        if (!stop)
            return end;
        const char *escapes = stop;
        while (escapes > at && escapes[-1] == '\\')
            escapes--;
        if ((stop - escapes) % 2 == 0)
            return stop;
        from = stop + 1;
    }
}

/** Reads an id at the start of [at, end); returns where it stops, or NULL if there is none. */
static inline const char *tr_cali_scan_id(const char *at, const char *end, uint64_t *id)
{
    const char *p = at;
    uint64_t value = 0;
    for (; p < end && (unsigned)(*p - '0') < 10; p++)
        value = 10 * value + (uint64_t)(*p - '0');
    *id = value;
    return p > at && p - at <= 20 ? p : NULL;
}

/** Sets `ids`, an array of uint64_t, from a list such as "43=101". */
bool tr_cali_parse_ids(tr_str list, GArray *ids, GError **error);

/** `text` without its escapes: itself if it has none, else the content of `scratch`. */
tr_str tr_cali_unescape(tr_str text, GString *scratch);
