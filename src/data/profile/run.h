/* One execution of a program: its metadata, its own call paths (rows), and a column per metric.
 *
 * A reader builds a run with the functions here and finishes it; a study then takes it over. */
#pragma once

#include "data/profile/formula.h"
#include "data/profile/meta.h"
#include "data/profile/samples.h"
#include "data/profile/tree.h"

/** The location of a value that belongs to the run as a whole, not to one rank. */
#define TR_WHOLE_RUN UINT32_MAX

typedef struct {
    int64_t rank, thread;
    bool is_device; /* a GPU's stream, which runs beside the rank's threads */
} tr_location;

/** Where a file gives GPU streams no numbers among a rank's threads, they count from here. */
enum { TR_FIRST_STREAM = 500 };

/** Of repeated measurements. The deviation is the population's. */
typedef struct {
    double mean, median, min, max, deviation;
    size_t count;
} tr_summary;

/** Numbers by row. Once a run is finished, a run of one location has only `whole`. */
typedef struct {
    tr_combine combine;
    double *whole;       /* NaN where there is none */
    tr_samples *located; /* NULL after finishing, unless the run keeps its ranks */
} tr_series;

typedef struct tr_by_rank tr_by_rank; /* see ranks.h */

typedef struct {
    tr_metric metric;
    bool skipped; /* it is one of the run's metrics, but its values are not kept in this column */
    bool
        unlisted; /* no metric of its own: it keeps the other view of one across a change of tree */
    bool kept;    /* even if no region has a value */
    const char *formula; /* "NAME=EXPRESSION" if it is computed from other columns; interned */
    size_t capacity;     /* of every series, in rows */
    tr_series value;
    /* Only for TR_COMBINE_MEAN: value = total / weight. Over ranks, the weight is the number of
     * ranks that entered the region. */
    tr_series total, weight;
    tr_fold *stored; /* by row: the ranks folded; NULL if `whole` serves */
    tr_fold
        *derived; /* the same in the other view; NULL while the ranks are kept to make it from */
    GArray *summaries;   /* of tr_summary by row, if the values are means that a file describes */
    tr_by_rank *by_rank; /* NULL unless some rank has several locations */
} tr_column;

/** In the metadata of a run whose main program may have escaped the probe: how many did. */
#define TR_UNMEASURED_KEY "unmeasured programs"

typedef struct {
    char *path;
    const char *name; /* the end of the path that tells it from the study's other runs */
    const char *format;
    size_t ranks; /* of the job, which a file may hold only some of; 0 if unknown */
    bool reduced; /* over ranks, though the file may not say over how many */
    bool
        overlaps; /* roots may lie inside each other, so only exclusive values add up across them */
    bool root_is_process; /* its only root has the whole process's time, on every thread */
    bool sums_threads; /* the file adds up its threads, as CPU samples do, so it has no wall time */
    tr_metadata metadata;
    const char *parameters[TR_MAX_PARAMETERS]; /* the keys that the file calls so; interned */
    tr_notes *notes;                           /* what the reader left out or assumed */

    size_t rows;
    tr_node *parent; /* of each row; it comes before its children */
    tr_node *node;   /* of each row in the study's tree */
    tr_tree *tree;   /* the rows' names, until a study takes the run over */

    GPtrArray *columns;
    GArray *locations;    /* of tr_location; empty if the file names no rank */
    size_t located_ranks; /* how many ranks those name, once the run is finished */
    GHashTable *location_index;

    struct tr_code *code; /* NULL unless treering sampled the run; see code.h */
} tr_run;

tr_run *tr_run_new(const char *path, const char *format);
void tr_run_free(tr_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_run, tr_run_free)

/** A new array that owns the runs put into it. */
GPtrArray *tr_runs_new(void);

/** The column of this metric, added if it is new; NULL past the limit on metrics. */
tr_column *tr_run_column(tr_run *run, const tr_metric *metric, GError **error);

/** A column that belongs to no run. */
tr_column *tr_column_new(const tr_metric *metric);
void tr_column_free(tr_column *column);

/** Adds a column without looking for one like it. */
tr_column *tr_run_add_column(tr_run *run, const tr_metric *metric);

/** Sets the job's size from the metadata, if that has a count under `key`. */
bool tr_run_take_ranks(tr_run *run, const char *key);

/** Adds a number to the metadata, as a parameter of the experiment. */
void tr_run_add_parameter(tr_run *run, const char *key, const char *number);

void tr_column_set_summary(tr_column *column, tr_node row, tr_summary summary);

/** The index of this rank and thread, added if it is new. */
uint32_t tr_run_location(tr_run *run, tr_location location);

void tr_series_add_slowly(tr_column *column, tr_series *series, tr_node row, uint32_t location,
                          double value);

static inline void tr_series_add(tr_column *column, tr_series *series, tr_node row,
                                 uint32_t location, double value)
{
    bool has_room = row < column->capacity;
    if (has_room && location == TR_WHOLE_RUN && series->whole)
        series->whole[row] = tr_combine_values(series->combine, series->whole[row], value);
    else if (has_room && location != TR_WHOLE_RUN && series->located)
        tr_samples_add(&series->located[row], series->combine, location, value);
    else
        tr_series_add_slowly(column, series, row, location, value);
}

/** Adds a measurement, combined with any earlier one for that row and location as the metric says.
 *  NaN and the infinities are no measurements, and are left out. */
static inline void tr_column_add(tr_column *column, tr_node row, uint32_t location, double value)
{
    if (isfinite(value))
        tr_series_add(column, &column->value, row, location, value);
}

/** The same for a mean. A weight of NaN, over ranks, stands for all of them. */
void tr_column_add_mean(tr_column *column, tr_node row, uint32_t location, double mean,
                        double total, double weight);

/** Folds the ranks, in both views, and drops their single values unless `keep_ranks`. */
void tr_run_finish(tr_run *run, bool keep_ranks);

/** Does the same for one column, added to a run that is finished. */
void tr_column_finish(tr_column *column, tr_run *run, bool keep_ranks);

/** A new array of folds in the view that the column is not stored in, from its ranks' values. */
tr_fold *tr_fold_other_view(const tr_column *column, const tr_run *run);

/** True if the column holds the profiler's own mean over the ranks that entered each region. */
static inline bool tr_column_is_rank_mean(const tr_column *column)
{
    return column->metric.combine == TR_COMBINE_MEAN && column->metric.over_ranks &&
           !column->stored;
}

/** True if a finished column had values for each rank, and has kept only their folds. */
static inline bool tr_column_is_folded(const tr_column *column)
{
    return column->stored && !column->value.located;
}

static inline const tr_meta *tr_run_meta(const tr_run *run, const char *key)
{
    return tr_metadata_get(&run->metadata, key);
}

bool tr_run_has_threads(const tr_run *run);

/** True if some rank of a finished run has several locations. */
static inline bool tr_run_has_teams(const tr_run *run)
{
    return run->located_ranks < run->locations->len;
}

/** The ranks that the file shows: those it names, or the most that a mean was taken over. */
size_t tr_run_ranks_shown(const tr_run *run);

/** An empty run with the path, metadata and locations of `run`, to be built anew. */
tr_run *tr_run_new_like(const tr_run *run);
