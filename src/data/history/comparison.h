/* What became of each benchmark between an old and a new version. It owns all that it holds. */
#pragma once

#include "base/error.h"
#include "data/profile/metric.h"

enum { TR_OLD, TR_NEW, TR_SIDES };

/** In the order in which people want to see them. */
typedef enum {
    TR_FAILED,  /* a run of the new version failed, or ran out of time */
    TR_MISSING, /* only the old version has it */
    TR_SLOWER,
    TR_FASTER,
    TR_INCONCLUSIVE,
    TR_UNCHANGED,
    TR_VERDICTS
} tr_verdict;
extern const char *const TR_VERDICT_WORDS[TR_VERDICTS];

typedef enum { TR_TEST_NONE, TR_TEST_RANKS, TR_TEST_T, TR_TEST_FORECAST, TR_TESTS } tr_test_kind;
extern const char *const TR_TEST_WORDS[TR_TESTS]; /* NULL for none */

#define TR_LEAST_CULPRIT_SHARE 0.1

/** A region that accounts for at least that share of a change. */
typedef struct {
    char *path;
    double values[TR_SIDES]; /* as a judgement's, without what it calls */
    double share;            /* of the whole change */
} tr_culprit;

typedef struct {
    char *benchmark, *metric, *unit;
    tr_better better; /* never unknown */
    tr_verdict verdict;
    char *reason;            /* why it has no numbers, as if it failed; or NULL */
    double values[TR_SIDES]; /* the old median, and that with the change applied */
    double runs[TR_SIDES];
    double change, low, high; /* new / old - 1, and its interval; NaN where there is none */
    double p;                 /* before any correction */
    tr_test_kind test;
    bool is_settled;
    GArray *culprits; /* the largest first */
} tr_judgement;

typedef struct {
    char *names[TR_SIDES];
    double threshold;
    bool is_paired;
    GArray *judgements;
    tr_notes *notes; /* what its readers should know, wherever it is shown */
} tr_comparison;

tr_comparison *tr_comparison_new(const char *old_name, const char *new_name, double threshold,
                                 bool is_paired);
void tr_comparison_free(tr_comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_comparison, tr_comparison_free)

/** Adds one that is inconclusive and has no numbers. The pointer holds until the next is added. */
tr_judgement *tr_comparison_add(tr_comparison *comparison, const char *benchmark,
                                const char *metric, const char *unit);

/** Also makes the new value fit it. Pairs cancel a drift of the machine that two medians do not, so
 * the new runs' median may disagree with the change. */
void tr_judgement_set_change(tr_judgement *judgement, double change);

/** Puts the largest first, and keeps the first few. */
void tr_rank_culprits(tr_judgement *judgement);

/** Puts one failed judgement, with no numbers, in place of all that the benchmark has. */
void tr_comparison_fail(tr_comparison *comparison, const char *benchmark, const char *reason);

/** Turns the missing judgements into notes. */
void tr_comparison_allow_missing(tr_comparison *comparison, tr_notes *notes);

/** Keeps a note, without any secret. */
void tr_comparison_note(tr_comparison *comparison, const char *note);

static inline const tr_judgement *tr_judgement_at(const tr_comparison *comparison, size_t index)
{
    return &g_array_index(comparison->judgements, tr_judgement, index);
}

/** By verdict, and the larger change first. */
void tr_comparison_sort(tr_comparison *comparison);

size_t tr_count_verdicts(const tr_comparison *comparison, tr_verdict verdict);

/** True if anything failed, is missing or is slower. */
bool tr_gate_fails(const tr_comparison *comparison);

/** True if the gate fails, or anything is faster. */
bool tr_has_news(const tr_comparison *comparison);

/** "1 slower, 12 unchanged", as a new text. */
char *tr_comparison_summary(const tr_comparison *comparison);
