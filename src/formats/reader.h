/* What a file format provides. A format is one tr_reader, and one line in the list in reader.c. */
#pragma once

#include "base/stream.h"
#include "study/run.h"

typedef struct {
    const char *const *path_attributes; /* Caliper: these form the call path; NULL-terminated */
    const char *time_unit;              /* for times whose file does not say */
    bool keep_ranks;                    /* keep each rank's values, not only their fold */
    /* If not NULL, a reader may leave out the values of all metrics but these and the main time. */
    const GPtrArray *only_metrics;
    bool only_exclusive; /* and inclusive ones that the file has as exclusive too */
} tr_read_opts;

/** False if the options say that the metric's values will not be used. `main` is the file's main
 * time. */
bool tr_wants_metric(const tr_read_opts *opts, const tr_metric *metric, const tr_metric *main);

typedef struct {
    const char *name;
    bool only_if_named; /* too plain to be told from other files in a folder */
                        /** Whether a file that starts with `head` is in this format. */
    bool (*sniff)(tr_str head);
    /** Whether a file that no format recognises was meant to be this one, and so is damaged. */
    bool (*claims)(const char *path, tr_str head);
    /** Fills an empty run. It may still find that the file is foreign (TR_ERROR_FOREIGN). */
    bool (*read)(tr_run *run, tr_stream *in, const tr_read_opts *opts, GError **error);
} tr_reader;

extern const tr_reader tr_reader_cali, tr_reader_json_split, tr_reader_folded;

/** Reads one file, whatever its format, into a finished run. */
tr_run *tr_read_file(const char *path, bool named, const tr_read_opts *opts, int *progress_kib,
                     GError **error);

/** True if `path` ends in `extension` (".cali"), in any letter case, gzipped or not. */
bool tr_path_has_extension(const char *path, const char *extension);
