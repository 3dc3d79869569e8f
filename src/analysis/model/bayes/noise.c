#include "analysis/model/bayes/noise.h"

/* Likely sizes come first, so that unlikely ones can be passed over. */
static const double DEVIATIONS[TR_MAX_NOISES - 1] = {0.01, 0.003, 0.03, 0.1, 0.3, 1};
static const double NO_NOISE = 0.3; /* its prior; the sizes share the rest */

/* A size that vanishes beside the repetitions' own scatter counts as none. */
size_t tr_list_noises(const tr_evidence *e, tr_white_noise noises[TR_MAX_NOISES])
{
    double least = INFINITY, none = NO_NOISE, each = (1 - NO_NOISE) / G_N_ELEMENTS(DEVIATIONS);
    for (size_t i = 0; i < e->count; i++)
        least = fmin(least, e->points[i].relative_variance);
    size_t count = 1;
    for (size_t d = 0; d < G_N_ELEMENTS(DEVIATIONS); d++) {
        double variance = DEVIATIONS[d] * DEVIATIONS[d];
        if (e->holds_forecasts || variance < least / 4)
            none += each;
        else
            noises[count++] = (tr_white_noise){variance, log(each)};
    }
    /* Without repetitions hardly any formula fits with no noise, so that is tried last. */
    size_t place = least > 1e-8 ? 0 : count - 1;
    memmove(noises, noises + 1, place * sizeof *noises);
    noises[place] = (tr_white_noise){0, log(none)};
    return count;
}

double tr_weigh_points(const tr_evidence *e, tr_white_noise noise, double *weights)
{
    double logs = 0, product = 1;
    for (size_t i = 0; i < e->count; i++) {
        weights[i] = 1 / (e->points[i].relative_variance + noise.variance);
        product *= weights[i];
        if (i % 16 == 15) {
            logs += log(product);
            product = 1;
        }
    }
    return noise.log_prior + (logs + log(product)) / 2;
}
