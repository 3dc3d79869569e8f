#include "base/number.h"

#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>

namespace
{
template <typename... Style> tr_digits print(double value, Style... style)
{
    tr_digits out;
    *std::to_chars(out.text, out.text + sizeof out.text - 1, value + 0.0, style...).ptr = '\0';
    return out;
}
} // namespace

const char *tr_scan_any_number(const char *at, const char *end, double *value)
{
    auto result = fast_float::from_chars(at, end, *value);
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

bool tr_parse_number(tr_str text, double *value)
{
    tr_str_skip(&text, "+");
    const char *end = text.at + text.size;
    return tr_scan_number(text.at, end, value) == end && std::isfinite(*value);
}

tr_digits tr_number_exact(double value)
{
    bool plain = std::fabs(value) < 0x1p53 && std::fabs(value) >= 1e-4;
    return plain ? print(value, std::chars_format::fixed) : print(value);
}

tr_digits tr_number_short(double value, int digits)
{
    return print(value, std::chars_format::general, digits);
}

tr_digits tr_number_fixed(double value, int decimals, bool grouped)
{
    if (!(std::fabs(value) < 1e18))
        return tr_number_short(value, 6);
    tr_digits out = print(value, std::chars_format::fixed, decimals);
    char *whole = out.text + (out.text[0] == '-');
    for (size_t left = strcspn(whole, "."); grouped && left > 3;) {
        left -= 3;
        memmove(whole + left + 1, whole + left, strlen(whole + left) + 1);
        whole[left] = ',';
    }
    return out;
}

tr_digits tr_number_readable(double value)
{
    return std::fabs(value) < 1e4 ? tr_number_short(value, 5) : tr_number_fixed(value, 0, true);
}

tr_digits tr_number_python(double value)
{
    tr_digits digits{};
    double size = std::fabs(value);
    bool is_plain = size == 0 || (size >= 1e-4 && size < 1e16);
    char *end = std::to_chars(digits.text, std::end(digits.text) - 3, value,
                              is_plain ? std::chars_format::fixed : std::chars_format::scientific)
                    .ptr;
    if (is_plain && value == std::floor(value))
        memcpy(end, ".0", 3);
    return digits;
}
