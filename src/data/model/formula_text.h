/* Formulas as text. */
#pragma once

#include "data/model/model.h"

typedef enum {
    TR_NOTATION_SHORT,  /* 1.5 - 2.25 * p^(3/2) * log2(p), to four digits */
    TR_NOTATION_EXTRAP, /* 1.5 + -2.25 * p^(3/2) * log2(p)^(1) */
    TR_NOTATION_PYTHON, /* 1.5-2.25*p**(3/2)*log2(p)**(1) */
    TR_NOTATION_LATEX,
} tr_notation;

void tr_append_formula(GString *out, const tr_formula *formula, const char *const *parameters,
                       tr_notation notation);

/** A kernel's formula, or both with their ranges, as a new string. NULL if it has none. */
char *tr_kernel_text(const tr_kernel *kernel, const char *const *parameters, tr_notation notation);

/** "p * log2(p)", or "1" for no growth, as a new string. */
char *tr_growths_text(const tr_growth growths[TR_MAX_PARAMETERS], const char *const *parameters);

/** How the kernel's formula grows, as a new string such as "p + n^2": the terms that no other
 * outgrows, and falling ones that are still a tenth of the value. */
char *tr_kernel_growth_text(const tr_models *models, const tr_kernel *kernel);

/** An exponent as a fraction, "3/2", if it is one. */
void tr_append_exponent(GString *out, double exponent);
