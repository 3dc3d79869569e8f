/* Reading many files at once. The result never depends on threads or on the order of the paths. */
#pragma once

#include "formats/profile/read.h"

typedef struct {
    tr_read_opts read;
    const char *log_patterns;  /* the path of a file of them; NULL to look for one */
    const GPtrArray *metadata; /* "KEY=VALUE", for every run; or NULL */
    const char *pattern;       /* that names have to fit, and that gives metadata; or NULL */
    const char *ending;        /* of the names to take from folders; NULL for all */
    bool skip_bad;             /* leave out what cannot be read, with a note for each file */
    int64_t since_ns; /* files that were last changed before this Unix time are passed over */
    bool are_guesses; /* the paths need not be profiles; if none is, that is TR_ERROR_FOREIGN */
    int threads;      /* as for tr_thread_count */
} tr_load_opts;

/** A new array of finished runs, sorted by path and never empty. A path may be a pattern. */
GPtrArray *tr_load(const char *const *paths, size_t count, const tr_load_opts *opts,
                   tr_notes *notes, GError **error);
