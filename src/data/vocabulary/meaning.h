/* What the name of a column, a metric or a key says about its numbers. Profiles, tables, histories
 * and assessments all ask here. What a name does not say stays unknown: then the data have to prove
 * it, or the user has to be asked. */
#pragma once

#include <stdbool.h>

typedef enum { TR_BETTER_UNKNOWN, TR_BETTER_LOWER, TR_BETTER_HIGHER } tr_better;

typedef enum {
    TR_CATEGORY_UNKNOWN,
    /* What is set for a run. */
    TR_CATEGORY_COUNT, /* of a resource */
    TR_CATEGORY_SIZE,  /* of the problem */
    TR_CATEGORY_REPEAT,
    TR_CATEGORY_SETTING,
    TR_CATEGORY_AMOUNT, /* "cells" or "samples", which may be set or counted */
    /* What is measured. */
    TR_CATEGORY_TIME,
    TR_CATEGORY_RATE,
    TR_CATEGORY_VALUE, /* "Actual" or "mean", which do not say of what */
    TR_CATEGORY_COST,  /* memory, energy, or a processor's events */
    TR_CATEGORY_CALLS,
    /* What is worked out from that. */
    TR_CATEGORY_SPEEDUP,
    TR_CATEGORY_EFFICIENCY,
    TR_CATEGORY_SHARE,
    TR_CATEGORY_SPREAD,
    TR_CATEGORY_IDEAL,
} tr_category;

typedef enum {
    TR_RESOURCE_NONE,
    TR_RESOURCE_RANKS,
    TR_RESOURCE_THREADS,
    TR_RESOURCE_CORES,
    TR_RESOURCE_GPUS,
    TR_RESOURCE_NODES,
} tr_resource;

/** How much of a run a time or a rate covers. */
typedef enum {
    TR_COVERS_UNKNOWN,   /* "time_gcc", "bandwidth" */
    TR_COVERS_WHOLE,     /* "total", "wall time", "seconds", a figure of merit */
    TR_COVERS_STEP,      /* "time per step" */
    TR_COVERS_PHASE,     /* "solve" */
    TR_COVERS_OVERHEAD,  /* "comm time", "setup" */
    TR_COVERS_PROCESSOR, /* "CPU time", which may be a sum over the threads */
    TR_COVERS_REFERENCE, /* "serial time" */
} tr_coverage;

/** In the order in which they stand for a set of repeats, the best last. */
typedef enum {
    TR_AGGREGATE_MIN = -4,
    TR_AGGREGATE_MAX,
    TR_AGGREGATE_MEDIAN,
    TR_AGGREGATE_MEAN,
    TR_AGGREGATE_NONE,
} tr_aggregate;

typedef struct {
    tr_category category;
    tr_better better;
    tr_coverage coverage;
    tr_aggregate statistic;
    tr_resource counts; /* of a count */
    /* "tasks per node" and "MB/s per rank" are for each of these. "Core-hours" are a sum over them.
     */
    tr_resource per, summed_over;
    /* More work in a run changes it, as it does a time or "steps/s". It does not change "cells/s"
     * or "time per cell". */
    bool depends_on_work;
    bool is_quotient;      /* as "time per call" is, so that regions do not add up */
    bool says_total;       /* in so many words */
    const char *time_unit; /* of a time, as tr_time_unit spells it; or NULL */
} tr_meaning;

/** `unit` is for a format that keeps it apart from the name, and may be NULL. */
tr_meaning tr_meaning_of(const char *name, const char *unit);

static inline bool tr_is_setting(tr_category category)
{
    return category >= TR_CATEGORY_COUNT && category <= TR_CATEGORY_SETTING;
}

static inline bool tr_is_result(tr_category category)
{
    return category >= TR_CATEGORY_TIME;
}

/** True for the name of a count of all of a run's processes. */
bool tr_counts_ranks(const char *name);

/** If a name is like that of a part of a run, as "solve time" and "MPI_Wait" are, the word that
 *  says which, interned; otherwise NULL. */
const char *tr_phase_in(const char *name);

/** True if a name is like that of a way to build or run a program: "gcc", "naive", "OpenMP". */
bool tr_names_variant(const char *name);

/** The number in "Run 2", "time_2 (s)" or "t2", which may be one of a set of repeats; otherwise -1.
 *  `*says_so` tells whether it is called a run, a trial or a repeat. */
int tr_repeat_in(const char *name, bool *says_so);

/** The number in "4 threads", "np=4" or "p4", and what it counts; otherwise 0. */
int tr_count_in(const char *name, tr_resource *counts);

/** "ranks", "threads" and so on. */
const char *tr_resource_name(tr_resource resource);
