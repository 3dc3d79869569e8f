#include "formats/table/timers.h"

#include "base/number.h"
#include "base/tally.h"
#include "base/text.h"
#include "formats/table/values.h"

static const double ROUNDING = 0.02;

typedef struct {
    tr_sheet_column *column;
    const char *phase; /* the word for it in its heading, or NULL */
    double *values;    /* in seconds, if it has a unit */
} timer;

static void clear_timer(void *data)
{
    g_free(((timer *)data)->values);
}

static timer *timer_at(const GArray *timers, size_t index)
{
    return &g_array_index(timers, timer, index);
}

static double seconds_in(const tr_sheet_column *column, double otherwise)
{
    return *column->metric.unit ? tr_unit_seconds(column->metric.unit) : otherwise;
}

/* A column without a unit has that of the others. */
static timer new_timer(tr_sheet_column *column, double usual_s)
{
    timer t = {column, tr_phase_in(column->heading), tr_column_values(column)};
    if (!t.phase && column->meaning.coverage == TR_COVERS_OVERHEAD)
        t.phase = g_intern_string(column->heading);
    for (size_t row = 0; row < column->cells->len; row++)
        t.values[row] *= seconds_in(column, usual_s);
    return t;
}

static bool may_be_time(const tr_sheet_column *column)
{
    const tr_meaning *m = &column->meaning;
    return column->role == TR_ROLE_VALUE && column->metric.kind != TR_KIND_OTHER &&
           column->metric.better != TR_BETTER_HIGHER && seconds_in(column, 1) > 0 &&
           (m->category == TR_CATEGORY_TIME || m->category == TR_CATEGORY_UNKNOWN ||
            (m->category == TR_CATEGORY_VALUE && m->coverage != TR_COVERS_UNKNOWN));
}

static double sum_of(const GArray *timers, size_t from, size_t to, size_t row)
{
    double sum = NAN;
    for (size_t i = from; i < to; i++)
        sum = tr_add_present(sum, timer_at(timers, i)->values[row]);
    return sum;
}

/* True if in every row the timers in [from, to) add up to between `least` times `total`, and it. */
static bool add_up_to(const GArray *timers, size_t from, size_t to, const double *total,
                      double least)
{
    size_t compared = 0;
    for (size_t row = 0; to > from && row < timer_at(timers, 0)->column->cells->len; row++) {
        double share = sum_of(timers, from, to, row) / total[row];
        if (share < least || share > 1 + ROUNDING)
            return false;
        compared += !isnan(share);
    }
    return compared > 0;
}

/* "comm" beside "scatter" and "gather" is their sum. It is the total if it covers all the others.
 */
static timer take_sums(GArray *timers)
{
    enum { MAX_SEARCHED = 32 };
    for (size_t i = timers->len; timers->len <= MAX_SEARCHED && i-- > 0;) {
        timer t = *timer_at(timers, i);
        for (size_t count = timers->len - 1; count > 1; count--) {
            if (!(count <= i && add_up_to(timers, i - count, i, t.values, 1 - ROUNDING)) &&
                !(i + count < timers->len &&
                  add_up_to(timers, i + 1, i + 1 + count, t.values, 1 - ROUNDING)))
                continue;
            bool is_total =
                count + 1 == timers->len && t.column->meaning.coverage != TR_COVERS_OVERHEAD;
            timer_at(timers, i)->values = is_total ? NULL : t.values;
            g_array_remove_index(timers, (guint)i);
            if (is_total)
                return t;
            break;
        }
    }
    return (timer){0};
}

/* Beside a total, a column is a timer if its heading says so, or if such columns fill the total. */
static bool are_parts(GArray *timers, const timer *total)
{
    const double most_of_it = 0.8;
    if (timers->len > 1 && add_up_to(timers, 0, timers->len, total->values, most_of_it))
        return true;
    for (size_t i = timers->len; i-- > 0;) {
        const timer *t = timer_at(timers, i);
        if (!t->phase && !(t->column->metric.is_time && total->column->meaning.says_total))
            g_array_remove_index(timers, (guint)i);
    }
    return add_up_to(timers, 0, timers->len, total->values, 0);
}

/* Without a total, most headings must name phases, each another, and not overheads alone. */
static bool are_all_of_a_run(const GArray *timers)
{
    g_autoptr(GHashTable) phases = g_hash_table_new(NULL, NULL);
    bool has_work = false;
    for (size_t i = 0; i < timers->len; i++) {
        const timer *t = timer_at(timers, i);
        if (t->phase && !g_hash_table_add(phases, (char *)t->phase))
            return false;
        has_work |= t->column->meaning.coverage == TR_COVERS_PHASE;
    }
    return has_work && g_hash_table_size(phases) > 1 &&
           3 * g_hash_table_size(phases) >= 2 * timers->len;
}

/* One process may have no time for communication, but a run without its solver's has no total. */
static bool has_all_work(const GArray *timers, size_t row)
{
    for (size_t i = 0; i < timers->len; i++) {
        const timer *t = timer_at(timers, i);
        if (isnan(t->values[row]) && t->column->meaning.coverage != TR_COVERS_OVERHEAD)
            return false;
    }
    return true;
}

static tr_sheet_column *add_sum(tr_sheet *sheet, const GArray *timers, const char *unit,
                                GError **error)
{
    tr_sheet_column *sum = tr_sheet_add_column(sheet, "total time", error);
    double unit_s = *unit ? tr_unit_seconds(unit) : 1;
    for (size_t row = 0; sum && row < sheet->lines->len; row++) {
        double value = sum_of(timers, 0, timers->len, row) / unit_s;
        if (!isnan(value) && has_all_work(timers, row))
            sum->cells->pdata[row] =
                g_string_chunk_insert(sheet->strings, tr_number_exact(value).text);
    }
    if (sum) {
        sum->role = TR_ROLE_VALUE;
        sum->decimal_mark = '.';
        sum->metric = tr_table_metric(sheet, sum->heading, unit, TR_KIND_INCLUSIVE);
    }
    return sum;
}

static void mark_timers(tr_sheet *sheet, const GArray *timers, bool is_sum, tr_columns_are given)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < timers->len; i++) {
        timer_at(timers, i)->column->is_timer = true;
        g_ptr_array_add(names, timer_at(timers, i)->column->heading);
    }
    tr_take_for_total(sheet->total);
    sheet->total->metric.kind = TR_KIND_INCLUSIVE;
    g_autofree char *list = tr_text_list(names, 6);
    if (is_sum && !given)
        tr_note(sheet->notes, "added up %s as the regions of a run; --columns says otherwise",
                list);
    else if (!given)
        tr_note(sheet->notes, "took %s for the regions of '%s'", list, sheet->total->heading);
}

bool tr_sheet_find_timers(tr_sheet *sheet, tr_columns_are given, GError **error)
{
    if ((given && given != TR_COLUMNS_REGIONS) || tr_sheet_find(sheet, TR_ROLE_REGION) ||
        tr_sheet_find(sheet, TR_ROLE_METRIC) || tr_sheet_find(sheet, TR_ROLE_UNIT))
        return true;
    tr_sheet_column *whole = NULL;
    const char *unit = "";
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        if (may_be_time(column) && column->meaning.coverage == TR_COVERS_WHOLE &&
            (!whole || column->metric.priority > whole->metric.priority))
            whole = column;
        unit = may_be_time(column) && (!*unit || column == whole) && *column->metric.unit
                   ? column->metric.unit
                   : unit;
    }
    double usual_s = *unit ? tr_unit_seconds(unit) : 1;
    g_autoptr(GArray) timers = g_array_new(false, false, sizeof(timer));
    g_array_set_clear_func(timers, clear_timer);
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        tr_coverage covers = column->meaning.coverage;
        bool is_part = covers == TR_COVERS_PHASE || covers == TR_COVERS_OVERHEAD ||
                       (covers == TR_COVERS_UNKNOWN && !tr_names_variant(column->heading));
        if (may_be_time(column) && (is_part || (given && covers != TR_COVERS_WHOLE)))
            g_array_append_vals(timers, (timer[]){new_timer(column, usual_s)}, 1);
    }
    timer total = whole ? new_timer(whole, usual_s) : (timer){0}, sum = take_sums(timers);
    if (whole)
        clear_timer(&sum);
    else
        total = sum;
    bool are_timers =
        timers->len > 0 &&
        (given || (total.column ? are_parts(timers, &total) : are_all_of_a_run(timers)));
    clear_timer(&total);
    if (!are_timers)
        return true;
    sheet->total = total.column ? total.column : add_sum(sheet, timers, unit, error);
    if (sheet->total)
        mark_timers(sheet, timers, !total.column, given);
    return sheet->total;
}
