/* Weighs every pair of a hypothesis and a noise setting by how well it explains the values. */
#pragma once

#include "analysis/model/bayes/space.h"

typedef struct {
    const tr_observation *points; /* whose values are above 0 */
    size_t count, dimensions;
    const tr_coordinate *targets;
    size_t target_count;
} tr_evidence;

typedef struct {
    const tr_hypothesis *hypothesis;
    bool is_steady; /* its noise has no drift */
    double log_weight;
    double coefficients[TR_MAX_COLUMNS];
} tr_candidate;

/** A normal law for the logarithm of the value at a target. */
typedef struct {
    double mean; /* NaN if the formula is not above 0 there */
    double variance;
    double covariance; /* with the first target */
} tr_law;

/** Pairs that weigh less than e^-TR_NEGLIGIBLE times the best are mostly left out. */
enum { TR_NEGLIGIBLE = 10 };

typedef struct {
    GArray *candidates; /* never empty, and the first is steady */
    GArray *laws;       /* by candidate, then by target */
    double best_log_weight;
} tr_posterior;

tr_posterior tr_weigh(const tr_evidence *evidence, const tr_space *space);
void tr_posterior_clear(tr_posterior *posterior);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_posterior, tr_posterior_clear)
