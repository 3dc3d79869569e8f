/* The rules of a comparison: which pair runs next, when the results are looked at, and what they
 * say.
 *
 * The chance of any false alarm is shared out evenly over all tests and all looks at them. Unlike
 * Holm's, that correction gives each test an interval, and lets it end before the others do. */
#pragma once

#include <glib.h>

#include "analysis/change/shift.h"
#include "data/history/comparison.h"

#define TR_FALSE_ALARM_CHANCE 0.05

/** `shift` is in the logarithm of a cost; `threshold` is a share of it, such as 0.05. */
tr_verdict tr_verdict_of(tr_shift shift, double threshold);

/** True if the whole interval has the verdict, so that more runs would hardly change it. */
bool tr_is_settled(tr_shift shift, double threshold);

typedef struct {
    size_t index; /* of the case */
    int pair;     /* counts from 1 */
    bool new_first;
    bool is_look; /* judge the case after this pair, and close it if it is settled */
} tr_turn;

typedef struct {
    size_t tests; /* of all cases; the caller has counted them by the end of the first round */
    int fixed_pairs;
    GArray *open; /* of size_t: the cases, in this round's order */
    size_t next;
    int round;
    GRand *rng;
} tr_gate;

/** With `fixed_pairs` above 0, each case gets that many and one look. */
tr_gate *tr_gate_new(size_t cases, int fixed_pairs, guint32 seed);
void tr_gate_free(tr_gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_gate, tr_gate_free)

/** Goes round by round, each in a new random order. False when no case is open. */
bool tr_gate_next(tr_gate *gate, tr_turn *turn);

/** Gives the case of the latest turn no more turns. */
void tr_gate_close(tr_gate *gate);

/** The level of each look at each test. A gate that is cut short may look once more. */
double tr_gate_alpha(const tr_gate *gate);
