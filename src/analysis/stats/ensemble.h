/* Statistics of each region across runs. A run that lacks a region does not count for it. */
#pragma once

#include "analysis/runs/groups.h"
#include "analysis/stats/order.h"

typedef struct {
    const GPtrArray *groups; /* of tr_group: the statistics are of each one's runs */
    const GPtrArray *keys;   /* that the groups were made by */
    bool wants_percentiles;  /* they were asked for, so a narrow table keeps them */
} tr_ensemble;

/** A row for each measure of each region of each group. `percentiles` is an array of doubles. */
tr_table *tr_describe_runs(const tr_study *study, tr_ensemble ensemble, const GArray *measures,
                           const GArray *percentiles);

/** All three correlations of two measures. */
tr_table *tr_correlate_runs(const tr_study *study, tr_ensemble ensemble, const tr_measure *x,
                            const tr_measure *y);

/** Compares two groups, region by region, the most certain difference first. */
tr_table *tr_compare_groups(const tr_study *study, const tr_group *a, const tr_group *b,
                            const tr_measure *measure, tr_better better, double alpha);
