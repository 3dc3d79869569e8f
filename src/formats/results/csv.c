/* A table with a row for each commit and benchmark. Its values stand under "value", or under their
 * own names. Further columns are settings. */
#include "data/vocabulary/labels.h"
#include "formats/results/importers.h"
#include "formats/table/rows.h"
#include "formats/table/separator.h"
#include "formats/table/spellings.h"
#include "formats/table/tidy.h"
#include "formats/table/values.h"

enum { COMMIT, VALUE, BENCHMARK, DATE, MACHINE, METRIC, UNIT, REGION, PATH, FIELDS };

static const tr_label LABELS[FIELDS] = {
    TR_LABEL_COMMIT, TR_LABEL_VALUE, TR_LABEL_BENCHMARK, TR_LABEL_DATE, TR_LABEL_MACHINE,
    TR_LABEL_METRIC, TR_LABEL_UNIT,  TR_LABEL_REGION,    TR_LABEL_PATH,
};

/* A column of values, as a ledger has it. */
typedef struct {
    const tr_sheet_column *column;
    tr_gauge gauge;
} series;

typedef struct {
    tr_sheet *sheet;
    tr_sheet_column *fields[FIELDS]; /* NULL if it has no such column */
    GPtrArray *settings;
    GArray *series;
    double *dates;      /* by row, or NULL */
    GHashTable *depths; /* each commit's place in the file */
    GHashTable *kinds;  /* an entry's number by its benchmark, if rows differ in no more; or NULL */
} table;

static void clear_table(table *t)
{
    tr_sheet_free(t->sheet);
    g_ptr_array_unref(t->settings);
    g_array_unref(t->series);
    g_free(t->dates);
    g_hash_table_unref(t->depths);
    g_clear_pointer(&t->kinds, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table, clear_table)

static const char *cell(const table *t, int field, size_t row)
{
    return tr_sheet_cell(t->fields[field], row);
}

static bool has_heading(const GPtrArray *headings, tr_label label)
{
    for (size_t c = 0; headings && c < headings->len; c++)
        if (tr_name_is(label, headings->pdata[c]))
            return true;
    return false;
}

/* One with columns for regions and for times is a profile for each commit, and is read as that. */
static bool sniff_csv(const char *path G_GNUC_UNUSED, tr_str head)
{
    char separator = tr_find_separator(head);
    g_autoptr(tr_rows) rows = tr_rows_new(head, separator);
    for (size_t seen = 0; separator && tr_rows_next(rows); seen = rows->table)
        if (rows->table != seen && has_heading(rows->headings, TR_LABEL_COMMIT))
            return has_heading(rows->headings, TR_LABEL_VALUE) ||
                   !(has_heading(rows->headings, TR_LABEL_REGION) ||
                     has_heading(rows->headings, TR_LABEL_PATH));
    return false;
}

static bool take_field(table *t, tr_sheet_column *column)
{
    for (int field = 0; field < FIELDS; field++) {
        if (t->fields[field] || !tr_name_is(LABELS[field], column->heading))
            continue;
        t->fields[field] = column;
        return true;
    }
    return false;
}

/* Beside "value", a column is a setting, unless it only describes the value. */
static tr_role role_of(const table *t, const tr_sheet_column *column, bool has_results)
{
    const tr_meaning *m = &column->meaning;
    if (t->fields[VALUE] && column == t->fields[VALUE])
        return TR_ROLE_VALUE;
    bool has_numbers = column->survey.numbers > 0 && column->survey.numbers >= column->survey.texts;
    if (column->survey.numbers + column->survey.texts == 0 || !*column->heading ||
        tr_name_is(TR_LABEL_CIRCUMSTANCE, column->heading) ||
        tr_name_is(TR_LABEL_REMARK, column->heading) ||
        (has_numbers && m->category == TR_CATEGORY_SPREAD))
        return TR_ROLE_UNUSED;
    if (t->fields[VALUE] || !has_numbers || tr_is_setting(m->category))
        return TR_ROLE_PARAMETER;
    return tr_is_result(m->category) || column->survey.fractions > 0 || !has_results
               ? TR_ROLE_VALUE
               : TR_ROLE_PARAMETER;
}

/* The name leaves out the unit, so that a series goes on if that changes. */
static series series_of(const table *t, const tr_sheet_column *column)
{
    tr_metric metric = tr_column_metric(t->sheet, column, TR_KIND_EXCLUSIVE);
    g_autofree char *name = tr_name_without_unit(column->heading, metric.unit);
    tr_gauge gauge = tr_guess_gauge(g_intern_string(name), metric.unit);
    gauge.better = column->meaning.better ? column->meaning.better : gauge.better;
    gauge.is_minor = column->meaning.category >= TR_CATEGORY_SHARE && t->series->len > 0;
    return (series){column, gauge};
}

/* A semicolon between the cells is the sign of decimal commas, and only they are in doubt. */
static char usual_mark(const table *t)
{
    bool has_comma = false;
    for (size_t c = 0; c < t->sheet->columns->len; c++) {
        const tr_sheet_column *column = tr_sheet_column_at(t->sheet, c);
        const tr_survey *s = &column->survey;
        if (column->role == TR_ROLE_VALUE && (s->only_point || s->only_comma))
            return 0;
        has_comma |= column->role == TR_ROLE_VALUE && s->either &&
                     strchr(tr_sheet_cell(column, s->either - 1), ',');
    }
    return (char)(!has_comma ? '.' : t->sheet->separator == ';' ? ',' : 0);
}

static bool choose_columns(table *t, char decimal_mark, GError **error)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    bool has_results = false;
    for (size_t c = 0; c < t->sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(t->sheet, c);
        if (take_field(t, column) && column != t->fields[VALUE])
            continue;
        tr_sheet_survey(t->sheet, column);
        has_results |= tr_is_result(column->meaning.category) || column->survey.fractions > 0;
        g_ptr_array_add(others, column);
    }
    for (size_t i = 0; i < others->len; i++) {
        tr_sheet_column *column = others->pdata[i];
        column->role = role_of(t, column, has_results);
        if (column->role == TR_ROLE_PARAMETER)
            g_ptr_array_add(t->settings, column);
    }
    if (!tr_sheet_settle_marks(t->sheet, decimal_mark ? decimal_mark : usual_mark(t), error))
        return false;
    for (size_t i = 0; i < others->len; i++)
        if (((tr_sheet_column *)others->pdata[i])->role == TR_ROLE_VALUE)
            g_array_append_vals(t->series, (series[]){series_of(t, others->pdata[i])}, 1);
    t->fields[REGION] = t->fields[REGION] ? t->fields[REGION] : t->fields[PATH];
    return (t->fields[COMMIT] && t->series->len > 0) ||
           tr_sheet_fail_headings(error, t->sheet,
                                  "expected a column 'commit', and one of values, such as 'time'");
}

/* A space that does not break looks like any other, so it must not start a series of its own. */
static void draft_cell(tr_ledger *ledger, const char *key, const char *text)
{
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\u00a0", " ", 0);
    tr_draft_setting(ledger, key, g_strstrip(plain->str));
}

static bool draft_value(tr_ledger *ledger, const table *t, const series *s, size_t row,
                        GError **error)
{
    tr_cell_number number;
    if (!tr_sheet_require_number(t->sheet, s->column, row, &number, error))
        return false;
    const char *name = cell(t, METRIC, row),
               *unit = *number.unit ? number.unit : cell(t, UNIT, row);
    tr_gauge gauge = s->gauge;
    if (t->series->len == 1 && (*name || *unit))
        gauge = tr_guess_gauge(*name ? name : gauge.name,
                               *number.unit || !*gauge.unit ? unit : gauge.unit);
    else if (*number.unit)
        gauge.unit = number.unit;
    bool is_region = *cell(t, REGION, row);
    tr_draft_gauge(ledger, gauge, is_region ? NAN : number.value, &number.value, is_region);
    return true;
}

static bool add_entry(tr_ledger *ledger, const table *t, size_t row, tr_stamp stamp, GError **error)
{
    if (t->fields[BENCHMARK] && !*cell(t, BENCHMARK, row))
        return tr_sheet_fail(error, t->sheet, row, "the row has no %s", "benchmark");
    for (size_t i = 0; i < t->settings->len; i++) {
        const tr_sheet_column *column = t->settings->pdata[i];
        g_autofree char *key = g_utf8_strdown(column->heading, -1);
        draft_cell(ledger, key, tr_sheet_cell(column, row));
    }
    draft_cell(ledger, TR_BENCHMARK, cell(t, BENCHMARK, row));
    draft_cell(ledger, TR_MACHINE, cell(t, MACHINE, row));
    if (*cell(t, REGION, row))
        tr_draft_region(ledger, TR_NO_NODE, cell(t, REGION, row));
    for (size_t i = 0; i < t->series->len; i++) {
        const series *s = &g_array_index(t->series, series, i);
        if (!tr_cell_is_missing(tr_sheet_cell(s->column, row)) &&
            !draft_value(ledger, t, s, row, error))
            return false;
    }
    return tr_draft_commit(ledger, stamp, error);
}

static bool has_values(const table *t, size_t row)
{
    for (size_t i = 0; i < t->series->len; i++)
        if (!tr_cell_is_missing(tr_sheet_cell(g_array_index(t->series, series, i).column, row)))
            return true;
    return false;
}

/* Long histories are mostly one value in the ledger's unit, and a benchmark's name. Then a row is
 * like the first of its benchmark in all but that value. */
static bool is_narrow(const table *t)
{
    const series *s = &g_array_index(t->series, series, 0);
    return t->series->len == 1 && t->settings->len == 0 && !t->fields[MACHINE] &&
           !t->fields[METRIC] && !t->fields[UNIT] && !t->fields[REGION] && !*s->gauge.unit &&
           s->column->survey.texts == 0;
}

static bool add_row(tr_ledger *ledger, const table *t, size_t row, GError **error)
{
    char *commit = (char *)cell(t, COMMIT, row), *benchmark = (char *)cell(t, BENCHMARK, row);
    void *depth = GUINT_TO_POINTER(g_hash_table_size(t->depths)), *like = NULL;
    if (!*commit)
        return tr_sheet_fail(error, t->sheet, row, "the row has no %s", "commit");
    if (!g_hash_table_lookup_extended(t->depths, commit, NULL, &depth))
        g_hash_table_insert(t->depths, commit, depth);
    tr_stamp stamp = {commit, t->dates ? t->dates[row] : NAN, {NAN, GPOINTER_TO_UINT(depth)}};
    tr_cell_number number;
    if (t->kinds && g_hash_table_lookup_extended(t->kinds, benchmark, NULL, &like) &&
        tr_sheet_number(g_array_index(t->series, series, 0).column, row, &number)) {
        const tr_entry *first = tr_ledger_entry(ledger, GPOINTER_TO_UINT(like));
        tr_ledger_add(ledger, (tr_entry){stamp, first->setup, first->layout}, &number.value);
        return true;
    }
    if (t->kinds)
        g_hash_table_insert(t->kinds, benchmark, GUINT_TO_POINTER(ledger->entries->len));
    return add_entry(ledger, t, row, stamp, error);
}

/* Commits of one date keep the order of the file, or its reverse if the newest comes first. */
static void turn_if_newest_first(tr_ledger *ledger, size_t first, double commits)
{
    tr_entry *entries = (tr_entry *)(void *)ledger->entries->data;
    size_t end = ledger->entries->len;
    for (size_t e = first; entries[first].stamp.date > entries[end - 1].stamp.date && e < end; e++)
        entries[e].stamp.lineage.depth = commits - 1 - entries[e].stamp.lineage.depth;
}

static bool add_rows(tr_ledger *ledger, table *t, char decimal_mark, GError **error)
{
    size_t first = ledger->entries->len;
    if (!choose_columns(t, decimal_mark, error) ||
        (t->fields[DATE] && !(t->dates = tr_sheet_dates(t->sheet, t->fields[DATE], error))))
        return false;
    if (t->dates) { /* their cells are of no more use */
        g_ptr_array_remove(t->sheet->columns, t->fields[DATE]);
        t->fields[DATE] = NULL;
    }
    t->kinds = is_narrow(t) ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (size_t row = 0; row < t->sheet->lines->len; row++)
        if (has_values(t, row) && !add_row(ledger, t, row, error))
            return false;
    if (first == ledger->entries->len)
        return tr_sheet_fail_headings(error, t->sheet, "there are no values below the headings");
    turn_if_newest_first(ledger, first, g_hash_table_size(t->depths));
    return true;
}

static bool import_csv(tr_ledger *ledger, tr_source *source, GError **error)
{
    g_auto(table) t = {.sheet = tr_sheet_new(),
                       .settings = g_ptr_array_new(),
                       .series = g_array_new(false, false, sizeof(series)),
                       .depths = g_hash_table_new(g_str_hash, g_str_equal)};
    tr_table_opts opts = source->opts->table;
    opts.number = opts.number ? opts.number : "all"; /* commits tell its parts apart */
    if (!tr_sheet_read_delimited(t.sheet, source->in, &opts, error))
        return false;
    tr_source_close(source); /* the sheet has its own copy, and the ledger needs the room */
    tr_sheet_drop_footers(t.sheet);
    tr_sheet_drop_failures(t.sheet);
    if (!add_rows(ledger, &t, opts.decimal_mark, error)) {
        g_prefix_error(error, "%s:", source->path);
        return false;
    }
    tr_sheet_note_lookalikes(t.sheet, t.fields[BENCHMARK]);
    for (size_t i = 0; i < t.sheet->notes->len; i++)
        tr_note(source->notes, "%s: %s", source->path, (char *)t.sheet->notes->pdata[i]);
    return true;
}

const tr_reader tr_reader_results_csv = {
    .holds = "a table of commits and their results", .sniff = sniff_csv, .import = import_csv};
