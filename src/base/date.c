#include "base/date.h"

#include <math.h>

#include "base/number.h"

typedef struct {
    int numbers[3], digits[3], count; /* the year, the month and the day, in some order */
    int named_month;
    bool is_dotted, has_clock;
    int hour, minute, zone_s;
    double second;
} spelt_date;

static int take_integer(const char **at, int *digits)
{
    int value = 0;
    for (*digits = 0; g_ascii_isdigit(**at) && *digits < 9; (*digits)++)
        value = 10 * value + (*(*at)++ - '0');
    return value;
}

static void take_clock(spelt_date *d, int hour, const char **at)
{
    int digits = 0;
    d->has_clock = true;
    d->hour = hour;
    (*at)++;
    d->minute = take_integer(at, &digits);
    if (**at == ':' && g_ascii_isdigit((*at)[1]))
        *at = tr_scan_number(*at + 1, *at + 1 + strspn(*at + 1, "0123456789."), &d->second);
}

static void take_zone(spelt_date *d, const char **at)
{
    int sign = *(*at)++ == '-' ? -1 : 1, digits = 0, hours = take_integer(at, &digits), minutes = 0;
    if (digits > 2) {
        minutes = hours % 100;
        hours /= 100;
    } else if (**at == ':') {
        (*at)++;
        minutes = take_integer(at, &digits);
    }
    d->zone_s = sign * (3600 * MIN(hours, 24) + 60 * MIN(minutes, 59));
}

static int find_word(const char *const *words, tr_str word)
{
    for (int i = 0; words[i]; i++)
        if ((word.size >= 3 || word.size == strlen(words[i])) &&
            g_ascii_strncasecmp(words[i], word.at, word.size) == 0)
            return i;
    return -1;
}

static bool take_word(spelt_date *d, const char **at)
{
    static const char *const MONTHS[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    static const char *const FILLERS[] = {
        "t",      "z",       "utc",       "gmt",      "st",     "nd",       "rd",     "th",
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", NULL};
    static const char *const HALVES[] = {"am", "pm", NULL};
    tr_str word = {*at, 0};
    for (; g_ascii_isalpha(**at); (*at)++)
        word.size++;
    int month = find_word(MONTHS, word), half = find_word(HALVES, word);
    d->named_month = month >= 0 ? month + 1 : d->named_month;
    if (half >= 0)
        d->hour = d->hour % 12 + 12 * half;
    return month >= 0 || half >= 0 || find_word(FILLERS, word) >= 0;
}

static bool take_parts(spelt_date *d, const char *at)
{
    while (*at) {
        int digits = 0, number = take_integer(&at, &digits);
        if (digits > 0 && *at == ':' && !d->has_clock) {
            take_clock(d, number, &at);
        } else if (digits == 8 && d->count == 0) {
            *d = (spelt_date){{number / 10000, number / 100 % 100, number % 100}, {4, 2, 2}, 3};
        } else if (digits > 0 && digits <= 4 && d->count < 3) {
            d->numbers[d->count] = number;
            d->digits[d->count++] = digits;
            d->is_dotted |= *at == '.';
        } else if (digits == 0 && d->has_clock && (*at == '+' || *at == '-')) {
            take_zone(d, &at);
        } else if (digits == 0 && strchr(" ,./-", *at)) {
            at++;
        } else if (digits > 0 || !g_ascii_isalpha(*at) || !take_word(d, &at)) {
            return false;
        }
    }
    return d->count + (d->named_month > 0) == 3;
}

double tr_parse_date(const char *text, tr_date_order order)
{
    enum { UNIX_EPOCH_JULIAN = 719163 };
    spelt_date d = {0};
    double number = NAN;
    if (strlen(text) > 8 && tr_parse_number(tr_str_of(text), &number)) {
        number /= number > 1e11 ? 1000 : 1;
        return number > 1e8 && number < 1e10 ? number : NAN;
    }
    if (!take_parts(&d, text))
        return NAN;
    bool year_first = d.digits[0] == 4;
    int year_at = year_first ? 0 : d.count - 1, year = d.numbers[year_at];
    const int *rest = d.numbers + year_first;
    bool is_open = !year_first && !d.named_month && !d.is_dotted;
    if (is_open && order == TR_ORDER_UNKNOWN && rest[0] != rest[1] && MAX(rest[0], rest[1]) <= 12)
        return NAN;
    bool month_first =
        year_first ||
        (is_open && (order == TR_ORDER_UNKNOWN ? rest[1] > 12 : order == TR_MONTH_FIRST));
    int month = d.named_month ? d.named_month : rest[!month_first],
        day = rest[d.named_month ? 0 : month_first];
    year += d.digits[year_at] > 2 ? 0 : year < 70 ? 2000 : 1900;
    if (month > 12 || day > 31 || d.hour > 24 || d.minute > 59 || d.second > 61 ||
        !g_date_valid_dmy((GDateDay)day, month, (GDateYear)year))
        return NAN;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, month, (GDateYear)year);
    double unix_s = 86400.0 * ((int)g_date_get_julian(&date) - UNIX_EPOCH_JULIAN) +
                    (3600 * d.hour + 60 * d.minute - d.zone_s) + d.second;
    return tr_is_date(unix_s) ? unix_s : NAN;
}

tr_date_text tr_format_date(double unix_s)
{
    tr_date_text date = {""};
    struct tm parts;
    if (tr_is_date(unix_s) && gmtime_r(&(time_t){(time_t)floor(unix_s)}, &parts))
        g_snprintf(date.text, sizeof date.text, "%04d-%02d-%02dT%02d:%02d:%02dZ",
                   parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour,
                   parts.tm_min, parts.tm_sec);
    return date;
}
