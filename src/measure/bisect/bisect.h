/* Which commits made a case slower: the search of analysis/change, on builds and runs. */
#pragma once

#include "analysis/change/search.h"
#include "measure/bisect/duel.h"

typedef struct {
    tr_rise_kind kind;
    char *before, *after; /* hashes; the suspects are what `after` has and `before` has not */
    char *subject;        /* of `after` */
    size_t suspects;
    char *merge;               /* that brought it into the line from good to bad; or NULL */
    tr_comparison *comparison; /* with one judgement, whose culprits are the regions */
    char *touched;             /* as from tr_touched_functions */
} tr_slowdown;

/** All pairs of runs of two commits. */
typedef struct {
    char *commit, *subject;
    char *against; /* the earlier of the two; NULL for a commit that gave no pair */
    double place;  /* on the line, from 0 for the good commit; NaN on a merged branch */
    size_t pairs;
    tr_comparison *comparison; /* with one judgement; or NULL */
} tr_measured_commit;

typedef struct {
    char *title;
    tr_ends_verdict verdict;
    tr_comparison *ends; /* with one judgement; NULL if it stopped before any pair */
    GArray *findings;    /* of tr_slowdown, the oldest first */
    GArray *measured;    /* of tr_measured_commit, in the order of the line */
    size_t commits, runs;
    bool is_finished;
} tr_bisection;

typedef struct {
    const GPtrArray *line;  /* from the good commit to the bad one */
    tr_history_query query; /* with one metric */
    double threshold;
    guint32 seed;
    bool only_replays; /* it stops where it would have to build or run */
} tr_bisect_rules;

/** An interruption leaves it unfinished, and is no failure. It is one if an end does not build or
 * run; `*is_hopeless` then says that the same command would get no further. */
tr_bisection *tr_bisect(tr_builds *builds, const tr_case *c, const tr_bisect_rules *rules,
                        bool *is_hopeless, GError **error);
void tr_bisection_free(tr_bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_bisection, tr_bisection_free)

/** Whether it is one commit for sure. */
static inline bool tr_names_commit(const tr_slowdown *finding)
{
    return finding->kind == TR_RISE_STEP && finding->suspects == 1;
}
