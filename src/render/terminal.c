#include "render/terminal.h"

#include <math.h>

#include "base/text.h"
#include "data/vocabulary/units.h"

enum { MAX_DECIMALS = 6 };

static bool is_exact(double value, int decimals)
{
    double scaled = value * pow(10, decimals);
    return fabs(scaled - round(scaled)) <= 1e-9 * fabs(scaled);
}

void tr_precision_fit(tr_precision *precision, double value)
{
    if (isnan(value))
        return;
    precision->largest = MAX(precision->largest, fabs(value));
    precision->fractions |= value != floor(value);
    while (precision->decimals < MAX_DECIMALS && !is_exact(value, precision->decimals))
        precision->decimals++;
    precision->small_fractions |= value != floor(value) && fabs(value) < 10;
}

tr_digits tr_precision_print(const tr_precision *precision, double value)
{
    if (isnan(value))
        return (tr_digits){"-"};
    bool needs_two = precision->small_fractions && (precision->largest < 1000 || fabs(value) < 10);
    int decimals = 0;
    if (precision->fractions)
        decimals =
            (int)CLAMP(3 - floor(log10(precision->largest)), needs_two ? 2 : 0, MAX_DECIMALS);
    decimals = MIN(decimals, precision->decimals);
    bool too_small =
        value == 0 || (fabs(value) < pow(10, 1 - decimals) && !is_exact(value, decimals));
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

char *tr_print_amount(double value, const char *unit)
{
    tr_digits digits =
        fabs(value) < 100 ? tr_number_short(value, 3) : tr_number_fixed(value, 0, true);
    return g_strconcat(digits.text, *unit ? " " : "", unit, NULL);
}

static bool is_plain_word(const tr_heading *heading)
{
    return !heading->title && !heading->group && heading->type != TR_CELL_META;
}

static bool ends_in_seconds(const tr_heading *heading)
{
    return is_plain_word(heading) && g_str_has_suffix(heading->name, "_s") &&
           !g_str_has_suffix(heading->name, "_per_s");
}

const char *tr_heading_unit(const tr_heading *heading)
{
    if (ends_in_seconds(heading))
        return "s";
    bool is_shown =
        heading->unit &&
        tr_name_shows_unit(heading->title ? heading->title : heading->name, heading->unit);
    return heading->unit && *heading->unit && !is_shown ? heading->unit : NULL;
}

char *tr_heading_title(const tr_heading *heading, const char *unit)
{
    bool is_path = heading->type == TR_CELL_PATH || heading->type == TR_CELL_BRANCH;
    GString *title = g_string_new(heading->title ? heading->title
                                  : is_path      ? "region"
                                                 : heading->name);
    if (ends_in_seconds(heading))
        g_string_truncate(title, title->len - strlen("_s"));
    if (is_plain_word(heading))
        g_strdelimit(title->str, "_", ' ');
    if (unit)
        g_string_append_printf(title, " [%s]", unit);
    return g_string_free(title, false);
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
