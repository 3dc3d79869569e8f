#include "history/views/markdown.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"

/* A backslash before a bar would end the cell in some renderers, so there it is set apart. */
void tr_append_code(GString *out, const char *text)
{
    enum { LONGEST = 120 };
    g_autofree char *shown = tr_text_shorten(text, LONGEST);
    size_t longest_run = 0;
    for (const char *at = strchr(shown, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest_run = MAX(longest_run, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest_run + 1, '`');
    const char *padding = longest_run > 0 || !*shown ? " " : "";
    g_string_append(g_string_append(out, fence), padding);
    for (const char *at = shown; *at; at++)
        g_string_append_c(g_string_append(out, *at != '|'                     ? ""
                                               : at > shown && at[-1] == '\\' ? " \\"
                                                                              : "\\"),
                          *at);
    g_string_append(g_string_append(out, padding), fence);
}

void tr_append_amount(GString *out, double value, const char *unit)
{
    static const char *const TIMES[] = {"s", "ms", "µs", "ns"};
    bool is_time = strcmp(unit, "s") == 0;
    size_t scale = 0;
    for (; is_time && value != 0 && fabs(value) < 1 && scale + 1 < G_N_ELEMENTS(TIMES); scale++)
        value *= 1000;
    g_string_append(out, isnan(value)        ? "–"
                         : fabs(value) < 1e4 ? tr_number_short(value, 4).text
                                             : tr_number_readable(value).text);
    if (*unit && !isnan(value))
        g_string_append_c(out, ' ');
    if (is_time && !isnan(value))
        g_string_append(out, TIMES[scale]);
    else if (*unit && !isnan(value))
        tr_append_code(out, unit);
}
