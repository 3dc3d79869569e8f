/* A user's regular expression (Perl's syntax, as in Python), matched in polynomial time. */
#pragma once

#include "base/error.h"

typedef enum { TR_MATCH_ANYWHERE, TR_MATCH_START, TR_MATCH_WHOLE } tr_anchor;

typedef struct tr_pattern tr_pattern;

tr_pattern *tr_pattern_new(const char *text, tr_anchor anchor, GError **error);
void tr_pattern_free(tr_pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_pattern, tr_pattern_free)

/** False also if the match had to be given up, which tr_pattern_ok reports afterwards. */
bool tr_pattern_matches(tr_pattern *pattern, const char *text);
bool tr_pattern_ok(const tr_pattern *pattern, GError **error);

/** A new string with each match replaced; "\1" in `replacement` is the first group. */
char *tr_pattern_replace(const tr_pattern *pattern, const char *text, const char *replacement,
                         GError **error);
