/* A table of run times against cores or nodes. Its columns are told by their headings. */
#include "base/text.h"
#include "formats/assess/evidence.h"
#include "formats/headings.h"
#include "formats/table/cells.h"
#include "formats/table/roles.h"
#include "formats/table/tidy.h"

typedef enum { NODES, CORES, RANKS, THREADS, SIZE, TIME, FIELDS } field;

#define COUNT_OF(what)                                                                             \
    "^((n|num|number|no|#|total)[ _.]*(of[ _])?)?(" what ")([ _](count|used))?( ?\\(\\w\\))?$"

static const char *const PATTERNS[FIELDS] = {
    COUNT_OF("nodes?"),
    COUNT_OF("(cpu[ _])?cores?|cpus?|processors|workers|p"),
    COUNT_OF("(mpi[ _.]?)?(ranks|procs?|processes|tasks)"),
    COUNT_OF("(omp|openmp)?[ _]?(num_)?threads?"),
    "^(problem[ _]?)?size( ?[[(].*)?$|^n$",
    "time(?!r| ?_?stamp| ?_?steps?)|duration|elapsed|wall|seconds|minutes|hours|^(t|secs?)(\\W|$)",
};

typedef struct {
    tr_sheet *sheet;
    tr_sheet_column *columns[FIELDS];
    double unit_s;
} parser;

static bool find_column(parser *p, field f, const char *given, GError **error)
{
    static GRegex *compiled[FIELDS];
    g_autoptr(GPtrArray) all = g_ptr_array_new(), fitting = g_ptr_array_new();
    for (size_t c = 0; c < p->sheet->columns->len; c++) {
        tr_sheet_column *column = p->sheet->columns->pdata[c];
        g_ptr_array_add(all, column->heading);
        if (given ? g_ascii_strcasecmp(given, column->heading) == 0
                  : tr_text_matches(&compiled[f], PATTERNS[f], column->heading)) {
            g_ptr_array_add(fitting, column->heading);
            p->columns[f] = column;
        }
    }
    g_autofree char *list = tr_text_list(fitting->len > 0 ? fitting : all, 8);
    if (given && fitting->len == 0)
        return tr_fail_unknown(error, "column", given, all);
    if (f == TIME && fitting->len != 1)
        return tr_fail(error, TR_ERROR_INPUT,
                       "which of the columns %s has the run time? Name it with --time-column",
                       list);
    return fitting->len <= 1 ||
           tr_fail(error, TR_ERROR_INPUT, "the columns %s mean the same; keep one", list);
}

/* Rows that differ in a text are of different experiments, and no repeats. Numbers that differ may
 * be further results, so those are only named. */
static bool check_is_one_experiment(const parser *p, const tr_sheet_column *column, GError **error)
{
    static GRegex *harmless, *times;
    if (tr_role_of_heading(column->heading) == TR_ROLE_UNUSED ||
        tr_text_matches(&harmless, "^$|host|job|speed|efficien|rep|run|trial|rating|colou?r",
                        column->heading))
        return true;
    const char *firsts[2] = {NULL}; /* of the texts, and of the numbers */
    for (size_t row = 0; row < column->cells->len; row++) {
        const char *cell = tr_sheet_cell(column, row);
        if (tr_cell_is_missing(cell))
            continue;
        bool is_number = tr_cell_is_number(cell);
        const char *first = firsts[is_number] = firsts[is_number] ? firsts[is_number] : cell;
        if (g_ascii_strcasecmp(first, cell) == 0 ||
            tr_text_matches(&times, PATTERNS[TIME], column->heading))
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

static bool is_empty(const tr_sheet_column *column)
{
    for (size_t row = 0; row < column->cells->len; row++)
        if (!tr_cell_is_missing(tr_sheet_cell(column, row)))
            return false;
    return true;
}

static bool choose_columns(parser *p, const char *time_column, GError **error)
{
    for (field f = 0; f < FIELDS; f++)
        if (!find_column(p, f, f == TIME ? time_column : NULL, error))
            return false;
    if (!p->columns[NODES] && !p->columns[CORES] && !p->columns[RANKS] && !p->columns[THREADS])
        return tr_fail(error, TR_ERROR_INPUT,
                       "expected a column of cores, threads, ranks or nodes");
    for (size_t c = 0; c < p->sheet->columns->len; c++) {
        tr_sheet_column *column = p->sheet->columns->pdata[c];
        column->role = TR_ROLE_UNUSED;
        for (field f = 0; f < FIELDS; f++)
            if (column == p->columns[f])
                column->role = f == TIME ? TR_ROLE_VALUE : TR_ROLE_PARAMETER;
        if (column->role == TR_ROLE_UNUSED && !check_is_one_experiment(p, column, error))
            return false;
    }
    return !is_empty(p->columns[TIME]) ||
           tr_fail(error, TR_ERROR_INPUT, "the column '%s' is empty", p->columns[TIME]->heading);
}

static double unit_of(const char *heading)
{
    static GRegex *minutes, *hours;
    double seconds = tr_unit_seconds(tr_metric_from_heading(heading, TR_KIND_OTHER).unit);
    return seconds > 0                                                           ? seconds
           : tr_text_matches(&minutes, "minutes|[(\\[_/] ?mins?[])]?$", heading) ? 60
           : tr_text_matches(&hours, "hours|[(\\[_/] ?(h|hrs?)[])]?$", heading)  ? 3600
                                                                                 : 1;
}

/* As time(1) and sacct print it: 1:02.5, 1:02:03, 2-01:02:03 or 1m2.5s. NaN for any other text. */
static double clock_seconds(const char *cell)
{
    enum { DAYS = 1, SECONDS = 4 };
    static const double FACTORS[] = {[DAYS] = 86400, 3600, 60, 1};
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?:(?:(\\d+)-)?(\\d+)[:h])?(\\d+)[:m]([0-5]?\\d(?:[.,]\\d+)?)s?$", cell, G_REGEX_RAW, 0);
    double seconds = g_strv_length(parts) > SECONDS ? 0 : NAN;
    for (size_t i = DAYS; !isnan(seconds) && i <= SECONDS; i++)
        seconds += FACTORS[i] * g_ascii_strtod(g_strdelimit(parts[i], ",", '.'), NULL);
    return seconds;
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
    if (f == TIME && (*value = clock_seconds(cell)) > 0)
        return true;
    if (!tr_cell_read(cell, column->decimal_mark, &number) || !(number.value > 0) ||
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

static bool read_rows(tr_evidence *e, parser *p, tr_timings_opts opts, GArray *timings,
                      GError **error)
{
    tr_sheet_drop_footers(p->sheet);
    if (!choose_columns(p, opts.time_column, error)) {
        g_prefix_error(error, " ");
        return false;
    }
    p->unit_s = unit_of(p->columns[TIME]->heading);
    bool ok =
        tr_sheet_assign_roles(p->sheet, &(tr_table_opts){.decimal_mark = opts.decimal_mark}, error);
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
    if (!tr_is_delimited(tr_stream_head(in)))
        return tr_stream_ok(in, error) &&
               tr_fail(error, TR_ERROR_INPUT,
                       "%s:1: expected a CSV file in UTF-8, with headings such as 'cores,seconds' "
                       "above rows of numbers",
                       path);
    g_autoptr(tr_sheet) sheet = tr_sheet_new();
    g_autoptr(GArray) timings = g_array_new(false, false, sizeof(tr_timing));
    parser p = {sheet};
    if (!tr_sheet_read_delimited(sheet, &(tr_source){.path = path, .in = in}, error))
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
