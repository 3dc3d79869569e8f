#include "formats/table/spellings.h"

#include "base/date.h"

static bool is_whole(double value)
{
    return value == floor(value);
}

static void survey_cell(tr_survey *s, const char *cell, size_t row)
{
    tr_cell_number with_point, with_comma;
    bool point = tr_cell_read(cell, '.', &with_point), comma = point;
    const char *mark = strpbrk(cell, ".,");
    with_comma = with_point;
    if (mark) /* a point may part thousands only before three digits */
        comma = (*mark == ',' || strspn(mark + 1, "0123456789") == 3) &&
                tr_cell_read(cell, ',', &with_comma);
    if (!point && !comma) {
        s->texts += !tr_cell_is_missing(cell);
        return;
    }
    const tr_cell_number *number = point ? &with_point : &with_comma;
    s->numbers++;
    s->fractions += !is_whole(number->value);
    s->sure_fractions += !is_whole(number->value) && !(comma && is_whole(with_comma.value));
    s->only_point = !comma ? row + 1 : s->only_point;
    s->only_comma = !point ? row + 1 : s->only_comma;
    s->either = point && comma && with_point.value != with_comma.value ? row + 1 : s->either;
    s->with_unit = *number->unit ? row + 1 : s->with_unit;
    s->with_clock = number->is_clock ? row + 1 : s->with_clock;
}

/* "Time (min)" is in minutes, unless "Time (max)" stands beside it. */
static bool is_in_minutes(const tr_sheet *sheet, const tr_sheet_column *column)
{
    if (!tr_str_is(tr_unit_in_brackets(column->heading), "min"))
        return false;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_str other = tr_unit_in_brackets(tr_sheet_column_at(sheet, c)->heading);
        if (other.size == 3 && g_ascii_strncasecmp(other.at, "max", other.size) == 0)
            return false;
    }
    return true;
}

static double clock_seconds(const tr_sheet_column *column)
{
    g_autofree char *heading = g_ascii_strdown(column->heading, -1);
    const char *unit = column->meaning.time_unit;
    if (!column->survey.with_clock)
        return 0;
    if (strstr(heading, "m:s") || column->survey.with_unit || column->in_minutes ||
        g_strcmp0(unit, "min") == 0)
        return 1;
    return strstr(heading, "h:m") || g_strcmp0(unit, "h") == 0 ? 60 : 0;
}

void tr_sheet_survey(const tr_sheet *sheet, tr_sheet_column *column)
{
    column->survey = (tr_survey){0};
    for (size_t row = column->cells->len; row-- > 0;)
        survey_cell(&column->survey, tr_sheet_cell(column, row), row);
    column->in_minutes = is_in_minutes(sheet, column);
    column->clock_s = clock_seconds(column);
    const char *unit = column->survey.with_clock ? "s" : tr_sheet_unit(column);
    if (column->in_minutes) {
        g_autofree char *name =
            g_strndup(column->heading, strlen(column->heading) - strlen("(min)"));
        column->meaning = tr_meaning_of(name, "min");
    } else if (*unit && !tr_is_setting(column->meaning.category) && !column->meaning.time_unit) {
        column->meaning = tr_meaning_of(column->heading, unit);
    }
}

static bool has_numbers(const tr_sheet_column *column)
{
    return column->role == TR_ROLE_VALUE || column->role == TR_ROLE_RANK ||
           column->role == TR_ROLE_THREAD ||
           (column->role == TR_ROLE_PARAMETER && column->survey.texts == 0);
}

/* A column's own numbers tell its mark, or else those of the others. "1.234" between commas or in
 * JSON has a point; where decimal commas would fit, it may also be a thousand. */
bool tr_sheet_settle_marks(const tr_sheet *sheet, char given, GError **error)
{
    bool any_point = false, any_comma = false;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        const tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        any_point |= column->role == TR_ROLE_VALUE && column->survey.only_point;
        any_comma |= has_numbers(column) && column->survey.only_comma;
    }
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        const tr_survey *s = &column->survey;
        bool point = s->only_point || (!s->only_comma && any_point),
             comma = s->only_comma || (!s->only_point && any_comma);
        const char *doubtful = s->either ? tr_sheet_cell(column, s->either - 1) : "";
        column->decimal_mark = (char)(given ? given : comma && !point ? ',' : '.');
        if (given || !has_numbers(column) || point != comma)
            continue;
        if (s->only_point && s->only_comma)
            return tr_sheet_fail(error, sheet, MAX(s->only_point, s->only_comma) - 1,
                                 "the column '%s' has both '%s' and '%s'; use one decimal mark",
                                 column->heading, tr_sheet_cell(column, s->only_point - 1),
                                 tr_sheet_cell(column, s->only_comma - 1));
        if (s->either && (strchr(doubtful, ',') || sheet->separator == ';'))
            return tr_sheet_fail(error, sheet, s->either - 1,
                                 "'%s' could have a decimal mark or a separator of thousands; use "
                                 "--decimal point or --decimal comma",
                                 doubtful);
        if (s->either && sheet->separator == '\t')
            tr_note(sheet->notes,
                    "took the point in '%s' for a decimal mark; --decimal says otherwise",
                    doubtful);
    }
    return true;
}

bool tr_sheet_number(const tr_sheet_column *column, size_t row, tr_cell_number *number)
{
    const char *cell = tr_sheet_cell(column, row);
    g_autofree char *whole = /* "5m" beside "4m30s" */
        column->clock_s > 0 && g_str_has_suffix(cell, "m") ? g_strconcat(cell, "0s", NULL) : NULL;
    if (!tr_cell_read(whole ? whole : cell, column->decimal_mark, number))
        return false;
    if (column->clock_s > 0 && !*number->unit && (number->is_clock || !column->in_minutes)) {
        number->value *= number->is_clock ? column->clock_s : 1;
        strcpy(number->unit, "s");
    }
    return true;
}

bool tr_sheet_require_number(const tr_sheet *sheet, const tr_sheet_column *column, size_t row,
                             tr_cell_number *number, GError **error)
{
    return tr_sheet_number(column, row, number) ||
           tr_sheet_fail(
               error, sheet, row,
               "expected a number under '%s', found '%.60s'; write -- where there is none",
               column->heading, tr_sheet_cell(column, row));
}

const char *tr_sheet_unit(const tr_sheet_column *column)
{
    tr_cell_number number = {0};
    const char *cell =
        column->survey.with_unit ? tr_sheet_cell(column, column->survey.with_unit - 1) : "";
    if (!tr_cell_read(cell, '.', &number))
        tr_cell_read(cell, ',', &number);
    return g_intern_string(column->clock_s > 0 ? "s" : number.unit);
}

/* Sets `dates`, and returns the first row that has none; the number of rows if all have one. */
static size_t read_dates(const tr_sheet_column *column, tr_date_order order, double *dates)
{
    for (size_t row = 0; row < column->cells->len; row++) {
        const char *cell = tr_sheet_cell(column, row);
        bool repeats = row > 0 && strcmp(cell, tr_sheet_cell(column, row - 1)) == 0;
        dates[row] = repeats ? dates[row - 1] : tr_parse_date(cell, order);
        if (isnan(dates[row]))
            return row;
    }
    return column->cells->len;
}

double *tr_sheet_dates(const tr_sheet *sheet, const tr_sheet_column *column, GError **error)
{
    size_t rows = column->cells->len;
    g_autofree double *dates = g_new(double, rows + 1);
    size_t open = read_dates(column, TR_ORDER_UNKNOWN, dates);
    if (open == rows)
        return g_steal_pointer(&dates);
    size_t month_first = read_dates(column, TR_MONTH_FIRST, dates),
           day_first = read_dates(column, TR_DAY_FIRST, dates);
    if (month_first < rows && day_first == rows)
        return g_steal_pointer(&dates);
    if (day_first < rows && month_first == rows) {
        read_dates(column, TR_MONTH_FIRST, dates);
        return g_steal_pointer(&dates);
    }
    size_t row = day_first == rows ? open : MAX(day_first, month_first);
    (void)tr_sheet_fail(
        error, sheet, row, "'%.60s' %s; write it as 2026-01-31 or 2026-01-31T12:00:00Z",
        tr_sheet_cell(column, row),
        day_first == rows ? "may have the day or the month first" : "is not a date");
    return NULL;
}
