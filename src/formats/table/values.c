#include "formats/table/values.h"

#include "base/tally.h"
#include "formats/headings.h"
#include "formats/table/roles.h"
#include "formats/table/spellings.h"

/* How likely a column is to be the main one. If two of a tier disagree, the user is asked. */
typedef enum {
    NEVER, /* a deviation, a share, an ideal */
    CALLS,
    COST,
    UNKNOWN, /* or the time of an overhead */
    DERIVED, /* a speedup or an efficiency */
    PROCESSOR_TIME,
    PART, /* a time or a rate that may cover the run, or a part of it */
    STEP_TIME,
    WHOLE,
    CONFIRMED, /* the whole run, by which the author judges too */
} tier;

enum { TIER_STEP = 1 - TR_AGGREGATE_MIN };

static int priority_of(tier t, const tr_meaning *meaning)
{
    return TIER_STEP * (int)t + meaning->statistic - TR_AGGREGATE_MIN;
}

static tier tier_of_priority(int priority)
{
    return (tier)(priority / TIER_STEP);
}

static tier tier_of(const tr_meaning *meaning, bool has_regions)
{
    static const tier BY_COVERAGE[] = {
        [TR_COVERS_UNKNOWN] = PART,      [TR_COVERS_WHOLE] = WHOLE,
        [TR_COVERS_STEP] = STEP_TIME,    [TR_COVERS_PHASE] = PART,
        [TR_COVERS_OVERHEAD] = UNKNOWN,  [TR_COVERS_PROCESSOR] = PROCESSOR_TIME,
        [TR_COVERS_REFERENCE] = UNKNOWN,
    };
    bool adds_up = meaning->category != TR_CATEGORY_RATE && !meaning->is_quotient &&
                   meaning->statistic >= TR_AGGREGATE_MEDIAN;
    switch (meaning->category) {
    case TR_CATEGORY_TIME:
    case TR_CATEGORY_RATE:
    case TR_CATEGORY_VALUE: /* regions are only comparable by what adds up over them */
        return has_regions && !adds_up ? UNKNOWN : BY_COVERAGE[meaning->coverage];
    case TR_CATEGORY_SPEEDUP:
    case TR_CATEGORY_EFFICIENCY:
        return has_regions ? NEVER : DERIVED;
    case TR_CATEGORY_COST:
        return COST;
    case TR_CATEGORY_CALLS:
        return CALLS;
    case TR_CATEGORY_SHARE:
    case TR_CATEGORY_SPREAD:
    case TR_CATEGORY_IDEAL:
        return NEVER;
    default:
        return UNKNOWN;
    }
}

static tr_metric rank_metric(tr_metric metric, const tr_meaning *meaning, bool has_regions)
{
    metric.priority = priority_of(tier_of(meaning, has_regions), meaning);
    metric.has_rivals = true;
    return metric;
}

tr_metric tr_table_metric(const tr_sheet *sheet, const char *name, const char *unit, tr_kind usual)
{
    tr_meaning meaning = tr_meaning_of(name, unit);
    return rank_metric(tr_metric_in_unit(name, unit, usual), &meaning,
                       tr_sheet_find(sheet, TR_ROLE_REGION));
}

static tr_metric describe(const tr_sheet_column *column, tr_kind usual, bool has_regions)
{
    tr_metric metric = tr_metric_in_unit(column->heading, tr_sheet_unit(column), usual);
    if (column->in_minutes || column->survey.with_clock) {
        metric = tr_metric_named(column->heading, NULL,
                                 column->in_minutes ? "min" : tr_sheet_unit(column));
        metric.kind =
            tr_kind_in_heading(column->heading) ? tr_kind_in_heading(column->heading) : usual;
        metric.is_time = true;
    }
    return rank_metric(metric, &column->meaning, has_regions);
}

tr_metric tr_column_metric(const tr_sheet *sheet, const tr_sheet_column *column, tr_kind usual)
{
    return describe(column, usual, tr_sheet_find(sheet, TR_ROLE_REGION));
}

double *tr_column_values(const tr_sheet_column *column)
{
    double *values = g_new0(double, column->cells->len + 1);
    tr_cell_number number;
    for (size_t row = 0; row < column->cells->len; row++)
        values[row] = !tr_sheet_number(column, row, &number) ? NAN
                      : *number.unit && column->metric.unit
                          ? number.value * tr_unit_factor(number.unit, column->metric.unit)
                          : number.value;
    return values;
}

void tr_take_for_total(tr_sheet_column *column)
{
    column->metric.priority = MAX(column->metric.priority, priority_of(WHOLE, &(tr_meaning){0}));
    column->metric.better = TR_BETTER_LOWER;
    column->metric.is_time = true;
}

/* The numbers of the parameter that the table scales: the count that spans the most, or else the
 * first number that varies. A new array, or NULL. */
static double *find_scale(const tr_sheet *sheet)
{
    g_autofree double *best = NULL;
    double best_span = 1;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        const tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        if (column->role != TR_ROLE_PARAMETER || column->meaning.category == TR_CATEGORY_REPEAT)
            continue;
        g_autofree double *values = tr_column_values(column);
        double least = INFINITY, most = 0;
        for (size_t row = 0; row < sheet->lines->len; row++) {
            least = fmin(least, values[row]);
            most = fmax(most, values[row]);
        }
        double span = tr_sheet_is_count(sheet, column) ? most / least : fmin(most / least, 1.001);
        if (least > 0 && span > best_span) {
            best_span = span;
            g_free(best);
            best = g_steal_pointer(&values);
        }
    }
    return g_steal_pointer(&best);
}

/* True if `values` go as `guide` to the `power` from row to row, within the rounding of a printed
 * number. Most steps are enough, as a table may hold one series after another. */
static bool follows(const double *values, const double *guide, double power, size_t rows)
{
    const double tolerance = 0.04;
    size_t steps = 0, alike = 0;
    for (size_t row = 1; row < rows; row++) {
        double expected = log(guide[row] / guide[row - 1]),
               change = log(values[row] / values[row - 1]);
        if (!isfinite(expected) || !isfinite(change) || fabs(expected) < 2 * tolerance)
            continue;
        steps++;
        alike += fabs(change - power * expected) < tolerance;
    }
    return steps > 0 && 3 * alike > 2 * steps;
}

static void confirm(tr_sheet_column *column, tr_better better)
{
    tier own = tier_of(&column->meaning, false);
    column->metric.better = better;
    if (own >= UNKNOWN && own != DERIVED)
        column->metric.priority = priority_of(own == WHOLE ? CONFIRMED : WHOLE, &column->meaning);
}

static bool may_be_main(const tr_sheet_column *column)
{
    return column->role == TR_ROLE_VALUE && tier_of_priority(column->metric.priority) >= UNKNOWN;
}

/* A speedup goes as a rate, and against a time. */
static void confirm_by_speedup(const tr_sheet *sheet, const double *speedup)
{
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        g_autofree double *values = may_be_main(column) ? tr_column_values(column) : NULL;
        if (values && column->metric.better != TR_BETTER_HIGHER &&
            follows(values, speedup, -1, sheet->lines->len))
            confirm(column, TR_BETTER_LOWER);
        else if (values && column->metric.better != TR_BETTER_LOWER &&
                 follows(values, speedup, 1, sheet->lines->len))
            confirm(column, TR_BETTER_HIGHER);
    }
}

/* How `values` mostly go from row to row as the scale grows: 1 up, -1 down, or 0. */
static int trend_of(const double *values, const double *scale, size_t rows, double least_power)
{
    size_t steps = 0, up = 0, down = 0;
    for (size_t row = 1; row < rows; row++) {
        double power = log(values[row] / values[row - 1]) / log(scale[row] / scale[row - 1]);
        steps += isfinite(power) != 0;
        up += isfinite(power) && power > least_power;
        down += isfinite(power) && power < -least_power;
    }
    return 2 * up > steps ? 1 : 2 * down > steps ? -1 : 0;
}

/* An ideal belongs to the columns that start where it does. It lies on their better side. */
static void confirm_by_ideal(const tr_sheet *sheet, const double *ideal, const double *scale)
{
    size_t rows = sheet->lines->len, first = 0;
    int trend = trend_of(ideal, scale, rows, 0.5);
    for (size_t row = 0; row < rows; row++)
        first = scale[row] < scale[first] ? row : first;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        g_autofree double *values = may_be_main(column) ? tr_column_values(column) : NULL;
        if (!values || !(fabs(values[first] / ideal[first] - 1) < 0.02) ||
            column->meaning.category == TR_CATEGORY_EFFICIENCY)
            continue;
        double excess = 0;
        for (size_t row = 0; row < rows; row++)
            excess += tr_or_zero(values[row] / ideal[row] - 1);
        tr_better known = column->metric.better;
        tr_better better = trend != 0   ? trend > 0 ? TR_BETTER_HIGHER : TR_BETTER_LOWER
                           : known      ? known
                           : excess < 0 ? TR_BETTER_HIGHER
                                        : TR_BETTER_LOWER;
        if ((known && known != better) || (!known && trend * trend_of(values, scale, rows, 0) < 0))
            continue;
        confirm(column, better);
        column->metric.ideal = trend != 0 ? TR_IDEAL_LINEAR : TR_IDEAL_CONSTANT;
    }
}

static void confirm_by(const tr_sheet *sheet, const tr_sheet_column *guide, const double *scale)
{
    g_autofree double *values = tr_column_values(guide);
    if (guide->meaning.category == TR_CATEGORY_IDEAL) {
        confirm_by_ideal(sheet, values, scale);
        return;
    }
    confirm_by_speedup(sheet, values);
    if (guide->meaning.category != TR_CATEGORY_EFFICIENCY)
        return;
    for (size_t row = 0; row < sheet->lines->len; row++)
        values[row] *= scale[row];
    confirm_by_speedup(sheet, values);
}

/* A mean comes before a minimum of the same thing, but ranks with any other column of its tier. */
static void level_statistics(const tr_sheet *sheet)
{
    enum { RATES, OTHERS, KINDS };
    int best[CONFIRMED + 1][KINDS] = {{0}};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t c = 0; c < sheet->columns->len; c++) {
            tr_sheet_column *column = tr_sheet_column_at(sheet, c);
            int *priority = &column->metric.priority;
            tier own = tier_of_priority(*priority);
            int *top = &best[own][column->meaning.category == TR_CATEGORY_RATE ? RATES : OTHERS];
            if (pass == 0)
                *top = MAX(*top, *priority);
            else if (*priority == *top)
                *priority = priority_of(own, &(tr_meaning){.statistic = TR_AGGREGATE_NONE});
        }
    }
}

void tr_sheet_describe_values(const tr_sheet *sheet, tr_kind usual)
{
    enum { MAX_GUIDES = 16 }; /* each is held against every column */
    bool has_regions = tr_sheet_find(sheet, TR_ROLE_REGION);
    g_autoptr(GPtrArray) guides = g_ptr_array_new();
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        tr_category category = column->meaning.category;
        if (column->role != TR_ROLE_VALUE)
            continue;
        column->metric = describe(column, usual, has_regions);
        if (!has_regions && guides->len < MAX_GUIDES &&
            (category == TR_CATEGORY_IDEAL || category == TR_CATEGORY_SPEEDUP ||
             category == TR_CATEGORY_EFFICIENCY))
            g_ptr_array_add(guides, column);
    }
    g_autofree double *scale = guides->len > 0 ? find_scale(sheet) : NULL;
    for (size_t i = 0; scale && i < guides->len; i++)
        confirm_by(sheet, guides->pdata[i], scale);
    level_statistics(sheet);
}
