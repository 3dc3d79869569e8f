#include "analysis/change/belief.h"

#include <math.h>

/* No pair changes the odds by more than e to this power, however clear it looks. */
static const double MAX_EVIDENCE = 2;

/* A commit that needs a build has to divide the probability this much better than a built one. */
static const double BUILD_PENALTY = 2;

/* After this many failures, what lies between two unusable commits is taken to be unusable. */
enum { MAX_FAILURES = 8 };

tr_step_belief tr_step_belief_new(size_t first, size_t last, double size, double noise,
                                  const tr_commit_state *states)
{
    tr_step_belief b = {first, last, size, noise, states, g_new0(double, last + 1)};
    for (size_t c = first + 1; c <= last; c++)
        b.chances[c] = 1 / (double)(last - first);
    return b;
}

void tr_step_belief_clear(tr_step_belief *belief)
{
    g_free(belief->chances);
}

/* Student's law with 4 degrees of freedom, under which an outlier says little. */
static double log_density(double deviation, double noise)
{
    return -2.5 * log1p(pow(deviation / noise, 2) / 4);
}

double tr_step_belief_update(tr_step_belief *b, size_t commit, double difference)
{
    double evidence =
        log_density(difference - b->size, b->noise) - log_density(difference, b->noise);
    evidence = CLAMP(evidence, -MAX_EVIDENCE, MAX_EVIDENCE);
    double factor = exp(evidence), sum = 0;
    for (size_t c = b->first + 1; c <= b->last; c++) {
        b->chances[c] *= c <= commit ? factor : 1;
        sum += b->chances[c];
    }
    for (size_t c = b->first + 1; c <= b->last; c++)
        b->chances[c] /= sum;
    return evidence;
}

/* A new array: from 0 to 1, how promising it is to try each commit. Breakage comes in stretches, so
 * the neighbours of an unusable commit are put off, and the more so the more have failed. */
static double *rate_commits(const tr_step_belief *b)
{
    double *ratings = g_new0(double, b->last + 1), failures = 0;
    for (size_t c = b->first; c <= b->last; c++)
        failures += b->states[c] == TR_COMMIT_UNUSABLE;
    for (size_t left = b->first, right = left + 1; right <= b->last; right++) {
        if (b->states[right] == TR_COMMIT_UNTRIED)
            continue;
        double to_left = b->states[left] == TR_COMMIT_UNUSABLE ? 0 : INFINITY,
               to_right = b->states[right] == TR_COMMIT_UNUSABLE ? 0 : INFINITY;
        bool is_hopeless = failures >= MAX_FAILURES && to_left == 0 && to_right == 0;
        for (size_t c = left + 1; c < right && !is_hopeless; c++) {
            double distance = fmin(to_left + (double)(c - left), to_right + (double)(right - c));
            ratings[c] = 1 / (1 + pow(failures / distance, 2)) / BUILD_PENALTY;
        }
        ratings[right] = b->states[right] == TR_COMMIT_USABLE;
        left = right;
    }
    return ratings;
}

size_t tr_step_belief_choose(const tr_step_belief *b)
{
    g_autofree double *ratings = rate_commits(b);
    size_t chosen = b->first;
    double below = 0, best = 0;
    for (size_t c = b->first + 1; c < b->last; c++) {
        below += b->chances[c];
        double gain = ratings[c] * fmin(below, 1 - below);
        if (gain > best) {
            best = gain;
            chosen = c;
        }
    }
    return chosen;
}

bool tr_step_belief_narrow(const tr_step_belief *b, double doubt, size_t *before, size_t *after)
{
    g_autofree double *ratings = rate_commits(b);
    bool is_narrowest = true;
    double below = 0;
    *before = b->first;
    *after = b->last;
    for (size_t c = b->first + 1; c < *after; c++) {
        below += b->chances[c];
        bool is_usable = b->states[c] == TR_COMMIT_USABLE;
        if (is_usable && below <= doubt) {
            *before = c;
            is_narrowest = true;
        } else if (is_usable && below >= 1 - doubt) {
            *after = c;
        } else if (ratings[c] > 0) {
            is_narrowest = false;
        }
    }
    return is_narrowest;
}
