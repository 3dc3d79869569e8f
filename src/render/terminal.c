#include "render/terminal.h"

#include <math.h>

#include "base/text.h"

void tr_precision_fit(tr_precision *precision, double value)
{
    if (isnan(value))
        return;
    precision->largest = MAX(precision->largest, fabs(value));
    precision->fractions |= value != floor(value);
}

tr_digits tr_precision_print(const tr_precision *precision, double value)
{
    if (isnan(value))
        return (tr_digits){"-"};
    int decimals = 0;
    if (precision->fractions)
        decimals = (int)CLAMP(4 - floor(log10(precision->largest)), 0, 6);
    bool too_small = value != 0 && fabs(value) < pow(10, -decimals);
    return too_small ? tr_number_short(value, 2) : tr_number_fixed(value, decimals, true);
}

tr_digits tr_print_share(double fraction)
{
    if (isnan(fraction))
        return (tr_digits){"-"};
    tr_digits digits = tr_number_fixed(round(1000 * fraction) / 10, 1, true);
    g_strlcat(digits.text, "%", sizeof digits.text);
    return digits;
}

void tr_append_padded(GString *out, const char *text, size_t width, bool to_right)
{
    if (!to_right)
        g_string_append(out, text);
    for (size_t used = tr_text_width(text); used < width; used++)
        g_string_append_c(out, ' ');
    if (to_right)
        g_string_append(out, text);
}
