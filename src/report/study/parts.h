/* What the parts of a study's report share. Each part adds to both halves of the page. */
#pragma once

#include "report/study/study.h"
#include "report/words.h"

/** The page's call tree: the study's, with small regions folded together if it is too large. */
typedef struct {
    GArray *parents; /* of tr_node; the page's nodes are in preorder too */
    GArray *sources; /* of tr_node: the study's node, or TR_NO_NODE for folded ones */
    GArray *counts;  /* of uint32_t: the regions that a node stands for */
    tr_node *target; /* for each of the study's nodes, the page's that holds its values */
    size_t folded;   /* how many regions have no node of their own */
} tr_folding;

typedef struct {
    tr_page *page;
    const tr_study *study;
    tr_measure measure; /* the main one, exclusive if it has that view */
    bool adds_up;
    tr_scaling_opts opts; /* with the x keys and the keys of the series settled, and no NULL list */
    tr_sweep *sweep;      /* NULL if no setting varies */
    tr_sweep *model_sweep;         /* that of the models, if there are any, */
    const GPtrArray *model_groups; /* and the keys of its groups */
    const tr_group *focus; /* the runs that the findings are about, and that the tree opens on */
    tr_folding folding;
    GHashTable *run_index;
} tr_study_report;

/** Sets `sweep`, and adds to the keys in `opts`: runs that are no repeats of each other are split
 *  into series, where a command would stop and ask. */
bool tr_find_series(tr_study_report *r, GError **error);

/** Keeps the regions with the largest share of any run, as many as `bytes` of data hold. */
void tr_fold_tree(tr_study_report *r, size_t bytes);
void tr_folding_clear(tr_folding *folding);

static inline bool tr_is_folded(const tr_folding *folding, tr_node node)
{
    return g_array_index(folding->sources, tr_node, folding->target[node]) != node;
}

/** Sets a low and a high value for each row, as new arrays. False if the run does not have them. */
typedef bool tr_extremes_function(const tr_study *study, const tr_measure *measure,
                                  const tr_run *run, double **low, double **high);

/** The least and the greatest value of a rank. */
tr_extremes_function tr_rank_extremes;

/** The largest mean of a rank's threads, and the slowest thread. */
tr_extremes_function tr_thread_extremes;

void tr_report_costs(const tr_study_report *r);
void tr_report_runs(const tr_study_report *r);
bool tr_report_scaling(const tr_study_report *r, GError **error);
/** Sets `model_sweep` and `model_groups`. `asked` has the keys as they were before tr_find_series.
 */
void tr_report_models(tr_study_report *r, const tr_sweep_opts *asked);

/** The tree, and as many of `measures` as there is room for; so only the cuts come later. */
void tr_report_values(const tr_study_report *r, const GArray *measures);

/* A cut is a set of runs that the page's filters and grouping can make. These add the results for
 * such sets, in about `bytes` of data. */
void tr_report_costs_of_cuts(const tr_study_report *r, size_t bytes);
void tr_report_scaling_of_cuts(const tr_study_report *r, size_t bytes);
void tr_report_models_of_cuts(const tr_study_report *r, size_t bytes);

/** A new array of tr_group, the likeliest first, and only as many as are quick to analyse: the
 *  series of `by` split by a further key, merged over one of theirs, and without their outer
 *  points. If `fewest_points` is 1, it has single points instead: of the series, split or merged.
 */
GPtrArray *tr_list_cuts(const tr_study_report *r, const tr_sweep_opts *by, size_t fewest_points);

/** An array of what `put` writes for each of the cuts, until that has taken `bytes`. */
typedef void tr_cut_writer(const tr_study_report *r, const tr_group *cut, void *data);
void tr_put_cuts(const tr_study_report *r, const char *key, const GPtrArray *cuts, size_t bytes,
                 tr_cut_writer *put, void *data);

/** A new array of their names. A reader who takes runs together takes them as repeats. */
GPtrArray *tr_keys_that_vary(const GPtrArray *runs);

/** The indices of a group's runs. */
void tr_put_group_runs(const tr_study_report *r, const char *key, const tr_group *group);
