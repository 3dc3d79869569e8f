/* A plain table of measurements. Rows with the same parameters make a run; a row that repeats an
 * earlier one's parameters, region and rank belongs to a repetition of that run. */
#include "base/bounds.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/headings.h"
#include "formats/profile/reader.h"
#include "formats/table/cells.h"
#include "formats/table/roles.h"
#include "formats/table/tidy.h"

typedef struct {
    tr_source *source;
    tr_sheet *sheet;
    const tr_sheet_column *with_role[TR_ROLES];
    const char *separator;   /* within call paths, or NULL */
    GHashTable *runs;        /* by label */
    GHashTable *occurrences; /* by parameters, region, rank, thread and metric */
    GHashTable *metrics;     /* by name */
    size_t paths;            /* in all runs */
} parser;

static const char *cell_of(const parser *p, tr_role role, size_t row)
{
    return tr_sheet_cell(p->with_role[role], row);
}

/* "1.024" and "1024,0" are "1024", but the version 1.10 is not 1.1. */
static char *parameter_text(const tr_sheet_column *column, size_t row)
{
    const char *cell = tr_sheet_cell(column, row);
    tr_cell_number number;
    if (!tr_cell_read(cell, column->decimal_mark, &number) || *number.unit ||
        (strstr(column->heading, "commit") || strstr(column->heading, "version")))
        return g_strdelimit(g_strdup(cell), TR_SHEET_PATH_MARK, ',');
    return g_strdup(fabs(number.value) < 1e15 ? tr_number_exact(number.value).text : cell);
}

/* "ranks=8,size=30". With a run, they also become its metadata. */
static GString *describe_parameters(const parser *p, size_t row, tr_run *run)
{
    GString *label = g_string_new(NULL);
    for (size_t c = 0; c < p->sheet->columns->len; c++) {
        const tr_sheet_column *column = p->sheet->columns->pdata[c];
        if (column->role != TR_ROLE_PARAMETER)
            continue;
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
        if (run && tr_heading_counts_ranks(column->heading))
            tr_run_take_ranks(run, column->heading);
    }
    return label;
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
    tr_run *run = g_hash_table_lookup(p->runs, label->str);
    if (run)
        return run;
    if (p->source->runs->len == TR_MAX_RUNS_IN_FILE) {
        (void)tr_sheet_fail(error, p->sheet, row, "more runs than the limit of %d",
                            TR_MAX_RUNS_IN_FILE);
        return NULL;
    }
    if (repetition > 1)
        tr_note(p->sheet->notes, "rows with the same parameters and region count as repeated runs");
    run = tr_source_add_run(p->source, label->len > 0 ? label->str : NULL);
    run->metadata.lower_case = true;
    run->reduced = !p->with_role[TR_ROLE_RANK];
    g_string_free(describe_parameters(p, row, run), true);
    g_hash_table_insert(p->runs, g_strdup(label->str), run);
    return run;
}

/* A backslash makes the next character plain, as in the CSV that treering writes. */
static tr_node add_path(parser *p, tr_tree *tree, const char *path, GError **error)
{
    g_autoptr(GString) name = g_string_new(NULL);
    tr_node node = TR_NO_NODE;
    size_t before = tree->count;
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

/* A metric takes its unit from its name, or else from the first of its values that has one. */
static tr_metric *metric_of(const parser *p, const tr_sheet_column *column, size_t row,
                            const char *unit)
{
    const char *named = cell_of(p, TR_ROLE_METRIC, row);
    bool is_alone = column == p->with_role[TR_ROLE_VALUE];
    g_autofree char *name = !*named    ? g_strdup(column->heading)
                            : is_alone ? g_strdup(named)
                                       : g_strjoin(" ", named, column->heading, NULL);
    tr_metric *metric = g_hash_table_lookup(p->metrics, name);
    if (metric)
        return metric;
    tr_kind given = p->source->opts->table.kind;
    metric = g_new(tr_metric, 1);
    *metric = tr_metric_from_heading(name, given == TR_KIND_OTHER ? TR_KIND_EXCLUSIVE : given);
    if (!*metric->unit && *unit) {
        tr_metric with_unit = tr_metric_named(name, NULL, unit);
        metric->unit = with_unit.unit;
        metric->priority = with_unit.is_time && metric->kind != TR_KIND_OTHER
                               ? MAX(metric->priority, 4)
                               : metric->priority;
        metric->is_time = with_unit.is_time;
    }
    if (p->separator && given == TR_KIND_OTHER && metric->is_time &&
        metric->kind == TR_KIND_EXCLUSIVE && tr_kind_in_heading(name) == TR_KIND_OTHER)
        tr_note(p->sheet->notes,
                "took a region's '%s' to exclude the regions below it; --stored says which it is",
                name);
    g_hash_table_insert(p->metrics, g_steal_pointer(&name), metric);
    return metric;
}

static bool add_value(const parser *p, const tr_sheet_column *column, size_t row, tr_run *run,
                      tr_node node, uint32_t location, GError **error)
{
    const char *cell = tr_sheet_cell(column, row);
    tr_cell_number number;
    if (!tr_cell_read(cell, column->decimal_mark, &number))
        return tr_sheet_fail(error, p->sheet, row, "expected a number under '%s', found '%.60s'",
                             column->heading, cell);
    const char *unit = *number.unit || column != p->with_role[TR_ROLE_VALUE]
                           ? number.unit
                           : cell_of(p, TR_ROLE_UNIT, row);
    const tr_metric *metric = metric_of(p, column, row, unit);
    double factor = !*unit || strcmp(unit, metric->unit) == 0
                        ? 1
                        : tr_unit_seconds(unit) / tr_unit_seconds(metric->unit);
    if (!(factor > 0 && isfinite(factor)))
        return tr_sheet_fail(error, p->sheet, row, "this '%s' is in %.60s, but earlier ones %s%s",
                             metric->name, unit, *metric->unit ? "in " : "have no unit",
                             metric->unit);
    tr_column *values = tr_run_column(run, metric, NULL);
    if (!values ||
        (size_t)g_hash_table_size(p->metrics) * p->paths > 10 * (size_t)TR_MAX_TABLE_CELLS)
        return tr_sheet_fail(error, p->sheet, row,
                             "more metrics than the limit of %d, or too many for so many regions",
                             TR_MAX_METRICS);
    tr_column_add(values, node, location, number.value * factor);
    return true;
}

static bool has_value(const tr_sheet_column *column, size_t row)
{
    return column->role == TR_ROLE_VALUE && !tr_cell_is_missing(tr_sheet_cell(column, row));
}

static bool add_row(parser *p, size_t row, GError **error)
{
    static GRegex *total;
    const GPtrArray *columns = p->sheet->columns;
    const char *region = p->with_role[TR_ROLE_REGION] ? cell_of(p, TR_ROLE_REGION, row) : "total";
    bool any = false;
    for (size_t c = 0; c < columns->len; c++)
        any |= has_value(columns->pdata[c], row);
    if (!any) {
        tr_note(p->sheet->notes, "left out the rows that have no value");
        return true;
    }
    if (!*region)
        return tr_sheet_fail(
            error, p->sheet, row,
            "this row has a value but no '%s'; merged cells need their text in every row",
            p->with_role[TR_ROLE_REGION]->heading);
    if (p->with_role[TR_ROLE_REGION] && g_ascii_tolower(*region) == 't' && !p->separator &&
        tr_text_matches(&total, "^total([ _]time)?$", region))
        tr_note(p->sheet->notes,
                "'%s' counts as a region beside the others; --filter can leave it out", region);
    tr_run *run = run_of(p, row, error);
    uint32_t location = 0;
    if (!run || !find_location(p, run, row, &location, error))
        return false;
    tr_node node = add_path(p, run->tree, region, NULL);
    if (node == TR_NO_NODE || p->paths > TR_MAX_NODES)
        return tr_sheet_fail(error, p->sheet, row,
                             "more call paths than the limit of %d, or a deeper one than %d",
                             TR_MAX_NODES, TR_MAX_DEPTH);
    const char *module = cell_of(p, TR_ROLE_MODULE, row), *file = cell_of(p, TR_ROLE_FILE, row);
    if (*module || *file)
        tr_tree_set_origin(run->tree, node,
                           (tr_origin){*module ? module : NULL, *file ? file : NULL});
    for (size_t c = 0; c < columns->len; c++)
        if (has_value(columns->pdata[c], row) &&
            !add_value(p, columns->pdata[c], row, run, node, location, error))
            return false;
    return true;
}

static bool add_runs(tr_source *source, tr_sheet *sheet, GError **error)
{
    g_autoptr(GHashTable) runs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) occurrences =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) metrics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    parser p = {.source = source,
                .sheet = sheet,
                .runs = runs,
                .occurrences = occurrences,
                .metrics = metrics};
    for (tr_role role = TR_ROLE_VALUE; role < TR_ROLES; role++)
        p.with_role[role] = tr_sheet_find(sheet, role);
    p.separator =
        p.with_role[TR_ROLE_REGION] ? tr_path_separator(p.with_role[TR_ROLE_REGION]) : NULL;
    for (size_t row = 0; row < sheet->lines->len; row++)
        if (!add_row(&p, row, error))
            return false;
    for (size_t i = 0; source->runs->len > 0 && i < sheet->notes->len; i++)
        tr_note(source->notes, "%s", (char *)sheet->notes->pdata[i]);
    return source->runs->len > 0 || tr_fail(error, TR_ERROR_INPUT, "1: the table has no values");
}

static bool read_table(tr_source *source, GError **error)
{
    g_autoptr(tr_sheet) sheet = tr_sheet_new();
    bool is_json = tr_is_records(tr_stream_head(source->in));
    if (!(is_json ? tr_sheet_read_records : tr_sheet_read_delimited)(sheet, source, error))
        return false;
    if (!is_json)
        tr_sheet_drop_footers(sheet);
    if (tr_sheet_assign_roles(sheet, &source->opts->table, error) && add_runs(source, sheet, error))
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
