#include "data/profile/formula.h"

#include <math.h>

// clang-format off
const tr_growth TR_USUAL_GROWTHS[TR_USUAL_GROWTH_COUNT] = {
    {0, 1},      {0, 2},      {1./4, 0},   {1./3, 0},   {1./4, 1},   {1./3, 1},   {1./4, 2},
    {1./3, 2},   {1./2, 0},   {1./2, 1},   {1./2, 2},   {2./3, 0},   {3./4, 0},   {2./3, 1},
    {3./4, 1},   {4./5, 0},   {2./3, 2},   {3./4, 2},   {1, 0},      {1, 1},      {1, 2},
    {5./4, 0},   {5./4, 1},   {4./3, 0},   {4./3, 1},   {3./2, 0},   {3./2, 1},   {3./2, 2},
    {5./3, 0},   {7./4, 0},   {2, 0},      {2, 1},      {2, 2},      {9./4, 0},   {7./3, 0},
    {5./2, 0},   {5./2, 1},   {5./2, 2},   {8./3, 0},   {11./4, 0},  {3, 0},      {3, 1},
};
// clang-format on

double tr_growth_at(tr_growth growth, double x)
{
    return (growth.power == 0 ? 1 : pow(x, growth.power)) *
           (growth.log == 0 ? 1 : pow(log2(x), growth.log));
}

double tr_factors_at(const tr_term *term, const tr_coordinate *at)
{
    double product = 1;
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        product *= tr_growth_at(term->factors[k], at->x[k]);
    return product;
}

double tr_formula_at(const tr_formula *formula, const tr_coordinate *at)
{
    double sum = formula->constant;
    for (size_t t = 0; t < formula->count; t++)
        sum += formula->terms[t].coefficient * tr_factors_at(&formula->terms[t], at);
    return sum;
}

tr_growth tr_formula_lead(const tr_formula *formula, size_t parameter)
{
    tr_growth lead = {0};
    for (size_t t = 0; t < formula->count; t++) {
        tr_growth own = formula->terms[t].factors[parameter];
        if (tr_grows(own) && (!tr_grows(lead) || tr_growth_compare(own, lead) > 0))
            lead = own;
    }
    return lead;
}

tr_growth tr_formula_growth(const tr_formula *formula, size_t parameter)
{
    tr_growth fastest = {0};
    bool any = formula->constant > 0;
    for (const tr_term *term = formula->terms; term < formula->terms + formula->count; term++) {
        if (term->coefficient > 0 &&
            (!any || tr_growth_compare(term->factors[parameter], fastest) > 0))
            fastest = term->factors[parameter];
        any |= term->coefficient > 0;
    }
    return fastest;
}

int tr_denominator(double exponent)
{
    for (int denominator = 1; denominator <= 2000; denominator++)
        if (round(exponent * denominator) / denominator == exponent)
            return denominator;
    return 0;
}
