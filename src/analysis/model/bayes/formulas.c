#include "analysis/model/bayes/formulas.h"

#include "analysis/model/bayes/shortlist.h"
#include "data/model/quality.h"

static double log_sum(double a, double b)
{
    return fmax(a, b) + log1p(exp(-fabs(a - b)));
}

tr_formulas tr_weigh_formulas(const tr_evidence *e, const tr_space *space, size_t terms)
{
    tr_formulas f = {0};
    if (e->dimensions > 1) {
        tr_shortlist lists[TR_MAX_PARAMETERS] = {0};
        for (size_t k = 0; k < e->dimensions; k++)
            lists[k] = tr_shortlist_growths(e, k, space, &f.line_log_evidence[k]);
        space = f.own_space = tr_space_of_several(lists, e->dimensions, terms);
    }
    f.posterior = tr_weigh(e, space);
    f.knees = tr_weigh_knees(e, f.posterior.best_log_weight - TR_NEGLIGIBLE);
    f.log_evidence = f.posterior.log_evidence;
    for (size_t i = 0; i < f.knees->len; i++)
        f.log_evidence = log_sum(f.log_evidence, g_array_index(f.knees, tr_knee, i).log_weight);
    return f;
}

void tr_formulas_clear(tr_formulas *formulas)
{
    g_clear_pointer(&formulas->knees, g_array_unref);
    tr_posterior_clear(&formulas->posterior);
    g_clear_pointer(&formulas->own_space, tr_space_free);
}

/* The best knee, if those of its power together weigh more than `rival`; else NULL. */
static const tr_knee *likelier_knee(const GArray *knees, double rival)
{
    const tr_knee *best = NULL;
    for (size_t i = 0; i < knees->len; i++) {
        const tr_knee *knee = &g_array_index(knees, tr_knee, i);
        best = !best || knee->log_weight > best->log_weight ? knee : best;
    }
    double odds = 0;
    for (size_t i = 0; best && i < knees->len; i++) {
        const tr_knee *knee = &g_array_index(knees, tr_knee, i);
        odds += knee->power == best->power ? exp(knee->log_weight - rival) : 0;
    }
    return odds > 1 ? best : NULL;
}

/* To four digits, like the coefficients that are printed beside it. */
static double round_place(double place)
{
    double exponent = floor(log10(place)) - 3, unit = pow(10, fabs(exponent));
    return exponent < 0 ? round(place * unit) / unit : round(place / unit) * unit;
}

void tr_choose_formula(const tr_formulas *f, const tr_values *values, tr_kernel *kernel)
{
    double log_weight = 0;
    const tr_candidate *best = tr_likeliest_candidate(&f->posterior, &log_weight);
    const tr_knee *knee = likelier_knee(f->knees, log_weight);
    kernel->pieces = knee ? 2 : 1;
    for (size_t p = 0; p < kernel->pieces; p++) {
        kernel->piece[p].formula =
            tr_restore_formula(values, knee ? tr_knee_formula(knee, p == 1)
                                            : tr_candidate_formula(&f->posterior, best));
        kernel->ends[p] = knee ? round_place(tr_knee_place(knee)) : 0;
    }
    tr_rate_kernel(kernel);
}
