/* Where one sampled run's time went: by activity, by function, and among its ranks and threads.
 *
 * Times are wall seconds, as the mean over the ranks. */
#pragma once

#include "data/profile/activity.h"
#include "data/profile/code.h"
#include "data/profile/measure.h"

#define TR_NO_SPOT UINT32_MAX
#define TR_OUTSIDE_ACTIVITY "launching and ending"

/** All regions of one name. */
typedef struct {
    const char *name;
    const char *caller; /* the one below which it has most of its own time; or NULL */
    tr_activity activity;
    double own_s, total_s;   /* the second with all that it calls */
    const tr_function *code; /* or NULL */
} tr_hotspot;

/** Among the ranks, or among the threads of each rank. */
typedef struct {
    size_t count;           /* the rest is not known if this is 1 */
    double mean_s, max_s;   /* of the time that they work */
    int64_t slowest;        /* of ranks */
    const char *function;   /* whose longest is furthest above its mean; or NULL */
    double function_lead_s; /* by how much */
} tr_balance;

typedef struct {
    const tr_study *study;
    const tr_run *run;
    double wall_s;
    double outside_s; /* in the launcher and the loader, before and after the sampling */
    double activity_s[TR_ACTIVITIES];
    GArray *spots; /* of tr_hotspot, by their own time */
    tr_balance ranks, threads;

    tr_measure time; /* exclusive */
    /* For each row of the run. Its total is 0 below another row of its spot. */
    uint32_t *spot_of;
    double *row_own_s, *row_total_s;
} tr_hotspots;

/** The run has to be sampled, and to have kept its ranks. The result borrows from the study. */
tr_hotspots *tr_hotspots_new(const tr_study *study, const tr_run *run, GError **error);
void tr_hotspots_free(tr_hotspots *hotspots);

/** NULL if there is no such region. */
const tr_hotspot *tr_hotspot_named(const tr_hotspots *hotspots, const char *name);
