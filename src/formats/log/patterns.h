/* A dialect that a user has described in a file of patterns. docs/logs.md gives its syntax. */
#pragma once

#include "formats/log/dialect.h"

#define TR_PATTERNS_FILE "treering.patterns"
#define TR_PATTERNS_FORMAT "patterns"

typedef struct tr_patterns {
    tr_dialect dialect;
    GArray *rules;
    GStringChunk *texts;
} tr_patterns;

tr_patterns *tr_patterns_read(const char *path, GError **error);
void tr_patterns_free(tr_patterns *p);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_patterns, tr_patterns_free)

/** Reads the file `named`; or if that is NULL, the first TR_PATTERNS_FILE among the inputs' folders
 *  and the working directory. `*out` stays NULL if there is none. */
bool tr_patterns_find(tr_patterns **out, const char *named, const char *const *inputs, size_t count,
                      GError **error);
