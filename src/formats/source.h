/* What a reader is handed: the file or files to read, the options, and a place for its runs. */
#pragma once

#include "base/json.h"
#include "base/stream.h"
#include "data/profile/run.h"

typedef enum { TR_DETAIL_FRAMES, TR_DETAIL_LOOPS, TR_DETAIL_LINES } tr_detail;

/** What the columns of values are to each other, in a table with a row for each run. */
typedef enum {
    TR_COLUMNS_UNSTATED,
    TR_COLUMNS_REGIONS,
    TR_COLUMNS_REPEATS,
    TR_COLUMNS_ALTERNATIVES,
} tr_columns_are;

/** What a plain table cannot say for itself. Zero and NULL mean that it is to be worked out. */
typedef struct {
    const char *number;        /* of the table in a file of several, from 1; or "all" */
    const GPtrArray *headings; /* in place of the file's own */
    tr_columns_are columns;
    const char *region;
    const GPtrArray *parameters, *values; /* of headings */
    tr_kind kind;                         /* of the values whose heading does not tell */
    char decimal_mark;
} tr_table_opts;

typedef struct {
    const char *const *path_attributes; /* Caliper: these form the call path; NULL-terminated */
    const char *split_by;               /* Caliper: this one's values become regions' children */
    tr_detail detail;                   /* HPCToolkit */
    tr_table_opts table;
    const struct tr_patterns *patterns; /* logs: the user's own dialect, which tr_load finds */
    const char *time_unit;              /* for times whose file does not say */
    bool keep_ranks;                    /* keep each rank's values, not only their fold */
    bool partial_traces;                /* one that is cut off gives what it has */
    bool function_totals; /* of a call graph, in place of a tree that is estimated from it */
    /* If not NULL, a reader may leave out the values of all metrics but these and the main time. */
    const GPtrArray *only_metrics;
    bool only_exclusive; /* and inclusive ones that the file has as exclusive too */
} tr_read_opts;

/** False if the options say that the metric's values will not be used. `main` is the file's main
 *  time. */
bool tr_wants_metric(const tr_read_opts *opts, const tr_metric *metric, const tr_metric *main);

/** Marks the run's columns that are not wanted as skipped. */
void tr_skip_unwanted(tr_run *run, const tr_read_opts *opts);

typedef enum {
    TR_FOUND_IN_FOLDER,
    TR_FOUND_BY_PATTERN,
    TR_FOUND_NAMED,
} tr_finding;

typedef struct {
    bool is_trace, is_deferred;
    const char *kin; /* if not NULL, neighbours with the same may be the other ranks of its run */
} tr_deferral;

typedef struct {
    const char *path;       /* of the file, or of the whole that `files` are parts of */
    const GPtrArray *files; /* their paths, sorted */
    tr_finding finding;
    const tr_read_opts *opts;
    int *progress_kib;
    /* A trace that was found in a folder is not read at first, since a profile beside it would take
     * its place. Its reader fails as foreign, and says so here. */
    tr_deferral *deferral; /* NULL to read it at once */

    tr_stream *in;    /* the file that is open; at the start, the first */
    tr_json_doc *doc; /* its contents, after tr_source_json */
    const char *format;
    GPtrArray *runs;
    tr_notes *notes; /* about the file as a whole, where it holds many runs */
} tr_source;

/** A new, empty run, which the source owns. `label` tells it from the file's others; or NULL. */
tr_run *tr_source_add_run(tr_source *source, const char *label);

/** If the file held several runs, labels them from 1. */
void tr_source_number_runs(tr_source *source);

/** Makes `path` the open file, unless it is that already. */
bool tr_source_open(tr_source *source, const char *path, GError **error);

/** Parses the open file, and returns its root. */
const tr_json *tr_source_json(tr_source *source, GError **error);

/** Closes the open file. */
void tr_source_close(tr_source *source);

/** True if `path` ends in `extension` (".cali"), in any letter case, compressed or not. */
bool tr_path_has_extension(const char *path, const char *extension);

/** True if the last name in `path` is `name`, compressed or not. */
bool tr_path_is_named(const char *path, const char *name);

/** The path of the file `name` in `folder`, or of its compressed form if only that exists. */
char *tr_path_in(const char *folder, const char *name);
