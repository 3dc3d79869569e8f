/* What the parts of a study's report share.
 *
 * The page holds the runs' values, which its script can filter, group and average. All else is a
 * result of the library for one selection of runs, keys and metric. A file has the results of the
 * usual selection; under `serve`, the same functions answer for any other. */
#pragma once

#include "base/json.h"
#include "report/study/study.h"
#include "report/words.h"

/** The page's call tree: the study's, with small regions folded together if it is too large. */
typedef struct {
    GArray *parents; /* of tr_node; the page's nodes are in preorder too */
    GArray *sources; /* of tr_node: the study's node, or TR_NO_NODE for folded ones */
    GArray *counts;  /* of uint32_t: the regions that a node stands for */
    tr_node *target; /* for each of the study's nodes, the page's that holds its values */
    size_t folded;   /* how many regions have no node of their own */
    size_t bytes;    /* about what the tree and the main metric take of the data */
} tr_folding;

/** A study as its page has it. The script refers to runs, keys and measures by their indices. */
typedef struct {
    const tr_study *study;
    tr_study_report_opts asked;
    GArray *measures;    /* of tr_measure, exclusive if they have that view; the main one first */
    GPtrArray *keys;     /* the names of those that vary */
    GPtrArray *x_keys;   /* none if no setting varies */
    GPtrArray *grouping; /* the usual one: the keys of the series, and then the x keys */
    tr_folding folding;
    GHashTable *run_index;
    bool is_served;
} tr_study_part;

/** The runs that a reader has chosen, and what becomes of them. */
typedef struct {
    const tr_study_part *part;
    tr_page *page; /* or an answer */
    bool is_usual; /* so the results go into the plain half too */

    tr_study study; /* of just these runs */
    tr_measure measure;
    bool adds_up;
    const GPtrArray *grouping;
    tr_scaling_opts opts; /* it owns the lists of its sweep */
    tr_sweep *sweep;      /* NULL unless the grouping has the x keys */

    GPtrArray *findings; /* of tr_study_finding */
} tr_selection;

/** Sets `x_keys` and `grouping`. Runs that are no repeats of each other are split into series,
 *  where a command would stop and ask. */
bool tr_find_series(tr_study_part *part, tr_notes *notes, GError **error);

/** The runs of a group count as repeats, whatever else differs between them. */
tr_selection *tr_selection_new(const tr_study_part *part, tr_page *page, const GPtrArray *runs,
                               const GPtrArray *grouping, size_t measure, GError **error);
void tr_selection_free(tr_selection *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_selection, tr_selection_free)

bool tr_are_of_one_series(const tr_selection *s, const tr_run *a, const tr_run *b);

/** Keeps the regions with the largest share of any run, as many as `bytes` of data hold. */
void tr_fold_tree(tr_study_part *part, size_t bytes, tr_notes *notes);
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

/** What one value of these runs is, such as "mean over the ranks"; NULL if there is nothing to say.
 */
const char *tr_basis_of(const GPtrArray *runs, const tr_measure *measure);

/** The runs and their metadata. Sets `keys`. */
void tr_put_metadata(tr_study_part *part, tr_page *page);
void tr_add_plain_runs(const tr_study_part *part, tr_page *page);

/** The tree, and the values of as many measures as there is room for; so it comes last. */
void tr_report_values(const tr_study_part *part, tr_page *page);

/** The members of one measure's object. */
void tr_put_measure(const tr_study_part *part, tr_page *page, size_t measure);

/** The indices of some runs. */
void tr_put_runs(const tr_selection *s, const char *key, const GPtrArray *runs);

/* Findings. There are more than a page shows at once, so that a file still has some for a filter
 * that keeps whole series. */

typedef struct {
    char *topic, *text;
    const char *view; /* that shows more */
    GPtrArray *runs;  /* that it is about */
    GPtrArray *baseline;
    bool is_spare; /* the plain half leaves it out */

    tr_node region; /* or TR_NO_NODE */
    const char *kind;
    char *row;    /* among the regions that scale worst, or NULL */
    char *series; /* the label of a forecast's, and its target: */
    const char *parameters[TR_MAX_PARAMETERS];
    tr_coordinate target;
    char *if_strong, *if_weak; /* the text, once the reader has chosen the kind of study */
} tr_study_finding;

/** Adds one, for the caller to complete. It takes over `text`; `label` is that of a series. */
tr_study_finding *tr_add_study_finding(const tr_selection *s, const char *topic, const char *label,
                                       char *text, const tr_group *runs);
void tr_study_finding_free(tr_study_finding *finding);
void tr_put_findings(const tr_selection *s);

/* The results. Those that put an object into the data also add their findings. */

/** The mean of the runs' whole values; NaN unless the regions add up to one above 0. */
double tr_mean_whole(const tr_selection *s, const GPtrArray *runs);

void tr_find_costs(const tr_selection *s);

/** The object "scaling", with the series that has the run `only`; or for NULL, the first ones. */
bool tr_report_scaling(const tr_selection *s, const tr_run *only, GError **error);

/** The findings alone. */
void tr_find_scaling(const tr_selection *s);

/** Which models are wanted. */
typedef struct {
    const char *series; /* its label; NULL for the first ones */
    size_t most_series;
    const GPtrArray *predict; /* targets, as --predict takes them; none for the usual one */
    const tr_json *target;    /* in their place, an object of parameters and values; or NULL */
    bool only_findings;
} tr_model_request;

enum { TR_FORECAST_FINDINGS = 2 }; /* the series that a page names */

/** The object "models". */
bool tr_report_models(const tr_selection *s, const tr_model_request *request, GError **error);

/** Lets the served page ask for the results of any selection. The page takes over `part`. */
void tr_offer_study(tr_page *page, tr_study_part *part);

void tr_study_part_free(tr_study_part *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_study_part, tr_study_part_free)

static inline bool tr_lists_key(const GPtrArray *keys, const char *key)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)keys, key, g_str_equal, NULL);
}
