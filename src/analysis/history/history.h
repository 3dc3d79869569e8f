/* A history: for each benchmark, machine and configuration, its values commit by commit, and the
 * steps in them. */
#pragma once

#include "analysis/change/steps.h"
#include "analysis/history/ancestry.h"
#include "data/history/ledger.h"

/** The regions whose names fit a pattern, which a comparison judges by themselves. */
typedef struct {
    const char *pattern;
    double threshold;
} tr_held_region;

/** What to take from a ledger. Zero and NULL mean the usual. The lists hold strings. */
typedef struct {
    const GPtrArray *benchmarks, *regions; /* patterns with * and ?; regions go by their own name */
    const GPtrArray *metrics;              /* by default all that are not minor */
    const GPtrArray *where;                /* conditions on the settings, as in where.h */
    const GPtrArray *ignored_keys;         /* settings that make no difference */
    const GPtrArray *better;               /* "lower", "higher", or either after "NAME=" */
    bool whole_only;                       /* no regions */
    bool with_provisional;
    bool keep_repeats; /* a point for each run, not for each commit; then no steps are looked for */
    const GArray *held;     /* of tr_held_region */
    double count_threshold; /* that a comparison holds counts to; 0 for its usual one */
} tr_history_query;

typedef struct {
    const char *name;
    /* When it was committed or, failing that, first measured; NaN if neither is known. */
    double date;
    double depth; /* as in a tr_lineage; NaN unless it can be relied on */
} tr_commit;

/** A benchmark on one machine in one configuration. Those of different ones never mix. */
typedef struct {
    char *benchmark;
    char *machine;       /* NULL if it is not known */
    char *configuration; /* the few settings that tell it from the benchmark's others; or NULL */
} tr_subject;

typedef struct {
    double value;    /* the median of the commit's runs */
    uint32_t commit; /* in the history's list */
    uint32_t entry;  /* of the first of those runs */
    uint32_t index;  /* how many runs of the track came before that one */
    uint32_t runs;
} tr_reading;

/** One quantity of a subject, over the commits that have it. */
typedef struct {
    const tr_subject *subject;
    tr_gauge gauge;
    tr_node
        region; /* in the ledger's tree, and without what it calls; TR_NO_NODE for the whole run */
    tr_reading *points;
    size_t count, capacity;
    GArray *steps; /* of tr_step, whose `at` is a point */
} tr_track;

typedef struct {
    tr_ledger *ledger;
    GArray *commits; /* in git's order, oldest first */
    GPtrArray *subjects;
    GPtrArray *tracks; /* by subject and gauge; the whole run comes before its regions */
    tr_ancestry *ancestry;
} tr_history;

/** Takes over the ledger, even when it fails. A query that leaves nothing is an error. */
tr_history *tr_history_new(tr_ledger *ledger, const tr_history_query *query, tr_notes *notes,
                           GError **error);

void tr_history_free(tr_history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_history, tr_history_free)

static inline const tr_commit *tr_commit_of(const tr_history *history, const tr_reading *point)
{
    return &g_array_index(history->commits, tr_commit, point->commit);
}

static inline const tr_step *tr_track_step(const tr_track *track, size_t index)
{
    return &g_array_index(track->steps, tr_step, index);
}

/** The commits that may have made a step: all since the one that was measured before it. */
typedef struct {
    bool is_range; /* more than one, as far as is known */
    double count;  /* NaN if it is not known */
} tr_suspects;

/** `point` is the first after the step. */
tr_suspects tr_suspects_of(const tr_history *history, const tr_reading *point);

/** "solver on cluster (threads=4)", as a new text. */
char *tr_subject_title(const tr_subject *subject);
