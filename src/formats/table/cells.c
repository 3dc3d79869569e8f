#include "formats/table/cells.h"

#include "base/number.h"
#include "data/profile/metric.h"

bool tr_cell_is_missing(const char *cell)
{
    static const char *const MARKS[] = {"",    "-",    "--",  "\u2013", "\u2014", "na",
                                        "n/a", "#n/a", "nan", "-nan",   "null",   "none"};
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

static size_t move_digits(tr_str *rest, GString *plain)
{
    size_t count = count_digits(*rest);
    g_string_append_len(plain, rest->at, (gssize)count);
    *rest = (tr_str){rest->at + count, rest->size - count};
    return count;
}

/* Copies the number at the start of `rest` with no grouping, and with a point. */
static void move_number(tr_str *rest, char decimal_mark, GString *plain)
{
    if (!tr_str_skip(rest, "+") && (tr_str_skip(rest, "-") || tr_str_skip(rest, "\u2212")))
        g_string_append_c(plain, '-');
    bool groups = rest->size > 0 && *rest->at != '0';
    groups &= move_digits(rest, plain) - 1 < 3;
    for (tr_str after = *rest; groups; after = *rest) {
        groups = (skip_space(&after) || tr_str_skip(&after, "'") || tr_str_skip(&after, "\u2019") ||
                  tr_str_skip(&after, decimal_mark == '.' ? "," : ".")) &&
                 count_digits(after) == 3;
        if (groups && move_digits(&after, plain))
            *rest = after;
    }
    if (tr_str_skip(rest, decimal_mark == '.' ? "." : ","))
        move_digits(rest, g_string_append_c(plain, '.'));
    if (tr_str_skip(rest, "e") || tr_str_skip(rest, "E")) {
        g_string_append(plain, !tr_str_skip(rest, "+") && tr_str_skip(rest, "-") ? "e-" : "e");
        move_digits(rest, plain);
    }
}

bool tr_cell_read(const char *cell, char decimal_mark, tr_cell_number *number)
{
    tr_str rest = tr_str_of(cell);
    *number = (tr_cell_number){.unit = ""};
    if ((decimal_mark == '.' || !strchr(cell, '.')) && tr_parse_number(rest, &number->value))
        return true;
    if (g_ascii_isalpha(*cell))
        return false;
    g_autoptr(GString) plain = g_string_new(NULL);
    size_t parts = 0;
    number->value = 0;
    do { /* only hours, minutes and seconds have all three parts: "1:30" could mean either two */
        double part = 0;
        move_number(&rest, decimal_mark, g_string_truncate(plain, 0));
        if (!tr_parse_number(tr_str_of(plain->str), &part))
            return false;
        number->value = 60 * number->value + part;
    } while (++parts < 3 && tr_str_skip(&rest, ":"));
    skip_space(&rest);
    number->unit = parts == 3 ? "s" : rest.at;
    return rest.size == 0 ? parts != 2
                          : parts == 1 && (tr_str_is(rest, "%") || tr_unit_seconds(rest.at) > 0);
}
