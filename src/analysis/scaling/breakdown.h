/* Where the time goes at each point of a sweep: the series of `treering analyze`. */
#pragma once

#include "analysis/runs/sweep.h"
#include "analysis/scaling/quantity.h"
#include "data/result/chart.h"

typedef struct {
    tr_quantity quantity;
    tr_quantity divisor; /* all zeros for none */
    tr_measure calls;    /* for the legend; its metric may be NULL */
    tr_chart_kind kind;
    bool percentage;

    /* Regions that are dropped, and whose time leaves the totals. */
    const GPtrArray *excluded; /* parts of names */
    bool only_shared;          /* drop those that some run lacks */
    bool keep_inclusive;       /* their callers' inclusive values stay as measured */

    /* Regions that are shown. An empty list means all. */
    const GPtrArray *subtrees; /* names */
    const GPtrArray *prefixes;
    bool share_of_whole; /* percentages count what the prefixes leave out, too */
    bool group_by_name;
    int top; /* by their value at the first point; negative for all */
} tr_breakdown_opts;

typedef struct {
    tr_node node;   /* its first region; TR_NO_NODE for the rest, or for a figure of merit */
    size_t regions; /* more than one for a name that occurs at several paths */
    double calls;
} tr_part;

typedef struct {
    const tr_study *study;
    const tr_breakdown_opts *opts;
    const GPtrArray *points;
    bool stacked;     /* the parts add up, and none holds time that another one does */
    GArray *parts;    /* of tr_part, in the order of the tree */
    tr_tally *values; /* over the repeats: [point * parts + part] */
    double *totals;   /* for each point: what its percentages refer to */
} tr_breakdown;

tr_breakdown *tr_breakdown_new(const tr_study *study, const tr_group *group,
                               const GPtrArray *points, const tr_breakdown_opts *opts,
                               tr_notes *notes, GError **error);
void tr_breakdown_free(tr_breakdown *breakdown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_breakdown, tr_breakdown_free)

/** A row for each part at each point. */
tr_table *tr_breakdown_table(const tr_breakdown *breakdown, const tr_sweep *sweep,
                             const GPtrArray *group_by, const tr_group *group);

/** The chart, with no title yet. */
tr_chart *tr_breakdown_chart(const tr_breakdown *breakdown, const tr_sweep *sweep);

/** The group's call tree before any filter, with each region's largest value in the legend's
 *  metric, or else in the plotted one. */
tr_table *tr_breakdown_tree(const tr_breakdown *breakdown, const tr_group *group);
