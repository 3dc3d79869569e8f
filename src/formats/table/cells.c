#include "formats/table/cells.h"

#include <math.h>

#include "base/number.h"
#include "data/vocabulary/meaning.h"
#include "data/vocabulary/units.h"

bool tr_cell_is_missing(const char *cell)
{
    static const char *const MARKS[] = {
        "\u2013", "\u2014", "na",  "n/a", "n.a.", "#n/a",    "#div/0!", "nan",  "-nan",    "null",
        "none",   "?",      "tbd", "oom", "dnf",  "timeout", "failed",  "fail", "crashed", "error"};
    if (!cell[strspn(cell, "-")])
        return true;
    for (size_t i = 0; !g_ascii_isdigit(*cell) && i < G_N_ELEMENTS(MARKS); i++)
        if (g_ascii_strcasecmp(cell, MARKS[i]) == 0)
            return true;
    return false;
}

static bool skip_space(tr_str *rest)
{
    return tr_str_skip(rest, " ") || tr_str_skip(rest, "\u00A0") || tr_str_skip(rest, "\u202F");
}

static size_t count_digits(tr_str rest)
{
    size_t count = 0;
    while (count < rest.size && g_ascii_isdigit(rest.at[count]))
        count++;
    return count;
}

/* A number's text with no grouping, and with a point. */
typedef struct {
    char text[64];
    size_t size;
} plain_number;

static void append(plain_number *plain, tr_str text)
{
    if (plain->size + text.size <= sizeof plain->text)
        memcpy(plain->text + plain->size, text.at, text.size);
    plain->size += text.size;
}

static size_t move_digits(tr_str *rest, plain_number *plain)
{
    size_t count = count_digits(*rest);
    append(plain, (tr_str){rest->at, count});
    *rest = (tr_str){rest->at + count, rest->size - count};
    return count;
}

static bool take_number(tr_str *rest, char decimal_mark, double *value)
{
    plain_number plain = {.size = 0};
    if (!tr_str_skip(rest, "+") && (tr_str_skip(rest, "-") || tr_str_skip(rest, "\u2212")))
        append(&plain, tr_str_of("-"));
    bool groups = rest->size > 0 && *rest->at != '0';
    groups &= move_digits(rest, &plain) - 1 < 3;
    for (tr_str after = *rest; groups; after = *rest) {
        groups = (skip_space(&after) || tr_str_skip(&after, "'") || tr_str_skip(&after, "\u2019") ||
                  tr_str_skip(&after, decimal_mark == '.' ? "," : ".")) &&
                 count_digits(after) == 3;
        if (groups && move_digits(&after, &plain))
            *rest = after;
    }
    if (tr_str_skip(rest, decimal_mark == '.' ? "." : ",")) {
        append(&plain, tr_str_of("."));
        move_digits(rest, &plain);
    }
    if (rest->size > 1 && strchr("eEdD", *rest->at) && strchr("+-0123456789", rest->at[1]) &&
        (g_ascii_tolower(*rest->at) == 'e' || !g_ascii_isdigit(rest->at[1]))) { /* Fortran's 1D+3 */
        *rest = (tr_str){rest->at + 1, rest->size - 1};
        append(&plain, tr_str_of(!tr_str_skip(rest, "+") && tr_str_skip(rest, "-") ? "e-" : "e"));
        move_digits(rest, &plain);
    }
    return plain.size <= sizeof plain.text &&
           tr_parse_number((tr_str){plain.text, plain.size}, value);
}

/* What follows the first number of "1:02.5", "1:02:03", or Slurm's "2-01:02:03". */
static bool read_clock(tr_str rest, char decimal_mark, tr_cell_number *number)
{
    double days = 0, part = 0;
    size_t parts = 1;
    bool has_days = tr_str_skip(&rest, "-");
    if (has_days) {
        days = number->value;
        if (!take_number(&rest, decimal_mark, &number->value))
            return false;
    }
    for (; parts < 3 && tr_str_skip(&rest, ":"); parts++) {
        if (count_digits(rest) != 2 || number->value != floor(number->value) ||
            !take_number(&rest, decimal_mark, &part) || part >= 60)
            return false;
        number->value = 60 * number->value + part;
    }
    number->value += 86400 * days;
    number->is_clock = true;
    if (parts == 3 || part != floor(part))
        strcpy(number->unit, "s");
    return rest.size == 0 && parts > 1U + has_days;
}

/* The seconds in the unit that `rest` starts with, in a duration; 0 if there is none. */
static double take_time_unit(tr_str *rest)
{
    char unit[16] = "";
    size_t size = 0;
    skip_space(rest);
    for (; size < MIN(rest->size, sizeof unit - 1) && g_ascii_isalpha(rest->at[size]); size++)
        unit[size] = rest->at[size];
    *rest = (tr_str){rest->at + size, rest->size - size};
    skip_space(rest);
    return strcmp(unit, "m") == 0 ? 60 : strcmp(unit, "d") == 0 ? 86400 : tr_unit_seconds(unit);
}

/* What follows the first number of "1m2.5s" or "1 h 5 min". The units have to fall. */
static bool read_duration(tr_str rest, char decimal_mark, tr_cell_number *number)
{
    double unit_s = take_time_unit(&rest), seconds = number->value * unit_s;
    if (unit_s == 0 || rest.size == 0)
        return false;
    while (rest.size > 0) {
        double part = 0, larger_s = unit_s;
        if (count_digits(rest) == 0 || !take_number(&rest, decimal_mark, &part))
            return false;
        unit_s = take_time_unit(&rest);
        if (unit_s == 0 || unit_s >= larger_s)
            return false;
        seconds += part * unit_s;
    }
    *number = (tr_cell_number){.value = seconds, .unit = "s", .is_clock = true};
    return true;
}

/* A remark is in brackets, follows a sign of equality or of uncertainty, or is a symbol. */
static tr_str without_remark(tr_str text)
{
    for (size_t i = 0; i < text.size; i++) {
        tr_str rest = {text.at + i, text.size - i};
        bool is_symbol = (unsigned char)*rest.at == 0xE2 || (unsigned char)*rest.at == 0xF0;
        if (strchr("(=*", *rest.at) || tr_str_skip(&rest, "\u00B1") ||
            (is_symbol && !skip_space(&rest)))
            return tr_str_trim((tr_str){text.at, i});
    }
    return text;
}

static double take_multiplier(tr_str *rest)
{
    static const char LETTERS[] = "kKMG";
    static const double FACTORS[] = {1e3, 1e3, 1e6, 1e9};
    const char *letter = rest->size > 0 ? strchr(LETTERS, *rest->at) : NULL;
    if (!letter || (rest->size > 1 && rest->at[1] != ' '))
        return 1;
    *rest = (tr_str){rest->at + 1, rest->size - 1};
    return FACTORS[letter - LETTERS];
}

static bool read_unit(tr_str rest, char decimal_mark, tr_cell_number *number)
{
    tr_str after = tr_str_trim(rest);
    double uncertainty = 0, multiplier = take_multiplier(&rest);
    if (tr_str_skip(&after, "\u00B1") || tr_str_skip(&after, "+/-") || tr_str_skip(&after, "+-")) {
        rest = tr_str_trim(after);
        if (!take_number(&rest, decimal_mark, &uncertainty))
            return false;
    }
    skip_space(&rest);
    tr_str unit = without_remark(rest);
    number->value *= multiplier;
    number->is_loose = multiplier > 1 || unit.size < rest.size;
    if (rest.size > 1 && *rest.at == '*' && strchr(" 0123456789", rest.at[1]))
        return false; /* "2*4" */
    if (unit.size == 0 || tr_str_is(unit, "x") || tr_str_is(unit, "\u00D7"))
        return true;
    if (unit.size >= sizeof number->unit || memchr(unit.at, ' ', unit.size) ||
        strchr("/,;._-", *unit.at))
        return false;
    memcpy(number->unit, unit.at, unit.size);
    return tr_str_is(unit, "%") || tr_is_unit(number->unit) ||
           tr_meaning_of(number->unit, NULL).category == TR_CATEGORY_RATE;
}

bool tr_cell_read(const char *cell, char decimal_mark, tr_cell_number *number)
{
    tr_str rest = tr_str_of(cell);
    *number = (tr_cell_number){0};
    if (g_ascii_isalpha(*cell))
        return false;
    if ((decimal_mark == '.' || !strchr(cell, '.')) && tr_parse_number(rest, &number->value))
        return true;
    tr_str_skip(&rest, "~");
    if (!take_number(&rest, decimal_mark, &number->value))
        return false;
    if (rest.size > 0 && (*rest.at == ':' || *rest.at == '-'))
        return read_clock(rest, decimal_mark, number);
    return read_duration(rest, decimal_mark, number) || read_unit(rest, decimal_mark, number);
}
