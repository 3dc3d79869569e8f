/* Users' names in Markdown that a service will render, and perhaps act on. */
#pragma once

#include <glib.h>

/** Appends `text`, shortened, as a code span: no link, mention, command or markup, and safe in a
 * table. */
void tr_append_code(GString *out, const char *text);

/** The same for a message, which may be longer than a name. */
void tr_append_long_code(GString *out, const char *text);

/** Appends a value with its unit; times get a prefix that suits them. */
void tr_append_amount(GString *out, double value, const char *unit);

/** That prefix: changes `*unit`, and returns the factor for values in it. */
double tr_suit_unit(double value, const char **unit);
