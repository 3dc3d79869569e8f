/* Weighs every pair of a hypothesis and a size of noise by how well it explains the values. */
#pragma once

#include "analysis/model/bayes/mixture.h"
#include "analysis/model/bayes/noise.h"
#include "analysis/model/bayes/space.h"

typedef struct {
    const tr_hypothesis *hypothesis;
    double white_variance, log_weight;
    double c[TR_MAX_COLUMNS]; /* the coefficients of the scaled terms */
    /* The Cholesky factor of their inverse covariance, with its diagonal inverted. */
    double factor[TR_MAX_COLUMNS][TR_MAX_COLUMNS];
} tr_candidate;

typedef struct {
    const tr_space *space; /* borrowed */
    GArray *candidates;    /* never empty */
    double *scales;        /* that the space's terms were divided by */
    double best_log_weight, log_evidence;
} tr_posterior;

tr_posterior tr_weigh(const tr_evidence *evidence, const tr_space *space);
void tr_posterior_clear(tr_posterior *posterior);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_posterior, tr_posterior_clear)

tr_formula tr_candidate_formula(const tr_posterior *posterior, const tr_candidate *candidate);

/** The best candidate of the family that weighs most. Sets that family's log weight. */
const tr_candidate *tr_likeliest_candidate(const tr_posterior *posterior, double *log_weight);

/** Fills in each candidate's law at a point, but not its weight. `other` may be NULL. */
void tr_candidate_laws(const tr_posterior *posterior, const tr_coordinate *at,
                       const tr_coordinate *other, tr_law *laws);
