/* Numbers and names as people read them in a column. */
#pragma once

#include "base/number.h"
#include "data/profile/tree.h"

#define TR_BOLD "\033[1m"
#define TR_DIM "\033[2m"
#define TR_PLAIN "\033[0m"

/** Chooses the decimals that all numbers of a column share. Start from all zeros. */
typedef struct {
    double largest;
    bool fractions;
} tr_precision;

void tr_precision_fit(tr_precision *precision, double value);

/** A missing value is "-". One too small for the column's decimals gets an exponent. */
tr_digits tr_precision_print(const tr_precision *precision, double value);

tr_digits tr_print_share(double fraction);

/** Appends printable `text`, with spaces up to `width` columns before it or after it. */
void tr_append_padded(GString *out, const char *text, size_t width, bool to_right);

/** Levels of indentation past this are given as a number, which keeps deep trees linear. */
enum { TR_MAX_INDENT = 40 };
