/* A table of run times against cores or nodes. Its columns are told by their headings. */
#include "base/text.h"
#include "data/vocabulary/labels.h"
#include "formats/assess/evidence.h"
#include "formats/table/notations.h"
#include "formats/table/reshape.h"
#include "formats/table/roles.h"
#include "formats/table/spellings.h"
#include "formats/table/tidy.h"
#include "formats/table/values.h"

typedef enum { NODES, CORES, RANKS, THREADS, SIZE, TIME, FIELDS } field;

typedef struct {
    tr_sheet *sheet;
    tr_sheet_column *columns[FIELDS];
    double unit_s;
} parser;

static field field_of(const tr_sheet_column *column)
{
    static const field COUNTS[] = {
        [TR_RESOURCE_NONE] = FIELDS, [TR_RESOURCE_RANKS] = RANKS, [TR_RESOURCE_THREADS] = THREADS,
        [TR_RESOURCE_CORES] = CORES, [TR_RESOURCE_GPUS] = FIELDS, [TR_RESOURCE_NODES] = NODES};
    const tr_meaning *m = &column->meaning;
    bool is_threads =
        m->per == TR_RESOURCE_RANKS && COUNTS[m->counts] != FIELDS; /* "cpus per task" */
    return m->category == TR_CATEGORY_SIZE ? SIZE
           : is_threads                    ? THREADS
           : m->per                        ? FIELDS
                                           : COUNTS[m->counts];
}

static bool find_column(parser *p, field f, GError **error)
{
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    for (size_t c = 0; c < p->sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(p->sheet, c);
        if (field_of(column) == f && column != p->columns[TIME])
            g_ptr_array_add(fitting, (p->columns[f] = column)->heading);
    }
    g_autofree char *list = tr_text_list(fitting, 8);
    return fitting->len <= 1 ||
           tr_fail(error, TR_ERROR_INPUT, "the columns %s mean the same; keep one", list);
}

/* The one time that is more likely than any other to be the whole run's. */
static bool find_time(parser *p, const char *given, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new(), best = g_ptr_array_new();
    g_autofree char *wanted = given ? tr_sheet_heading(given) : NULL;
    int highest = 0;
    for (size_t c = 0; c < p->sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(p->sheet, c);
        tr_metric metric = tr_column_metric(p->sheet, column, TR_KIND_EXCLUSIVE);
        bool is_total = column->meaning.category == TR_CATEGORY_VALUE &&
                        column->meaning.says_total && column->survey.fractions > 0;
        int priority = given ? g_ascii_strcasecmp(wanted, column->heading) == 0
                             : (metric.is_time || is_total) * metric.priority;
        g_ptr_array_add(all, column->heading);
        if (priority > highest)
            g_ptr_array_set_size(best, 0);
        if (priority > 0 && priority >= highest)
            g_ptr_array_add(best, (p->columns[TIME] = column)->heading);
        highest = MAX(highest, priority);
    }
    g_autofree char *list = tr_text_list(best->len > 0 ? best : all, 8);
    if (given && best->len == 0)
        return tr_fail_unknown(error, "column", given, all);
    return best->len == 1 ||
           tr_fail(error, TR_ERROR_INPUT,
                   "which of the columns %s has the run time? Name it with --time-column", list);
}

/* Rows that differ in a text are of different experiments, and no repeats. Numbers that differ may
 * be further results, so those are only named. */
static bool check_is_one_experiment(const parser *p, const tr_sheet_column *column, GError **error)
{
    if (!*column->heading || (tr_phase_in(column->heading) && column->survey.texts == 0) ||
        tr_is_result(column->meaning.category) || column->meaning.category == TR_CATEGORY_REPEAT ||
        tr_name_is_incidental(column->heading) || tr_name_is(TR_LABEL_REMARK, column->heading))
        return true;
    const char *firsts[2] = {NULL}; /* of the texts, and of the numbers */
    for (size_t row = 0; row < column->cells->len; row++) {
        const char *cell = tr_sheet_cell(column, row);
        if (tr_cell_is_missing(cell))
            continue;
        bool is_number = tr_cell_is_number(cell);
        const char *first = firsts[is_number] = firsts[is_number] ? firsts[is_number] : cell;
        if (g_ascii_strcasecmp(first, cell) == 0)
            continue;
        if (!is_number)
            return tr_fail(error, TR_ERROR_INPUT,
                           "the column '%s' has both '%.60s' and '%.60s'; keep the rows of one",
                           column->heading, first, cell);
        tr_note(p->sheet->notes,
                "the column '%s' is not used; if it is the size of the problem, name it 'size'",
                column->heading);
    }
    return true;
}

static bool choose_columns(parser *p, const char *time_column, GError **error)
{
    if (!find_time(p, time_column, error))
        return false;
    for (field f = 0; f < TIME; f++)
        if (!find_column(p, f, error))
            return false;
    if (!p->columns[NODES] && !p->columns[CORES] && !p->columns[RANKS] && !p->columns[THREADS])
        return tr_fail(error, TR_ERROR_INPUT,
                       "expected a column of cores, threads, ranks or nodes");
    for (size_t c = 0; c < p->sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(p->sheet, c);
        column->role = TR_ROLE_UNUSED;
        for (field f = 0; f < FIELDS; f++)
            if (column == p->columns[f])
                column->role = f == TIME ? TR_ROLE_VALUE : TR_ROLE_PARAMETER;
        if (column->role == TR_ROLE_UNUSED && !check_is_one_experiment(p, column, error))
            return false;
    }
    const tr_survey *times = &p->columns[TIME]->survey;
    return times->numbers + times->texts > 0 ||
           tr_fail(error, TR_ERROR_INPUT, "the column '%s' is empty", p->columns[TIME]->heading);
}

/* A run time has a unit, so "time_min" is in minutes, and "1:30" is what time(1) and sacct print.
 */
static double unit_of(const tr_sheet *sheet, tr_sheet_column *times)
{
    if (times->survey.with_clock && times->clock_s == 0)
        times->clock_s = 1;
    const char *unit = tr_column_metric(sheet, times, TR_KIND_EXCLUSIVE).unit;
    bool in_minutes =
        times->meaning.statistic == TR_AGGREGATE_MIN && g_str_has_suffix(times->heading, "min");
    return tr_unit_seconds(unit) > 0 ? tr_unit_seconds(unit) : in_minutes ? 60 : 1;
}

/* 1 without such a column, and 0 for a count that reads "serial". */
static bool read_cell(const parser *p, field f, size_t row, double *value, GError **error)
{
    const tr_sheet_column *column = p->columns[f];
    const char *cell = tr_sheet_cell(column, row);
    tr_cell_number number;
    *value = column ? 0 : 1;
    if (!column || (f < SIZE && g_ascii_strcasecmp(cell, "serial") == 0))
        return true;
    if (!tr_sheet_number(column, row, &number) || !(number.value > 0) ||
        (f < SIZE && number.value != floor(number.value)) ||
        (*number.unit && (f != TIME || tr_unit_seconds(number.unit) == 0)))
        return tr_sheet_fail(error, p->sheet, row,
                             "expected a %s above 0 under '%s', found '%.60s'",
                             f < SIZE ? "whole number" : "number", column->heading, cell);
    *value = number.value * (f != TIME      ? 1
                             : *number.unit ? tr_unit_seconds(number.unit)
                                            : p->unit_s);
    return true;
}

static bool read_row(const parser *p, size_t row, GArray *timings, double *serial_s, GError **error)
{
    double v[FIELDS];
    if (tr_cell_is_missing(tr_sheet_cell(p->columns[TIME], row))) {
        tr_note(p->sheet->notes, "rows without a time are left out");
        return true;
    }
    for (field f = 0; f < FIELDS; f++)
        if (!read_cell(p, f, row, &v[f], error))
            return false;
    tr_timing t = tr_timing_unknown();
    t.nodes = v[NODES];
    t.cores = p->columns[CORES]                          ? v[CORES]
              : p->columns[RANKS] || p->columns[THREADS] ? v[RANKS] * v[THREADS]
                                                         : NAN;
    t.size = p->columns[SIZE] ? v[SIZE] : NAN;
    t.seconds = v[TIME];
    if (t.nodes == 0 || t.cores == 0)
        *serial_s = fmin(*serial_s, t.seconds);
    else
        g_array_append_val(timings, t);
    return true;
}

/* Gives the sheet a row for each run, whether its counts or its repeats are spread over columns. */
static bool tidy(tr_sheet *sheet, tr_timings_opts opts, GError **error)
{
    tr_sheet_drop_footers(sheet);
    tr_sheet_drop_failures(sheet);
    if ((!opts.time_column && !tr_sheet_gather_counts(sheet, error)) ||
        !tr_sheet_expand_notations(sheet, error))
        return false;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        bool says_so = false;
        tr_sheet_survey(sheet, column);
        column->role =
            tr_is_result(column->meaning.category) || tr_repeat_in(column->heading, &says_so) >= 0
                ? TR_ROLE_VALUE
                : TR_ROLE_UNKNOWN;
    }
    return opts.time_column || (tr_sheet_settle_marks(sheet, opts.table.decimal_mark, error) &&
                                tr_sheet_gather_repeats(sheet, opts.table.columns, error));
}

static bool read_rows(tr_evidence *e, parser *p, tr_timings_opts opts, GArray *timings,
                      GError **error)
{
    if (!tidy(p->sheet, opts, error))
        return false;
    if (!choose_columns(p, opts.time_column, error)) {
        g_prefix_error(error, " ");
        return false;
    }
    p->unit_s = unit_of(p->sheet, p->columns[TIME]);
    bool ok = tr_sheet_check_headings(p->sheet, error) &&
              tr_sheet_settle_marks(p->sheet, opts.table.decimal_mark, error);
    for (size_t row = 0; ok && row < p->sheet->lines->len; row++)
        ok = read_row(p, row, timings, &e->intra.serial_seconds, error);
    return ok;
}

bool tr_evidence_read_timings(tr_evidence *e, const char *path, tr_timings_opts opts,
                              GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    if (!in)
        return false;
    g_autoptr(tr_sheet) sheet = tr_sheet_new();
    g_autoptr(GArray) timings = g_array_new(false, false, sizeof(tr_timing));
    parser p = {sheet};
    if (!tr_sheet_read_delimited(sheet, in, &opts.table, error))
        return false;
    if (!read_rows(e, &p, opts, timings, error)) {
        g_prefix_error(error, "%s:", path);
        return false;
    }
    guint before = e->inter.timings->len;
    if (!tr_evidence_add_timings(e, timings, path, error))
        return false;
    tr_topic topic = e->inter.timings->len > before ? TR_TOPIC_INTER_NODE : TR_TOPIC_INTRA_NODE;
    for (size_t i = 0; i < sheet->notes->len; i++)
        tr_note(e->of[topic].warnings, "%s: %s", path, (char *)sheet->notes->pdata[i]);
    return true;
}
