/* The default method: a belief about one kernel that is spread over many formulas, and over trends
 * that follow no formula. docs/methods.md describes it. */
#pragma once

#include "analysis/model/bayes/space.h"
#include "analysis/model/bayes/trend.h"

typedef struct {
    tr_space *space; /* of one parameter: the whole search, or that for the shortlists */
    size_t dimensions, terms;
    tr_axis_kind kinds[TR_MAX_PARAMETERS];
} tr_prior;

/** For the models' parameters. `terms` may be 0 for the usual. Threads may share a prior. */
tr_prior tr_prior_for(const tr_models *models, size_t terms);
void tr_prior_clear(tr_prior *prior);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_prior, tr_prior_clear)

typedef struct tr_belief tr_belief;

/** The belief borrows the prior. */
tr_belief *tr_believe(const tr_kernel *kernel, const tr_prior *prior);
void tr_belief_free(tr_belief *belief);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_belief, tr_belief_free)

/** Gives the kernel the likeliest formula. */
void tr_belief_formula(const tr_belief *belief, tr_kernel *kernel);

typedef struct {
    tr_forecast forecast;
    /* The deviation of its logarithm that these measurements leave. The interval also allows for
     * what no measurement shows. */
    double doubt;
} tr_estimate;

tr_estimate tr_belief_estimate(const tr_belief *belief, const tr_coordinate *at);

/** The chance that the kernel grows faster than `growth` in one parameter. */
double tr_belief_faster(const tr_belief *belief, size_t parameter, tr_growth growth);

/** The share by which a measurement at `at` should narrow the forecast for `target`. */
double tr_belief_narrowing(const tr_belief *belief, const tr_coordinate *at,
                           const tr_coordinate *target);
