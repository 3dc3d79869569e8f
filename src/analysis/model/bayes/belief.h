/* The default method: a belief about one kernel that is spread over many formulas and kinds of
 * noise. docs/models.md describes it. */
#pragma once

#include "analysis/model/bayes/posterior.h"

typedef struct {
    tr_space *space; /* of one parameter: the whole search, or that for the shortlists */
    size_t dimensions, terms;
} tr_prior;

/** `terms` may be 0 for the usual. Threads may share a prior. */
tr_prior tr_prior_for(size_t dimensions, size_t terms);
void tr_prior_clear(tr_prior *prior);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_prior, tr_prior_clear)

typedef struct tr_belief tr_belief;

/** `targets` is an array of tr_coordinate, or NULL. The belief borrows the prior. */
tr_belief *tr_believe(const tr_kernel *kernel, const tr_prior *prior, const GArray *targets);
void tr_belief_free(tr_belief *belief);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_belief, tr_belief_free)

/** The likeliest formula, if it has to explain the values without any drift. */
tr_formula tr_belief_formula(const tr_belief *belief);

tr_forecast tr_belief_forecast(const tr_belief *belief, size_t target);

/** The chance that the kernel grows faster than `growth` in one parameter. */
double tr_belief_faster(const tr_belief *belief, size_t parameter, tr_growth growth);

/** The share by which measuring at this target should narrow the forecast for the first one. */
double tr_belief_narrowing(const tr_belief *belief, size_t target);
