/* Runs that share some metadata, and their values together. */
#pragma once

#include "base/tally.h"
#include "data/profile/measure.h"
#include "data/result/table.h"

typedef struct {
    GPtrArray *runs; /* borrowed, in the study's order */
    char *label;     /* "Problem=1, ranks=64"; empty if there are no keys */
} tr_group;

/** A new array with a tr_group for each combination of the values of `keys` (strings), in
 *  ascending order. Runs that lack a key form a group too. Without keys there is one group. */
GPtrArray *tr_group_runs(const GPtrArray *runs, const GPtrArray *keys, GError **error);

/** The same, but without keys each run is a group of its own, labelled with its name. Notes it if
 *  the runs of a group are not repeats of each other. */
GPtrArray *tr_groups_or_runs(const GPtrArray *runs, const GPtrArray *keys, tr_notes *notes,
                             GError **error);

/** Notes the keys that matter and differ among the runs of one of `groups`, which are averaged.
 *  `can_group` says whether the command has a use for --group-by. */
void tr_note_mixed_groups(const GPtrArray *runs, const GPtrArray *groups, bool can_group,
                          tr_notes *notes);

/** True if all runs of `group` have the same value under `key`, or all lack it. */
bool tr_group_agrees(const tr_group *group, const char *key);

static inline const tr_meta *tr_group_meta(const tr_group *group, const char *key)
{
    return tr_run_meta(group->runs->pdata[0], key);
}

/** A new array with the number of `runs` that have each node. */
uint32_t *tr_count_runs_by_node(const tr_study *study, const GPtrArray *runs);

/** Counts 0 for each of `runs` that gave no value, unless none gave one. */
void tr_tally_fill(tr_tally *tally, size_t runs);

/** How many of `runs` count a region that they lack as 0. */
size_t tr_count_runs_with_zeros(const GPtrArray *runs, const tr_measure *measure);

/** A new array with a tally over `runs` for each node. Where values add up, a run that lacks a node
 *  counts as 0, so that the means add up too. */
tr_tally *tr_tally_nodes(const tr_study *study, const GPtrArray *runs, const tr_measure *measure);

/** A new array with just the means of those tallies. */
double *tr_mean_by_node(const tr_study *study, const GPtrArray *runs, const tr_measure *measure);

/** The nodes that some run of a group has, in order: a new array of tr_node. Together with
 *  tr_group_means, which gives a value for each, it costs what the runs hold, not the union. */
GArray *tr_group_nodes(const tr_group *group);
double *tr_group_means(const tr_group *group, const GArray *nodes, const tr_measure *measure);

/** The index of a node that is in `nodes`. */
size_t tr_node_index(const GArray *nodes, tr_node node);

/** The value of a whole run: the inclusive values of its roots together, less its GPUs' time; or
 * the largest of them if they do not add up. */
double tr_whole_run(const tr_run *run, const tr_measure *measure, bool adds_up);

/** The mean of tr_measure_on_devices over the group's runs. */
double tr_group_on_devices(const tr_group *group, const tr_measure *measure);

/** A kernel's time is the sum over streams and GPUs, so it can exceed that of the run. It is then
 * no share of it. */
static inline double tr_shown_share(double share, bool has_gpus)
{
    return has_gpus && share > 1 + 1e-9 ? NAN : share;
}

/* A column for each of `keys`, nested in JSON under `json_group`, and a group's cells for them. */
void tr_table_key_columns(tr_table *table, const GPtrArray *keys, const char *json_group);
void tr_table_key_cells(tr_table *table, const GPtrArray *keys, const tr_group *group);
