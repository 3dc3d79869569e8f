#include "base/markdown.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"

/* A bar is escaped, or it would end a table's cell. If the text has a backslash before it, a blank
 * goes between the two, since some renderers would read \\| as an escaped backslash and a bar. */
static void append_code(GString *out, const char *text, size_t max_characters)
{
    g_autofree char *shown = tr_text_shorten(text, max_characters);
    size_t longest_run = 0;
    for (const char *at = strchr(shown, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest_run = MAX(longest_run, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest_run + 1, '`');
    const char *padding = longest_run > 0 || !*shown ? " " : "";
    g_string_append(g_string_append(out, fence), padding);
    for (const char *at = shown; *at; at++) {
        if (*at == '|')
            g_string_append(out, at > shown && at[-1] == '\\' ? " \\" : "\\");
        g_string_append_c(out, *at);
    }
    g_string_append(g_string_append(out, padding), fence);
}

void tr_append_code(GString *out, const char *text)
{
    append_code(out, text, 120);
}

void tr_append_long_code(GString *out, const char *text)
{
    append_code(out, text, 300);
}

double tr_suit_unit(double value, const char **unit)
{
    static const char *const TIMES[] = {"ms", "µs", "ns"};
    bool is_time = strcmp(*unit, "s") == 0;
    double factor = 1;
    for (size_t i = 0; is_time && value != 0 && fabs(value * factor) < 1 && i < G_N_ELEMENTS(TIMES);
         i++) {
        factor *= 1000;
        *unit = TIMES[i];
    }
    return factor;
}

void tr_append_amount(GString *out, double value, const char *unit)
{
    static GRegex *plain;
    value *= tr_suit_unit(value, &unit);
    g_string_append(out, isnan(value)        ? "–"
                         : fabs(value) < 1e4 ? tr_number_short(value, 4).text
                                             : tr_number_readable(value).text);
    if (!*unit || isnan(value))
        return;
    g_string_append_c(out, ' ');
    if (strcmp(unit, "µs") == 0 || tr_text_matches(&plain, "^[a-z%]{1,12}(/s)?\\z", unit))
        g_string_append(out, unit);
    else
        tr_append_code(out, unit);
}
