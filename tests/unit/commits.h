/* A simulated line of commits on a noisy machine, for the tests and the benchmark of the search. */
#pragma once

#include <math.h>

#include "analysis/change/search.h"

enum { COMMITS = 1000 };

typedef struct {
    double costs[COMMITS]; /* logarithms; NaN for a commit that does not build */
    bool is_built[COMMITS];
    double noise, drift;
    size_t builds, runs, max_runs; /* the last is 0 for no limit */
    GRand *rng;
} history;

static inline double normal(GRand *rng)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(rng)));
    return radius * cos(2 * G_PI * g_rand_double(rng));
}

static inline void add_step(history *h, size_t at, double share)
{
    for (size_t c = at; c < COMMITS; c++)
        h->costs[c] += log1p(share);
}

/* The machine's speed wanders by 0.5% a run, and one run in 20 takes 10% to 60% longer. */
static inline double run_commit(history *h, size_t commit)
{
    h->builds += !h->is_built[commit];
    h->is_built[commit] = true;
    h->runs++;
    h->drift = 0.995 * h->drift + 0.005 * normal(h->rng);
    double delay = g_rand_double(h->rng) < 0.05 ? g_rand_double_range(h->rng, 0.1, 0.6) : 0;
    return h->costs[commit] + h->drift + h->noise * normal(h->rng) + log1p(delay);
}

static inline tr_pair_answer run_pair(void *data, size_t earlier, size_t later, double *difference)
{
    history *h = data;
    if (h->max_runs > 0 && h->runs >= h->max_runs)
        return TR_PAIR_STOPPED;
    double before = run_commit(h, earlier);
    *difference = run_commit(h, later) - before;
    return isnan(*difference) ? TR_PAIR_UNUSABLE : TR_PAIR_MEASURED;
}

/** A new array of tr_rise, at the command's usual threshold. */
static inline GArray *search_history(history *h)
{
    GArray *rises = g_array_new(false, false, sizeof(tr_rise));
    tr_search_commits(COMMITS, 0.02, run_pair, h, rises);
    return rises;
}

static inline size_t count_steps(const GArray *rises)
{
    size_t steps = 0;
    for (size_t i = 0; i < rises->len; i++)
        steps += g_array_index(rises, tr_rise, i).kind == TR_RISE_STEP;
    return steps;
}

/** The step between these two commits, or NULL. */
static inline const tr_rise *find_step(const GArray *rises, size_t before, size_t after)
{
    for (size_t i = 0; i < rises->len; i++) {
        const tr_rise *r = &g_array_index(rises, tr_rise, i);
        if (r->kind == TR_RISE_STEP && r->before == before && r->after == after)
            return r;
    }
    return NULL;
}
