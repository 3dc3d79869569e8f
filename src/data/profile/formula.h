/* Formulas in the performance model normal form: a constant, plus terms that are each a coefficient
 * times x^i * log2(x)^j for every parameter x. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TR_MAX_PARAMETERS = 4, TR_MAX_TERMS = 4 };

/** A value for each parameter; 0 for those beyond the last. */
typedef struct {
    double x[TR_MAX_PARAMETERS];
} tr_coordinate;

/** x^power * log2(x)^log. All zeros is no growth. */
typedef struct {
    double power, log;
} tr_growth;

typedef struct {
    double coefficient;
    tr_growth factors[TR_MAX_PARAMETERS];
} tr_term;

typedef struct {
    double constant;
    size_t count;
    tr_term terms[TR_MAX_TERMS];
} tr_formula;

static inline bool tr_grows(tr_growth growth)
{
    return growth.power != 0 || growth.log != 0;
}

/** Below 0 if `a` is the slower in the long run. */
static inline int tr_growth_compare(tr_growth a, tr_growth b)
{
    return a.power != b.power ? (a.power > b.power) - (a.power < b.power)
                              : (a.log > b.log) - (a.log < b.log);
}

double tr_growth_at(tr_growth growth, double x);

/** The term without its coefficient. */
double tr_factors_at(const tr_term *term, const tr_coordinate *at);

double tr_formula_at(const tr_formula *formula, const tr_coordinate *at);

/** The fastest factor in one parameter. That of 5 + 100/p is 1/p. */
tr_growth tr_formula_lead(const tr_formula *formula, size_t parameter);

/** How the formula grows in the long run, by its terms that are above 0. 5 + 100/p is constant. */
tr_growth tr_formula_growth(const tr_formula *formula, size_t parameter);

/** Extra-P's 42 growths, in its order. */
enum { TR_USUAL_GROWTH_COUNT = 42 };
extern const tr_growth TR_USUAL_GROWTHS[TR_USUAL_GROWTH_COUNT];

/** The least denominator, up to 2,000, that makes `exponent` a fraction; or 0. */
int tr_denominator(double exponent);
