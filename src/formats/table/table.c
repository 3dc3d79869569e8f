/* A plain table of measurements. Rows with the same parameters make a run; a row that repeats an
 * earlier one's parameters, region and rank belongs to a repetition of that run. */
#include "base/bounds.h"
#include "base/date.h"
#include "base/number.h"
#include "data/vocabulary/labels.h"
#include "formats/headings.h"
#include "formats/reader.h"
#include "formats/table/notations.h"
#include "formats/table/reshape.h"
#include "formats/table/roles.h"
#include "formats/table/spellings.h"
#include "formats/table/tidy.h"
#include "formats/table/timers.h"
#include "formats/table/values.h"

/* Where a row's values go. */
typedef struct {
    tr_run *run; /* NULL if it has none */
    tr_node node;
    uint32_t location;
} place;

typedef struct {
    tr_source *source;
    tr_sheet *sheet;
    const tr_sheet_column *with_role[TR_ROLES];
    GPtrArray *parameters, *values; /* the columns */
    const char *ranks;              /* the parameter that counts them, or NULL */
    const char *separator;          /* within call paths, or NULL */
    const char *root;               /* the row for the whole run among plain regions, or NULL */
    tr_tree *tree;                  /* of every run, if no column names regions */
    double *dates;                  /* by row, or NULL */
    place *places;                  /* by row */
    GHashTable *runs;               /* by label; NULL if each row is a run */
    GHashTable *occurrences;        /* by parameters, region, rank, thread and metric */
    size_t paths, metrics;          /* in all runs */
} parser;

static void clear_parser(parser *p)
{
    g_ptr_array_unref(p->parameters);
    g_ptr_array_unref(p->values);
    g_clear_pointer(&p->tree, tr_tree_free);
    g_free(p->dates);
    g_free(p->places);
    g_clear_pointer(&p->runs, g_hash_table_unref);
    g_hash_table_unref(p->occurrences);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

static const char *cell_of(const parser *p, tr_role role, size_t row)
{
    return tr_sheet_cell(p->with_role[role], row);
}

/* "1.024" and "1024,0" are "1024", but the version 1.10 is not 1.1. */
static char *parameter_text(const tr_sheet_column *column, size_t row)
{
    const char *cell = tr_sheet_cell(column, row);
    tr_cell_number number;
    if (!tr_cell_read(cell, column->decimal_mark, &number) || *number.unit || number.is_clock ||
        number.is_loose ||
        (strstr(column->heading, "commit") || strstr(column->heading, "version")))
        return g_strdelimit(g_strdup(cell), TR_SHEET_PATH_MARK, ',');
    return g_strdup(fabs(number.value) < 1e15 ? tr_number_exact(number.value).text : cell);
}

/* "ranks=8,size=30". With a run, they also become its metadata. */
static GString *describe_parameters(const parser *p, size_t row, tr_run *run)
{
    GString *label = g_string_new(NULL);
    for (size_t c = 0; c < p->parameters->len; c++) {
        const tr_sheet_column *column = p->parameters->pdata[c];
        g_autofree char *text = parameter_text(column, row);
        if (!*text) {
            tr_note(p->sheet->notes,
                    "some rows have no '%s', and make runs without it; merged cells need their "
                    "value in every row",
                    column->heading);
            continue;
        }
        g_string_append_printf(label, "%s%s=%s", label->len > 0 ? "," : "", column->heading, text);
        if (run)
            tr_metadata_add_written(&run->metadata, column->heading, text);
    }
    return label;
}

static tr_run *add_run(const parser *p, size_t row, const char *label)
{
    tr_run *run = tr_source_add_run(p->source, *label ? label : NULL);
    run->metadata.lower_case = true;
    run->reduced = !p->with_role[TR_ROLE_RANK];
    if (p->tree) {
        tr_tree_free(run->tree);
        run->tree = tr_tree_share(p->tree);
    }
    g_string_free(describe_parameters(p, row, run), true);
    if (p->dates)
        tr_metadata_add(&run->metadata, "date", tr_format_date(p->dates[row]).text, false);
    if (p->ranks)
        tr_run_take_ranks(run, p->ranks);
    if (p->runs)
        g_hash_table_insert(p->runs, g_strdup(label), run);
    return run;
}

static tr_run *run_of(const parser *p, size_t row, GError **error)
{
    g_autoptr(GString) label = describe_parameters(p, row, NULL);
    char *key =
        g_strjoin("\n", label->str, cell_of(p, TR_ROLE_REGION, row), cell_of(p, TR_ROLE_RANK, row),
                  cell_of(p, TR_ROLE_THREAD, row), cell_of(p, TR_ROLE_METRIC, row), NULL);
    guint repetition = GPOINTER_TO_UINT(g_hash_table_lookup(p->occurrences, key)) + 1;
    g_hash_table_insert(p->occurrences, key, GUINT_TO_POINTER(repetition));
    if (repetition > 1)
        g_string_append_printf(label, "#%u", repetition);
    tr_run *run = p->runs ? g_hash_table_lookup(p->runs, label->str) : NULL;
    if (run)
        return run;
    if (p->source->runs->len == TR_MAX_RUNS_IN_FILE) {
        (void)tr_sheet_fail(error, p->sheet, row, "more runs than the limit of %d",
                            TR_MAX_RUNS_IN_FILE);
        return NULL;
    }
    if (repetition > 1)
        tr_note(p->sheet->notes, "rows with the same parameters and region count as repeated runs");
    return add_run(p, row, label->str);
}

/* A backslash makes the next character plain, as in the CSV that treering writes. */
static tr_node add_path(parser *p, tr_tree *tree, const char *path, GError **error)
{
    g_autoptr(GString) name = g_string_new(NULL);
    size_t before = tree->count;
    tr_node node = p->root && strcmp(path, p->root) != 0
                       ? tr_tree_child(tree, TR_NO_NODE, tr_str_of(p->root), error)
                       : TR_NO_NODE;
    for (const char *at = path;; at++) {
        bool parts = p->separator && at > path && g_str_has_prefix(at, p->separator);
        if (*at && !parts) {
            at +=
                g_strcmp0(p->separator, "/") == 0 && *at == '\\' && (at[1] == '/' || at[1] == '\\');
            g_string_append_c(name, *at);
            continue;
        }
        node = tr_tree_child(tree, node, tr_str_trim(tr_str_of(name->str)), error);
        if (node == TR_NO_NODE || !parts)
            break;
        g_string_truncate(name, 0);
        at += strlen(p->separator) - 1;
    }
    p->paths += tree->count - before;
    return node;
}

static bool find_location(const parser *p, tr_run *run, size_t row, uint32_t *location,
                          GError **error)
{
    int64_t numbers[2] = {0};
    *location = TR_WHOLE_RUN;
    for (tr_role role = TR_ROLE_RANK; role <= TR_ROLE_THREAD; role++) {
        const tr_sheet_column *column = p->with_role[role];
        tr_cell_number number;
        if (!column)
            continue;
        if (!tr_cell_read(cell_of(p, role, row), column->decimal_mark, &number) ||
            number.value < 0 || number.value > G_MAXINT32 || number.value != floor(number.value))
            return tr_sheet_fail(error, p->sheet, row,
                                 "expected a whole number under '%s', found '%.60s'",
                                 column->heading, cell_of(p, role, row));
        numbers[role - TR_ROLE_RANK] = (int64_t)number.value;
    }
    if (p->with_role[TR_ROLE_RANK] || p->with_role[TR_ROLE_THREAD])
        *location = tr_run_location(run, (tr_location){numbers[0], numbers[1]});
    return true;
}

static bool has_values(const parser *p, size_t row)
{
    for (size_t c = 0; c < p->values->len; c++)
        if (!tr_cell_is_missing(tr_sheet_cell(p->values->pdata[c], row)))
            return true;
    return false;
}

static bool place_row(parser *p, size_t row, GError **error)
{
    const char *region = cell_of(p, TR_ROLE_REGION, row);
    place *at = &p->places[row];
    if (!has_values(p, row)) {
        tr_note(p->sheet->notes, "left out the rows that have no value");
        return true;
    }
    if (!p->tree && !*region)
        return tr_sheet_fail(
            error, p->sheet, row,
            "this row has a value but no '%s'; merged cells need their text in every row",
            p->with_role[TR_ROLE_REGION]->heading);
    if (!(at->run = run_of(p, row, error)) || !find_location(p, at->run, row, &at->location, error))
        return false;
    if (p->tree)
        return true;
    at->node = add_path(p, at->run->tree, region, NULL);
    if (at->node == TR_NO_NODE || p->paths > TR_MAX_NODES)
        return tr_sheet_fail(error, p->sheet, row,
                             "more call paths than the limit of %d, or a deeper one than %d",
                             TR_MAX_NODES, TR_MAX_DEPTH);
    const char *module = cell_of(p, TR_ROLE_MODULE, row), *file = cell_of(p, TR_ROLE_FILE, row);
    if (*module || *file)
        tr_tree_set_origin(at->run->tree, at->node,
                           (tr_origin){*module ? module : NULL, *file ? file : NULL});
    return true;
}

static tr_kind usual_kind(const parser *p)
{
    return p->source->opts->table.kind ? p->source->opts->table.kind : TR_KIND_EXCLUSIVE;
}

static bool start_metric(parser *p, tr_metric *metric, size_t row, GError **error)
{
    bool is_open = !p->source->opts->table.kind && metric->kind == TR_KIND_EXCLUSIVE &&
                   tr_kind_in_heading(metric->name) == TR_KIND_OTHER;
    if (is_open && p->root && tr_meaning_of(metric->name, NULL).category != TR_CATEGORY_CALLS)
        metric->kind = TR_KIND_INCLUSIVE;
    if (is_open && p->separator && metric->is_time)
        tr_note(p->sheet->notes,
                "took a region's '%s' to exclude the regions below it; --stored says which it is",
                metric->name);
    return (++p->metrics <= TR_MAX_METRICS &&
            p->metrics * p->paths <= 10 * (size_t)TR_MAX_TABLE_CELLS) ||
           tr_sheet_fail(error, p->sheet, row,
                         "more metrics than the limit of %d, or too many for so many regions",
                         TR_MAX_METRICS);
}

/* Values come metric by metric, so a run's column for them is its last, or is new. */
static tr_column *column_for(tr_run *run, const tr_metric *metric)
{
    tr_column *last = run->columns->len > 0 ? run->columns->pdata[run->columns->len - 1] : NULL;
    return last && last->metric.full_name == metric->full_name ? last
                                                               : tr_run_add_column(run, metric);
}

/* Adds a cell to `metric`, at its row's region, or at `timer` unless that is TR_NO_NODE. */
static bool add_value(const parser *p, const tr_sheet_column *column, size_t row,
                      const tr_metric *metric, tr_node timer, GError **error)
{
    tr_cell_number number;
    if (tr_cell_is_missing(tr_sheet_cell(column, row)) ||
        (timer != TR_NO_NODE && tr_cell_is_missing(tr_sheet_cell(p->sheet->total, row))))
        return true;
    if (!tr_sheet_require_number(p->sheet, column, row, &number, error))
        return false;
    const char *unit = *number.unit                            ? number.unit
                       : timer != TR_NO_NODE                   ? column->metric.unit
                       : column == p->with_role[TR_ROLE_VALUE] ? cell_of(p, TR_ROLE_UNIT, row)
                                                               : "";
    double factor =
        *unit && (*metric->unit || timer == TR_NO_NODE) ? tr_unit_factor(unit, metric->unit) : 1;
    if (isnan(factor))
        return tr_sheet_fail(error, p->sheet, row, "this '%s' is in %.60s, but others %s%s",
                             metric->name, unit, *metric->unit ? "in " : "have no unit",
                             metric->unit);
    if (!*unit && column->survey.with_unit && !tr_name_shows_unit(column->heading, metric->unit) &&
        !column->in_minutes && !p->with_role[TR_ROLE_METRIC] &&
        !tr_meaning_of(column->heading, NULL).time_unit && *tr_sheet_unit(column) != '%')
        return tr_sheet_fail(error, p->sheet, row, "this '%s' has no unit, but others are in %s",
                             metric->name, metric->unit);
    const place *at = &p->places[row];
    tr_column_add(column_for(at->run, metric), timer == TR_NO_NODE ? at->node : timer, at->location,
                  number.value * factor);
    return true;
}

static bool add_cells(const parser *p, const tr_sheet_column *column, const tr_metric *metric,
                      tr_node timer, GError **error)
{
    for (size_t row = 0; row < p->sheet->lines->len; row++)
        if (!add_value(p, column, row, metric, timer, error))
            return false;
    return true;
}

static bool add_column(parser *p, const tr_sheet_column *column, GError **error)
{
    tr_metric metric = column->metric;
    bool ok =
        start_metric(p, &metric, 0, error) && add_cells(p, column, &metric, TR_NO_NODE, error);
    for (size_t c = 0; ok && column == p->sheet->total && c < p->values->len; c++) {
        const tr_sheet_column *timer = p->values->pdata[c];
        ok = !timer->is_timer ||
             add_cells(p, timer, &metric,
                       tr_tree_child(p->tree, 0, tr_str_of(timer->heading), NULL), error);
    }
    return ok;
}

/* The rows of each metric that the long form names, in the order of their first. */
static GPtrArray *rows_by_metric(const parser *p)
{
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < p->sheet->lines->len; row++) {
        GArray *rows = g_hash_table_lookup(by_name, cell_of(p, TR_ROLE_METRIC, row));
        if (!rows) {
            g_ptr_array_add(lists, rows = g_array_new(false, false, sizeof row));
            g_hash_table_insert(by_name, (char *)cell_of(p, TR_ROLE_METRIC, row), rows);
        }
        g_array_append_val(rows, row);
    }
    return lists;
}

/* A metric takes its unit from its name, or else from its first row. */
static bool add_long_form(parser *p, const tr_sheet_column *column, const GArray *rows,
                          GError **error)
{
    size_t first = g_array_index(rows, size_t, 0);
    const char *named = cell_of(p, TR_ROLE_METRIC, first);
    bool is_first = column == p->with_role[TR_ROLE_VALUE];
    g_autofree char *name = !*named    ? g_strdup(column->heading)
                            : is_first ? g_strdup(named)
                                       : g_strjoin(" ", named, column->heading, NULL);
    tr_cell_number number = {0};
    tr_sheet_number(column, first, &number);
    tr_metric metric = tr_table_metric(
        p->sheet, name, *number.unit || !is_first ? number.unit : cell_of(p, TR_ROLE_UNIT, first),
        usual_kind(p));
    bool ok = start_metric(p, &metric, first, error);
    for (size_t i = 0; ok && i < rows->len; i++)
        ok = add_value(p, column, g_array_index(rows, size_t, i), &metric, TR_NO_NODE, error);
    return ok;
}

static bool add_values(parser *p, GError **error)
{
    enum { MAX_TIMERS_AS_METRICS = 64 };
    bool is_long = p->with_role[TR_ROLE_METRIC] || p->with_role[TR_ROLE_UNIT], ok = true;
    g_autoptr(GPtrArray) lists = is_long ? rows_by_metric(p) : NULL;
    for (size_t c = 0; ok && c < p->values->len; c++) {
        const tr_sheet_column *column = p->values->pdata[c];
        /* A timer is a metric too, but each metric has room for every region. */
        bool is_only_region = column->is_timer && p->values->len > MAX_TIMERS_AS_METRICS;
        ok = is_long || is_only_region || add_column(p, column, error);
        for (size_t m = 0; ok && is_long && m < lists->len; m++)
            ok = add_long_form(p, column, lists->pdata[m], error);
    }
    return ok;
}

/* Plain regions beside a row "total" are its parts. */
static const char *find_root(const tr_sheet_column *regions)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    const char *root = NULL;
    for (size_t row = 0; row < regions->cells->len; row++)
        if (g_hash_table_add(names, regions->cells->pdata[row]) && !root &&
            tr_name_is(TR_LABEL_TOTAL, tr_sheet_cell(regions, row)))
            root = tr_sheet_cell(regions, row);
    return g_hash_table_size(names) > 1 ? root : NULL;
}

static parser new_parser(tr_source *source, tr_sheet *sheet)
{
    parser p = {.source = source,
                .sheet = sheet,
                .parameters = g_ptr_array_new(),
                .values = g_ptr_array_new(),
                .places = g_new0(place, sheet->lines->len + 1),
                .occurrences = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (tr_role role = TR_ROLE_VALUE; role < TR_ROLES; role++)
        p.with_role[role] = tr_sheet_find(sheet, role);
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        if (column->role == TR_ROLE_VALUE)
            g_ptr_array_add(p.values, column);
        if (column->role == TR_ROLE_PARAMETER)
            g_ptr_array_add(p.parameters, column);
        if (column->role == TR_ROLE_PARAMETER && !p.ranks && tr_counts_ranks(column->heading))
            p.ranks = column->heading;
    }
    const tr_sheet_column *regions = p.with_role[TR_ROLE_REGION];
    if (regions) {
        p.separator = tr_path_separator(regions);
        p.root = p.separator ? NULL : find_root(regions);
    } else {
        tr_tree_child(p.tree = tr_tree_new(), TR_NO_NODE, tr_str_of("total"), NULL);
    }
    if (regions || p.with_role[TR_ROLE_RANK] || p.with_role[TR_ROLE_THREAD] ||
        p.with_role[TR_ROLE_METRIC])
        p.runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return p;
}

static bool add_runs(tr_source *source, tr_sheet *sheet, GError **error)
{
    g_auto(parser) p = new_parser(source, sheet);
    if (p.with_role[TR_ROLE_DATE] &&
        !(p.dates = tr_sheet_dates(sheet, p.with_role[TR_ROLE_DATE], error)))
        return false;
    for (size_t row = 0; row < sheet->lines->len; row++)
        if (!place_row(&p, row, error))
            return false;
    for (size_t c = 0; c < p.parameters->len; c++)
        tr_sheet_note_lookalikes(sheet, p.parameters->pdata[c]);
    tr_sheet_note_lookalikes(sheet, p.with_role[TR_ROLE_REGION]);
    if (source->runs->len == 0)
        return tr_sheet_fail_headings(error, sheet, "the table has no values");
    if (!add_values(&p, error))
        return false;
    for (size_t i = 0; i < sheet->notes->len; i++)
        tr_note(source->notes, "%s", (char *)sheet->notes->pdata[i]);
    return true;
}

static bool find_meaning(tr_sheet *sheet, const tr_table_opts *opts, GError **error)
{
    bool names_values = opts->values && opts->values->len > 0;
    tr_sheet_drop_failures(sheet);
    if ((!names_values && !tr_sheet_gather_counts(sheet, error)) ||
        !tr_sheet_expand_notations(sheet, error))
        return false;
    tr_sheet_tidy_counts(sheet);
    if (!tr_sheet_assign_roles(sheet, opts, error) ||
        ((opts->columns || !names_values) && !tr_sheet_gather_repeats(sheet, opts->columns, error)))
        return false;
    tr_sheet_describe_values(sheet, opts->kind ? opts->kind : TR_KIND_EXCLUSIVE);
    return tr_sheet_find_timers(sheet, opts->columns, error);
}

static bool read_table(tr_source *source, GError **error)
{
    g_autoptr(tr_sheet) sheet = tr_sheet_new();
    bool is_json = tr_is_records(tr_stream_head(source->in));
    if (!(is_json ? tr_sheet_read_records(sheet, source, error)
                  : tr_sheet_read_delimited(sheet, source->in, &source->opts->table, error)))
        return false;
    if (!is_json)
        tr_sheet_drop_footers(sheet);
    if (find_meaning(sheet, &source->opts->table, error) && add_runs(source, sheet, error))
        return true;
    g_prefix_error(error, "%s:", source->path);
    return false;
}

static bool sniff_table(const char *path G_GNUC_UNUSED, tr_str head)
{
    tr_str start = tr_str_trim(head);
    return tr_is_records(head) || (!tr_str_skip(&start, "{") && tr_is_delimited(head));
}

const tr_reader tr_reader_table = {
    .name = "table", .only_if_named = true, .sniff = sniff_table, .read = read_table};
