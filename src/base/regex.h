/* Regular expressions of our own. Those of users are in pattern.h. */
#pragma once

#include <glib.h>

/** `pattern`, for matching bytes. It is compiled on first use into the static `*cache`. */
static inline const GRegex *tr_regex_once(GRegex **cache, const char *pattern,
                                          GRegexCompileFlags flags)
{
    if (g_once_init_enter(cache))
        g_once_init_leave(cache, g_regex_new(pattern, flags | G_REGEX_RAW, 0, NULL));
    return *cache;
}
