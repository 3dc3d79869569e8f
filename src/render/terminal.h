/* Numbers and names as people read them in a column. */
#pragma once

#include "base/number.h"
#include "data/result/table.h"

#define TR_BOLD "\033[1m"
#define TR_DIM "\033[2m"
#define TR_PLAIN "\033[0m"

/** Chooses the decimals that all numbers of a column share, so that the largest has four
 *  significant digits. Start from all zeros. */
typedef struct {
    double largest;
    int decimals; /* that show every number exactly, if few do */
    bool fractions;
    bool small_fractions; /* below 10, which two decimals suit, unless others reach 1,000 */
} tr_precision;

void tr_precision_fit(tr_precision *precision, double value);

/** A missing value is "-". A small one gets more decimals or an exponent, so that
 *  it keeps two digits at least. */
tr_digits tr_precision_print(const tr_precision *precision, double value);

tr_digits tr_print_share(double fraction);

/** "2.61 s": three digits or a whole number, and the unit, which may be empty. A new string. */
char *tr_print_amount(double value, const char *unit);

/** The column's unit; NULL if it has none, or if its title shows that already. */
const char *tr_heading_unit(const tr_heading *heading);

/** What people see above a column, such as "mean [s]", as a new string. `unit` may be NULL. */
char *tr_heading_title(const tr_heading *heading, const char *unit);

/** Appends printable `text`, with spaces up to `width` columns before it or after it. */
void tr_append_padded(GString *out, const char *text, size_t width, bool to_right);

/** Levels of indentation past this are given as a number, which keeps deep trees linear. */
enum { TR_MAX_INDENT = 40 };
