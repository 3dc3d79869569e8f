#include "analysis/model/bayes/space.h"

static const double CONSTANT = 0.25, GROWING = 0.45, FALLING = 0.15, SUMS = 0.15,
                    WITH_CONSTANT = 0.7;

tr_growth tr_growth_number(size_t index)
{
    static const double FALLS[] = {1. / 4, 1. / 3, 1. / 2, 2. / 3, 3. / 4, 1, 5. / 4, 3. / 2, 2};
    return index < TR_USUAL_GROWTH_COUNT ? TR_USUAL_GROWTHS[index]
                                         : (tr_growth){-FALLS[index - TR_USUAL_GROWTH_COUNT], 0};
}

static double simplicity(tr_growth growth)
{
    return 1 / sqrt(tr_denominator(growth.power) * (1 + growth.log) * fmax(1, fabs(growth.power)));
}

static void growth_priors(double priors[TR_GROWTH_COUNT])
{
    double sums[2] = {0};
    for (size_t g = 0; g < TR_GROWTH_COUNT; g++)
        sums[g >= TR_USUAL_GROWTH_COUNT] += priors[g] = simplicity(tr_growth_number(g));
    for (size_t g = 0; g < TR_GROWTH_COUNT; g++)
        priors[g] *= g < TR_USUAL_GROWTH_COUNT ? GROWING / sums[0] : FALLING / sums[1];
}

static tr_space *new_space(double constant_prior)
{
    tr_space *space = g_new(tr_space, 1);
    *space = (tr_space){g_array_new(false, true, sizeof(tr_term)),
                        g_array_new(false, false, sizeof(tr_hypothesis)), 1};
    g_array_set_size(space->terms, 1);
    g_array_append_vals(space->hypotheses,
                        &(tr_hypothesis){.count = 1, .log_prior = log(constant_prior)}, 1);
    return space;
}

void tr_space_free(tr_space *space)
{
    g_array_unref(space->terms);
    g_array_unref(space->hypotheses);
    g_free(space);
}

/* With and without a constant, in the newest family. */
static void add_sum(tr_space *space, const size_t *terms, size_t count, double prior)
{
    for (uint16_t with = 2; with-- > 0;) {
        tr_hypothesis h = {.count = with,
                           .family = (uint32_t)space->families - 1,
                           .log_prior = log(prior * (with ? WITH_CONSTANT : 1 - WITH_CONSTANT))};
        for (size_t t = 0; t < count; t++)
            h.columns[h.count++] = (uint16_t)terms[t];
        g_array_append_val(space->hypotheses, h);
    }
}

/* Work that is shared out, plus the cost of sharing it: the usual shape of strong scaling. */
static bool is_usual_pair(tr_growth rising, tr_growth falling)
{
    bool rises = rising.power == 0 ? rising.log == 1
                                   : rising.log == 0 && (rising.power == 0.5 || rising.power == 1);
    return rises && (falling.power == -0.5 || falling.power == -2. / 3 || falling.power == -1);
}

/* The weight of a sum within its class: 0 the usual pairs, 1 all pairs, 2 triples of plain growths.
 */
static double weight_of_sum(const size_t *terms, int kind)
{
    double weight = 1;
    for (int t = 0; t < (kind == 2 ? 3 : 2); t++) {
        tr_growth growth = tr_growth_number(terms[t] - 1);
        bool is_plain = tr_denominator(growth.power) == 1
                            ? growth.log < 2
                            : fabs(growth.power) == 0.5 && growth.log == 0;
        weight *= kind < 2 || is_plain ? simplicity(growth) : 0;
    }
    return kind > 0 || is_usual_pair(tr_growth_number(terms[0] - 1), tr_growth_number(terms[1] - 1))
               ? weight
               : 0;
}

static void add_sums(tr_space *space, int kind)
{
    size_t count = kind == 2 ? 3 : 2;
    double total = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t terms[] = {1, 2, 3}; terms[count - 1] <= TR_GROWTH_COUNT;) {
            double weight = weight_of_sum(terms, kind);
            total += pass == 0 ? weight : 0;
            space->families += pass == 1 && weight > 0;
            if (pass == 1 && weight > 0)
                add_sum(space, terms, count, SUMS * weight / total);
            size_t t = 0;
            for (; t + 1 < count && terms[t] + 1 == terms[t + 1]; t++)
                terms[t] = t + 1;
            terms[t]++;
        }
    }
}

tr_space *tr_space_of_one(size_t terms)
{
    tr_space *space = new_space(CONSTANT);
    double priors[TR_GROWTH_COUNT];
    growth_priors(priors);
    for (size_t g = 0; g < TR_GROWTH_COUNT; g++) {
        g_array_append_vals(space->terms, &(tr_term){1, {tr_growth_number(g)}}, 1);
        space->families++;
        add_sum(space, &(size_t){g + 1}, 1, priors[g]);
    }
    for (int kind = 0; terms != 1 && kind < (int)CLAMP(terms, 1, 3); kind++)
        add_sums(space, kind);
    return space;
}

/* A choice is a number with a digit for each parameter: 0 if it is absent, else a place in its
 * shortlist, plus one. The same numbers are the places of the terms. */
typedef struct {
    size_t digits[TR_MAX_PARAMETERS], units[TR_MAX_PARAMETERS];
    unsigned present; /* a bit for each parameter */
} choice;

static choice decode(size_t number, const tr_shortlist *lists, size_t dimensions)
{
    choice c = {0};
    for (size_t k = 0, unit = 1; k < dimensions; unit *= lists[k++].count + 1) {
        c.units[k] = unit;
        c.digits[k] = number / unit % (lists[k].count + 1);
        c.present |= (unsigned)(c.digits[k] > 0) << k;
    }
    return c;
}

static size_t term_of(const choice *c, unsigned parameters)
{
    size_t number = 0;
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        number += parameters & 1U << k ? c->digits[k] * c->units[k] : 0;
    return number;
}

/* One product; two that cover the parameters, less likely if they overlap; or three single terms.
 */
static void add_forms(tr_space *space, const choice *c, double prior, size_t terms)
{
    unsigned all = c->present, lowest = all & -all, next = (all - lowest) & -(all - lowest);
    bool has_three = __builtin_popcount(all) == 3 && (terms == 0 || terms >= 3);
    double total = 1 + has_three;
    for (int pass = 0; terms != 1 && pass < 2; pass++) {
        for (unsigned pair = 0; pair < (all + 1) * (all + 1); pair++) {
            unsigned a = pair % (all + 1), b = pair / (all + 1);
            double weight = a > 0 && a < b && (a | b) == all ? (a & b ? 0.25 : 1) : 0;
            total += pass == 0 ? weight : 0;
            if (pass == 1 && weight > 0)
                add_sum(space, (size_t[]){term_of(c, a), term_of(c, b)}, 2, prior * weight / total);
        }
    }
    add_sum(space, (size_t[]){term_of(c, all)}, 1, prior / total);
    if (has_three)
        add_sum(space,
                (size_t[]){term_of(c, lowest), term_of(c, next), term_of(c, all - lowest - next)},
                3, prior / total);
}

tr_space *tr_space_of_several(const tr_shortlist *lists, size_t dimensions, size_t terms)
{
    tr_space *space = new_space(pow(CONSTANT, (double)dimensions));
    double priors[TR_GROWTH_COUNT];
    growth_priors(priors);
    size_t choices = 1;
    for (size_t k = 0; k < dimensions; k++)
        choices *= lists[k].count + 1;
    for (size_t number = 1; number < choices; number++) {
        choice c = decode(number, lists, dimensions);
        tr_term term = {.coefficient = 1};
        double prior = 1;
        for (size_t k = 0; k < dimensions; k++) {
            term.factors[k] =
                c.digits[k] ? tr_growth_number(lists[k].growths[c.digits[k] - 1]) : (tr_growth){0};
            prior *= c.digits[k] ? priors[lists[k].growths[c.digits[k] - 1]] : CONSTANT;
        }
        g_array_append_val(space->terms, term);
        space->families++;
        add_forms(space, &c, prior, terms);
    }
    return space;
}
