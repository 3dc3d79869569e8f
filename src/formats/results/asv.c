/* asv's results: a file for each commit, machine and environment. A benchmark has a result for each
 * combination of its parameters, the last of which varies fastest. Their names and the units are in
 * benchmarks.json, a folder above. */
#include "base/date.h"
#include "formats/results/harness.h"

typedef struct {
    tr_ledger *ledger;
    const tr_json_doc *doc;
    const tr_json *root, *columns; /* version 2 has lists in the order of these */
    const tr_json *described;      /* benchmarks.json; or NULL */
} parser;

static const tr_json *item_at(const tr_json *list, size_t index)
{
    if (list && list->type == TR_JSON_ARRAY)
        TR_JSON_EACH (item, list)
            if (index-- == 0)
                return item;
    return NULL;
}

/* A version 1 file has an object, or nothing but the number. */
static const tr_json *part_of(const parser *p, const tr_json *result, const char *name)
{
    if (result->type == TR_JSON_OBJECT) {
        TR_JSON_EACH (key, result)
            if (strcmp(key->string, name) == 0)
                return key + 1;
        return NULL;
    }
    if (!p->columns)
        return strcmp(name, "result") == 0 ? result : NULL;
    size_t index = 0;
    TR_JSON_EACH (column, p->columns) {
        if (column->type == TR_JSON_STRING && strcmp(column->string, name) == 0)
            return item_at(result, index);
        index++;
    }
    return NULL;
}

static tr_gauge gauge_of(const char *benchmark, const tr_json *description)
{
    const char *dot = strrchr(benchmark, '.'), *last = dot ? dot + 1 : benchmark;
    const char *type = tr_json_string_in(description, "type"),
               *unit = tr_json_string_in(description, "unit");
    type = type ? type : last;
    if (g_ascii_strncasecmp(type, "time", 4) == 0)
        return tr_guess_gauge("time", "s");
    if (g_ascii_strncasecmp(type, "peakmem", 7) == 0)
        return (tr_gauge){"peak_memory", "B", TR_BETTER_LOWER};
    if (g_ascii_strncasecmp(type, "mem", 3) == 0)
        return (tr_gauge){"memory", "B", TR_BETTER_LOWER};
    tr_gauge gauge = tr_guess_gauge(last, g_strcmp0(unit, "unit") == 0 ? NULL : unit);
    gauge.better =
        gauge.better == TR_BETTER_UNKNOWN ? TR_BETTER_LOWER : gauge.better; /* as in asv */
    return gauge;
}

/* The values are as Python prints them, so a text is in quotes. */
static void draft_parameters(const parser *p, const tr_json *lists, const tr_json *names,
                             size_t index)
{
    for (size_t k = lists && lists->type == TR_JSON_ARRAY ? lists->items.count : 0; k-- > 0;) {
        const tr_json *values = item_at(lists, k), *name = item_at(names, k);
        size_t count = values->type == TR_JSON_ARRAY ? MAX(values->items.count, 1) : 1;
        const tr_json *value = item_at(values, index % count);
        index /= count;
        if (!value || value->type >= TR_JSON_ARRAY)
            continue;
        tr_str text = tr_json_text(p->doc, value);
        if (text.size > 2 && *text.at == '\'' && text.at[text.size - 1] == '\'')
            text = (tr_str){text.at + 1, text.size - 2};
        g_autofree char *plain = tr_str_dup(text), *numbered = g_strdup_printf("param%zu", k + 1);
        tr_draft_setting(p->ledger, name && name->type == TR_JSON_STRING ? name->string : numbered,
                         plain);
    }
}

static void draft_environment(const parser *p)
{
    const tr_json *environment = tr_json_get(p->root, "params", TR_JSON_OBJECT);
    tr_draft_settings(p->ledger, p->doc, tr_json_get(p->root, "requirements", TR_JSON_OBJECT),
                      "dependency.");
    tr_draft_settings(p->ledger, p->doc, tr_json_get(p->root, "env_vars", TR_JSON_OBJECT), "env.");
    tr_draft_setting(p->ledger, "python", tr_json_string_in(environment, "python"));
    tr_draft_setting(p->ledger, TR_MACHINE, tr_json_string_in(environment, "machine"));
}

static void import_benchmark(const parser *p, const char *name, const tr_json *result)
{
    const tr_json *description = tr_json_get(p->described, name, TR_JSON_OBJECT),
                  *values = part_of(p, result, "result"), *lists = part_of(p, result, "params"),
                  *version = part_of(p, result, "version"),
                  *started = part_of(p, result, "started_at");
    tr_stamp stamp = TR_NO_STAMP;
    stamp.commit = tr_json_string_in(p->root, "commit_hash");
    stamp.lineage.committed = tr_json_number_in(p->root, "date") / 1000;
    stamp.date = started && started->type == TR_JSON_NUMBER ? started->number / 1000
                                                            : stamp.lineage.committed;
    stamp.date = tr_is_date(stamp.date) ? stamp.date : NAN;
    if (!values)
        return;
    size_t index = 0;
    const tr_json *end = tr_json_next(values);
    for (const tr_json *value = values + (values->type == TR_JSON_ARRAY); value < end;
         value = tr_json_next(value), index++) {
        if (value->type == TR_JSON_NUMBER && isnan(value->number)) /* skipped */
            continue;
        draft_environment(p);
        draft_parameters(p, lists, tr_json_get(description, "param_names", TR_JSON_ARRAY), index);
        tr_draft_setting(p->ledger, TR_BENCHMARK, name);
        if (version && version->type == TR_JSON_STRING) {
            g_autofree char *start =
                g_utf8_substring(version->string, 0, MIN(g_utf8_strlen(version->string, -1), 12));
            tr_draft_setting(p->ledger, TR_BENCHMARK_VERSION, start);
        }
        if (value->type != TR_JSON_NUMBER) {
            tr_draft_failure(p->ledger, tr_describe_ending(false, NAN, NAN, NULL));
            continue;
        }
        tr_draft_gauge(p->ledger, gauge_of(name, description), value->number, NULL, 0);
        tr_draft_commit(p->ledger, stamp, NULL);
    }
}

static bool import_asv(tr_ledger *ledger, tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error),
                  *results = tr_json_get(root, "results", TR_JSON_OBJECT);
    if (!results)
        return root && tr_fail_other_json(error, source, "results");
    g_autofree char *folder = g_path_get_dirname(source->path),
                    *path = g_build_filename(folder, "..", "benchmarks.json", NULL);
    g_autoptr(tr_stream) in =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? tr_stream_open(path, NULL, NULL) : NULL;
    g_autoptr(tr_json_doc) described = in ? tr_json_read(in, error) : NULL;
    if (in && !described)
        return false;
    parser p = {ledger, source->doc, root, tr_json_get(root, "result_columns", TR_JSON_ARRAY),
                described ? tr_json_root(described) : NULL};
    size_t failures = ledger->failures->len;
    TR_JSON_EACH (name, results)
        import_benchmark(&p, name->string, name + 1);
    if (ledger->failures->len > failures)
        tr_note(source->notes, "left out the benchmarks that failed");
    return true;
}

static bool read_asv(tr_source *source, GError **error)
{
    return tr_read_harness(source, import_asv, NULL, error);
}

static bool sniff_asv(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "commit_hash") && tr_head_has_key(head, '{', "params") &&
           tr_head_has_key(head, '{', "results");
}

const tr_reader tr_reader_asv = {.name = "asv",
                                 .holds = "a result of asv",
                                 .sniff = sniff_asv,
                                 .read = read_asv,
                                 .import = import_asv};
