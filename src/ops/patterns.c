#include "base/text.h"
#include "formats/log/log.h"
#include "ops/inputs/study.h"

typedef struct {
    int lines;
} options;

typedef struct {
    tr_table *table;
} result;

typedef struct {
    size_t line_number;
    char *text, *fields;
} example;

typedef struct {
    size_t count;
    GArray *examples;
} tally;

typedef struct {
    GHashTable *tallies; /* by rule */
    size_t most;
} findings;

static void clear_example(void *data)
{
    g_free(((example *)data)->text);
    g_free(((example *)data)->fields);
}

static void free_tally(void *data)
{
    g_array_unref(((tally *)data)->examples);
    g_free(data);
}

static char *describe_fields(const tr_match *match)
{
    GString *out = g_string_new(NULL);
    for (const tr_capture *field = match->fields; field < match->fields + match->count; field++)
        g_string_append_printf(out, "%s%s=%.*s", out->len > 0 ? ", " : "",
                               field->name + (*field->name == '_'), (int)field->text.size,
                               field->text.at);
    return g_string_free(out, false);
}

static void see(void *data, const tr_rule *rule, const tr_match *match, size_t line_number)
{
    findings *found = data;
    tally *own = g_hash_table_lookup(found->tallies, rule);
    if (!own) {
        own = g_new0(tally, 1);
        own->examples = g_array_new(false, false, sizeof(example));
        g_array_set_clear_func(own->examples, clear_example);
        g_hash_table_insert(found->tallies, (void *)rule, own);
    }
    if (own->count++ < found->most)
        g_array_append_vals(
            own->examples,
            &(example){line_number, tr_str_dup(tr_str_trim(match->line)), describe_fields(match)},
            1);
}

static void add_rule(tr_table *table, const char *path, const tr_dialect *dialect,
                     const tr_rule *rule, const tally *own)
{
    for (size_t i = 0; i < (own ? own->examples->len : 1); i++) {
        const example *e = own ? &g_array_index(own->examples, example, i) : NULL;
        tr_table_text(table, path);
        tr_table_text(table, tr_table_keep(table, dialect->program));
        tr_table_text(table, tr_table_keep(table, rule->template));
        tr_table_number(table, own ? (double)own->count : 0);
        tr_table_number(table, e ? (double)e->line_number : NAN);
        tr_table_text(table, e ? tr_table_keep(table, e->fields) : NULL);
        tr_table_text(table, e ? tr_table_keep(table, e->text) : NULL);
    }
}

static void note_outcome(const char *path, const GArray *logged, tr_notes *notes)
{
    size_t failed = 0;
    for (size_t i = 0; i < logged->len; i++)
        failed += g_array_index(logged, tr_logged_run, i).has_failed;
    if (logged->len == 0)
        tr_note(notes, "%s: no pattern finds a run or a timer in it", path);
    else if (failed > 0)
        tr_note(
            notes,
            "%s: %zu of its %u run%s count as failed, for a failure or a missing total or timer",
            path, failed, logged->len, tr_plural(logged->len));
}

static bool has_runs_of(const GArray *logged, const tr_dialect *dialect)
{
    for (size_t i = 0; i < logged->len; i++)
        if (g_array_index(logged, tr_logged_run, i).dialect == dialect)
            return true;
    return false;
}

/* All of the user's patterns are listed, and of the others those that matched. */
static bool add_log(tr_request *r, tr_table *table, const char *path, const tr_patterns *own,
                    GError **error)
{
    g_autofree const tr_dialect **dialects = tr_log_dialects(own);
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(NULL, NULL, NULL, free_tally);
    findings found = {tallies, (size_t)((const options *)r->options)->lines};
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    g_autoptr(GArray) logged =
        in ? tr_scan_log(in, dialects, &(tr_watcher){see, &found}, error) : NULL;
    if (!logged)
        return false;
    for (const tr_dialect **d = dialects; *d; d++) {
        bool is_own = own && *d == &own->dialect;
        for (const tr_rule *rule = (*d)->rules; rule->template; rule++)
            if (is_own || (g_hash_table_contains(tallies, rule) && has_runs_of(logged, *d)))
                add_rule(table, tr_table_keep(table, path), *d, rule,
                         g_hash_table_lookup(tallies, rule));
    }
    note_outcome(path, logged, r->notes);
    return true;
}

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    static const tr_heading HEADINGS[] = {
        {"log", TR_CELL_TEXT},
        {"program", TR_CELL_TEXT},
        {"pattern", TR_CELL_TEXT},
        {"matches"},
        {"line"},
        {"fields", TR_CELL_TEXT},
        {"text", TR_CELL_TEXT},
    };
    const char *const *paths = (const char *const *)r->inputs->pdata;
    g_autoptr(tr_patterns) own = NULL;
    if (r->inputs->len == 0)
        return tr_fail(error, TR_ERROR_USAGE, "no input; name a log");
    if (!tr_patterns_find(&own, r->study.log_patterns, paths, r->inputs->len, error))
        return false;
    tr_table *table = ((result *)a->result)->table = tr_keep(a, tr_table_new(NULL), tr_table_free);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    for (size_t i = 0; i < r->inputs->len; i++)
        if (!add_log(r, table, paths[i], own, error))
            return false;
    return true;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    enum { LOG, PROGRAM, PATTERN, MATCHES, LINE, FIELDS };
    const tr_table *table = ((const result *)a->result)->table;
    if (out->style.format != TR_FORMAT_TEXT) {
        tr_output_table(out, table);
        return true;
    }
    const char *log = "", *pattern = "";
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        const char *own_log = tr_table_cell(table, row, LOG).text,
                   *own_pattern = tr_table_cell(table, row, PATTERN).text,
                   *fields = tr_table_cell(table, row, FIELDS).text;
        size_t count = (size_t)tr_table_cell(table, row, MATCHES).number;
        if (strcmp(log, own_log) != 0)
            tr_output_line(out, "%s", own_log);
        if (strcmp(log, own_log) != 0 || strcmp(pattern, own_pattern) != 0)
            tr_output_line(out, "  %s  (%zu line%s)", own_pattern, count, tr_plural(count));
        if (fields)
            tr_output_line(out, "    line %.0f%s%s", tr_table_cell(table, row, LINE).number,
                           *fields ? ": " : "", fields);
        log = own_log;
        pattern = own_pattern;
    }
    return true;
}

static const tr_option OPTIONS[] = {
    TR_LOG_PATTERNS_OPTION,
    {"lines", "N", "show the first N lines that each pattern matched (default: 3)", TR_OWN(lines),
     .min = 1, .max = 1000000, .usual = 3},
    {0},
};

const tr_op tr_op_patterns = {
    .name = "patterns",
    .operands = "LOG...",
    .summary = "Show which lines of a program's log each pattern matched.",
    .examples = "  treering patterns job.out --log-patterns solver.patterns\n"
                "  treering patterns log.lammps --lines 10\n",
    .sections = {{"Patterns", OPTIONS}, {"Output", tr_output_section}},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
};
