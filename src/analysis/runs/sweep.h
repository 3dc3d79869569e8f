/* Runs along an x axis. Those at one point are averaged, so they have to be true repeats. */
#pragma once

#include "analysis/runs/groups.h"

typedef struct {
    const GPtrArray *x_keys;   /* strings; empty to choose from what varies */
    const GPtrArray *group_by; /* each group is a sweep of its own */
    const GPtrArray *ignored;  /* keys in which repeats may differ, besides the usual ones */
} tr_sweep_opts;

typedef struct {
    GPtrArray *x_keys;
    GPtrArray *groups; /* of tr_group */
    GPtrArray *points; /* for each group, an array of tr_group in the order of x */
} tr_sweep;

/** Fails, naming the key to pass to --where or --group-by, if the runs at a point differ in
 *  something that matters. */
tr_sweep *tr_sweep_new(const GPtrArray *runs, const tr_sweep_opts *opts, tr_notes *notes,
                       GError **error);
void tr_sweep_free(tr_sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_sweep, tr_sweep_free)

/** A point's place on the axis: "64", or "(2, 8)" for several keys. A new string. `for_people`
 *  parts the thousands of a lone number. */
char *tr_sweep_point_label(const tr_sweep *sweep, const tr_group *point, bool for_people);

/** The axis's name: "Node(s), MPI Ranks". A new string. */
char *tr_sweep_axis_label(const tr_sweep *sweep);

/** A value with its thousands parted, if it is a whole number. A new string. */
char *tr_meta_for_people(const tr_meta *value);
