/* The search for the commits that raised a cost, along a line of commits and through noise.
 *
 * It knows commits only by their places, from 0 for the good one, and asks for one pair of runs at
 * a time. The same answers lead to the same questions, so a search is resumed by replaying it. */
#pragma once

#include <glib.h>

#include "analysis/change/shift.h"

/** The chance that an interval leaves out. */
#define TR_SEARCH_ALPHA 0.01

typedef enum {
    TR_PAIR_MEASURED,
    TR_PAIR_UNUSABLE, /* the later commit does not build or run; never said of one that has run */
    TR_PAIR_STOPPED,  /* there will be no more pairs */
} tr_pair_answer;

/** Runs two commits once each. `*difference` is log(cost of `later`) - log(cost of `earlier`). */
typedef tr_pair_answer tr_pair_source(void *data, size_t earlier, size_t later, double *difference);

typedef enum {
    TR_RISE_STEP,       /* at one commit, or among some of which only the last can be measured */
    TR_RISE_GRADUAL,    /* spread over the commits, with no step that reaches the threshold */
    TR_RISE_UNFINISHED, /* the search stopped; its shift is that of a wider range */
} tr_rise_kind;

/** The cost rises in the commits after `before`, up to and including `after`. */
typedef struct {
    tr_rise_kind kind;
    size_t before, after;
    tr_shift shift;
} tr_rise;

typedef enum { TR_ENDS_RISE, TR_ENDS_FALL, TR_ENDS_LEVEL, TR_ENDS_UNCLEAR } tr_ends_verdict;

typedef struct {
    tr_ends_verdict verdict;
    tr_shift shift; /* NaN without a pair */
} tr_ends;

/** Searches `count` commits, at least two, for rises of at least `threshold`, a share such as 0.02.
 * Appends them in order to `rises`, which gets none unless the verdict is TR_ENDS_RISE. */
tr_ends tr_search_commits(size_t count, double threshold, tr_pair_source *source, void *data,
                          GArray *rises);
