/* From what a user names to the units that are read: a file, or the files that make one run. */
#pragma once

#include "formats/profile/load.h"

typedef struct {
    char *path;              /* of the file, or of the whole */
    GPtrArray *files;        /* their paths */
    const tr_reader *reader; /* of a whole; otherwise NULL */
    GPtrArray *metadata;     /* "KEY=VALUE", from the options and the patterns */
    tr_finding finding;
    size_t input; /* which of the user's paths led here */
    size_t size_bytes;
} tr_unit;

/** An array of tr_unit, sorted by path. */
GArray *tr_gather_units(const char *const *paths, size_t count, const tr_load_opts *opts,
                        GError **error);
