/* For each commit of a line, the probability that a step of a known size is there. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { TR_COMMIT_UNTRIED, TR_COMMIT_USABLE, TR_COMMIT_UNUSABLE } tr_commit_state;

typedef struct {
    size_t first, last; /* the commit that is known to be before the step, and one after it */
    double size, noise; /* of the step, and of one pair's difference */
    const tr_commit_state *states; /* borrowed, for the whole line */
    double *chances;               /* by a commit's place on the whole line */
} tr_step_belief;

/** All commits after `first` start alike. */
tr_step_belief tr_step_belief_new(size_t first, size_t last, double size, double noise,
                                  const tr_commit_state *states);
void tr_step_belief_clear(tr_step_belief *belief);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_step_belief, tr_step_belief_clear)

/** Takes in a pair of `commit` and the first one. Returns the logarithm of the factor by which that
 * has raised the odds that the commit has the step in it. */
double tr_step_belief_update(tr_step_belief *belief, size_t commit, double difference);

/** The commit from which most is to be learnt for the cost; `first` if there is none. */
size_t tr_step_belief_choose(const tr_step_belief *belief);

/** Narrows to the commits after `*before` and up to `*after`, which leave out a chance of at most
 * `doubt` on each side. True if no commit between those two is worth trying. */
bool tr_step_belief_narrow(const tr_step_belief *belief, double doubt, size_t *before,
                           size_t *after);
