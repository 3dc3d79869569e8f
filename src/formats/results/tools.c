/* The JSON of Google Benchmark, hyperfine, Bencher and github-action-benchmark. */
#include "base/date.h"
#include "base/number.h"
#include "base/secrets.h"
#include "base/text.h"
#include "formats/results/harness.h"

static const tr_json *list_in(tr_source *source, const tr_json *object, const char *key,
                              GError **error)
{
    const tr_json *list = tr_json_get(object, key, TR_JSON_ARRAY);
    if (object && !list)
        (void)tr_json_fail(error, source->doc, object, "expected a list of '%s'", key);
    return list;
}

static bool is_set(const tr_json *object, const char *key)
{
    const tr_json *flag = tr_json_get(object, key, TR_JSON_BOOL);
    return flag && flag->number != 0;
}

static bool draft_iteration(tr_ledger *ledger, tr_source *source, const tr_json *row,
                            const char *name, GError **error)
{
    static GRegex *known;
    const char *unit = tr_json_string_in(row, "time_unit");
    if (!name || !unit || isnan(tr_json_number_in(row, "real_time")))
        return tr_json_fail(error, source->doc, row,
                            "expected a 'name', a 'real_time' and a 'time_unit'");
    tr_draft_gauge(ledger, tr_guess_gauge("time", unit), tr_json_number_in(row, "real_time"), NULL,
                   0);
    TR_JSON_EACH (key, row) {
        if (key[1].type != TR_JSON_NUMBER ||
            tr_text_matches(&known, "_index$|^(repetitions|threads|iterations|real_time)$",
                            key->string))
            continue;
        tr_gauge gauge =
            tr_guess_gauge(key->string, strcmp(key->string, "cpu_time") == 0 ? unit : "");
        gauge.is_minor = true;
        tr_draft_gauge(ledger, gauge, key[1].number, NULL, 0);
    }
    return true;
}

/* Aggregates are no samples; but where a benchmark has nothing else, its median is taken. */
static bool import_google_benchmark(tr_ledger *ledger, tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error),
                  *rows = list_in(source, root, "benchmarks", error),
                  *context = tr_json_get(root, "context", TR_JSON_OBJECT);
    g_autoptr(GHashTable) sampled = g_hash_table_new(g_str_hash, g_str_equal);
    tr_stamp stamp = TR_NO_STAMP;
    stamp.date = tr_json_date_in(context, "date");
    if (!rows)
        return false;
    TR_JSON_EACH (row, rows) {
        const char *aggregate = tr_json_string_in(row, "aggregate_name"),
                   *name = tr_json_string_in(row, "run_name");
        name = name ? name : tr_json_string_in(row, "name");
        bool has_failed = is_set(row, "error_occurred");
        if (name && (has_failed || is_set(row, "skipped")))
            tr_note(source->notes, "left out %s, which failed or was skipped", name);
        if (name && !has_failed &&
            (is_set(row, "skipped") || (aggregate && (strcmp(aggregate, "median") != 0 ||
                                                      g_hash_table_contains(sampled, name)))))
            continue;
        tr_draft_setting(ledger, TR_BENCHMARK, name);
        tr_draft_setting(ledger, TR_MACHINE, tr_json_string_in(context, "host_name"));
        if (name && has_failed) {
            tr_draft_failure(ledger, tr_describe_ending(false, NAN, NAN,
                                                        tr_json_string_in(row, "error_message")));
            continue;
        }
        if (!draft_iteration(ledger, source, row, name, error))
            return false;
        tr_draft_commit(ledger, stamp, NULL);
        g_hash_table_add(sampled, (char *)name);
    }
    return true;
}

static const tr_json *next_number(const tr_json *list, size_t index)
{
    return list && index < list->items.count && list->items.span == list->items.count + 1 &&
                   list[1 + index].type == TR_JSON_NUMBER
               ? &list[1 + index]
               : NULL;
}

/* Two commands of one file are two benchmarks, even if they differ only in what is hidden. `names`
 * owns the result, and leads from each name to its command. */
static const char *name_command(GHashTable *names, const char *command)
{
    g_autofree char *clean = tr_redact(command);
    char *name = g_strdup(clean);
    for (int n = 2; g_hash_table_contains(names, name) &&
                    strcmp(g_hash_table_lookup(names, name), command) != 0;
         n++) {
        g_free(name);
        name = g_strdup_printf("%s (%d)", clean, n);
    }
    g_hash_table_replace(names, name, (char *)command);
    return name;
}

static bool import_hyperfine(tr_ledger *ledger, tr_source *source, GError **error)
{
    const tr_json *results = list_in(source, tr_source_json(source, error), "results", error);
    if (!results)
        return false;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TR_JSON_EACH (result, results) {
        const char *command = tr_json_string_in(result, "command");
        const tr_json *times = tr_json_get(result, "times", TR_JSON_ARRAY),
                      *codes = tr_json_get(result, "exit_codes", TR_JSON_ARRAY), *time = NULL;
        if (!command || !next_number(times, 0))
            return tr_json_fail(error, source->doc, result, "expected a 'command' and its 'times'");
        const char *name = name_command(names, command);
        for (size_t run = 0; (time = next_number(times, run)); run++) {
            const tr_json *code = next_number(codes, run),
                          *memory = next_number(
                              tr_json_get(result, "memory_usage_byte", TR_JSON_ARRAY), run);
            tr_draft_settings(ledger, source->doc,
                              tr_json_get(result, "parameters", TR_JSON_OBJECT), "");
            tr_draft_setting(ledger, TR_BENCHMARK, name);
            if (codes && (!code || code->number != 0)) {
                tr_note(source->notes, "left out the failed runs of '%s'", name);
                tr_draft_failure(ledger,
                                 tr_describe_ending(false, code ? code->number : NAN, NAN, NULL));
                continue;
            }
            tr_draft_gauge(ledger, tr_guess_gauge("time", "s"), time->number, NULL, 0);
            if (memory)
                tr_draft_gauge(ledger,
                               (tr_gauge){"peak_memory", "B", TR_BETTER_LOWER, .is_minor = true},
                               memory->number, NULL, 0);
            tr_draft_commit(ledger, TR_NO_STAMP, NULL);
        }
    }
    return true;
}

static bool import_bencher(tr_ledger *ledger, tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error);
    if (!root)
        return false;
    TR_JSON_EACH (name, root) {
        if (name[1].type != TR_JSON_OBJECT)
            return tr_json_fail(error, source->doc, name, "expected an object of measures");
        TR_JSON_EACH (measure, name + 1) {
            if (!tr_json_get(measure + 1, "value", TR_JSON_NUMBER))
                return tr_json_fail(error, source->doc, measure,
                                    "expected a number as the 'value'");
            const char *unit = g_ascii_strcasecmp(measure->string, "latency") == 0 ? "ns" : "";
            tr_draft_gauge(ledger, tr_guess_gauge(measure->string, unit),
                           tr_json_number_in(measure + 1, "value"), NULL, 0);
        }
        tr_draft_setting(ledger, TR_BENCHMARK, name->string);
        tr_draft_commit(ledger, TR_NO_STAMP, NULL);
    }
    return true;
}

static bool import_action_run(tr_ledger *ledger, tr_source *source, const char *suite,
                              const tr_json *run, GError **error)
{
    const tr_json *commit = tr_json_get(run, "commit", TR_JSON_OBJECT),
                  *benches = list_in(source, run, "benches", error);
    const char *tool = tr_json_string_in(run, "tool");
    tr_stamp stamp = TR_NO_STAMP;
    stamp.commit = tr_json_string_in(commit, "id");
    stamp.date = tr_json_number_in(run, "date") / 1000;
    if (!benches)
        return false;
    if (!stamp.commit || !tr_is_date(stamp.date))
        return tr_json_fail(error, source->doc, run,
                            "expected a 'commit' with an 'id', and a 'date'");
    TR_JSON_EACH (bench, benches) {
        const char *name = tr_json_string_in(bench, "name"),
                   *text = tr_json_string_in(bench, "value"),
                   *given = tr_json_string_in(bench, "unit");
        double value = tr_json_number_in(bench, "value");
        if (!name || (isnan(value) && !(text && tr_parse_number(tr_str_of(text), &value))))
            return tr_json_fail(error, source->doc, bench,
                                "expected a 'name' and a number as the 'value'");
        g_autofree char *unit = g_strdup(given ? given : ""),
                        *stem = g_strndup(unit, strcspn(unit, "/"));
        bool is_time = tr_unit_seconds(stem) > 0; /* "ns/iter" */
        tr_gauge gauge = tr_guess_gauge(is_time ? "time" : "value", is_time ? stem : unit);
        gauge.better = g_strcmp0(tool, "customBiggerIsBetter") == 0    ? TR_BETTER_HIGHER
                       : g_strcmp0(tool, "customSmallerIsBetter") == 0 ? TR_BETTER_LOWER
                                                                       : gauge.better;
        tr_draft_setting(ledger, "suite", suite);
        tr_draft_setting(ledger, TR_BENCHMARK, name);
        tr_draft_gauge(ledger, gauge, value, NULL, 0);
        tr_draft_commit(ledger, stamp, NULL);
    }
    return true;
}

/* It is JSON after "window.BENCHMARK_DATA = ". That is blanked, so that errors name the right
 * place. */
static bool import_action_data(tr_ledger *ledger, tr_source *source, GError **error)
{
    tr_str text;
    if (!tr_stream_rest(source->in, &text, error))
        return false;
    g_autofree char *json = g_memdup2(text.at, text.size + TR_STREAM_PADDING);
    for (char *at = json; *at && *at != '{'; at++)
        *at = *at == '\n' ? '\n' : ' ';
    while (text.size > 0 && (json[text.size - 1] == ';' || g_ascii_isspace(json[text.size - 1])))
        text.size--;
    g_clear_pointer(&source->doc, tr_json_free);
    source->doc = tr_json_parse((tr_str){json, text.size}, source->path, error);
    const tr_json *root = source->doc ? tr_json_root(source->doc) : NULL,
                  *suites = tr_json_get(root, "entries", TR_JSON_OBJECT);
    if (!suites)
        return root && tr_json_fail(error, source->doc, root, "expected an object of 'entries'");
    TR_JSON_EACH (suite, suites) {
        if (suite[1].type != TR_JSON_ARRAY)
            return tr_json_fail(error, source->doc, suite, "expected a list of runs");
        TR_JSON_EACH (run, suite + 1)
            if (!import_action_run(ledger, source, suite->string, run, error))
                return false;
    }
    return true;
}

/* "BM_fill/1024/n:8/threads:4/real_time" has the parameters arg, n and threads. */
static char *name_family(const tr_ledger *ledger G_GNUC_UNUSED, const tr_setup *setup,
                         tr_metadata *parameters)
{
    static GRegex *how_timed;
    g_auto(GStrv) parts = g_strsplit(tr_setup_get(setup, TR_BENCHMARK), "/", -1);
    GString *family = g_string_new(parts[0]);
    size_t unnamed = 0;
    for (char **part = parts + 1; *part; part++) {
        const char *colon = strrchr(*part, ':'), *value = colon ? colon + 1 : *part;
        double number = 0;
        if (!tr_parse_number(tr_str_of(value), &number) ||
            tr_text_matches(&how_timed, "^(iterations|repeats|min_(warmup_)?time):", *part)) {
            g_string_append_printf(family, "/%s", *part);
            continue;
        }
        g_autofree char *key = colon           ? g_strndup(*part, (size_t)(colon - *part))
                               : unnamed++ > 0 ? g_strdup_printf("arg%zu", unnamed)
                                               : g_strdup("arg");
        tr_metadata_add_written(parameters, key, value);
    }
    return g_string_free(family, false);
}

static bool read_google_benchmark(tr_source *source, GError **error)
{
    return tr_read_harness(source, import_google_benchmark, name_family, error);
}

static bool sniff_google_benchmark(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "context") && tr_head_has_key(head, '{', "benchmarks");
}

const tr_reader tr_reader_google_benchmark = {.name = "google-benchmark",
                                              .holds = "the output of Google Benchmark",
                                              .sniff = sniff_google_benchmark,
                                              .read = read_google_benchmark,
                                              .import = import_google_benchmark};

/* The command with "{n}" wherever it has the value of the parameter n. */
static char *put_back_parameters(const tr_setup *setup)
{
    GString *name = g_string_new(NULL);
    const GArray *settings = setup->run->metadata.entries;
    for (const char *at = tr_setup_get(setup, TR_BENCHMARK); *at;) {
        const tr_meta *found = NULL;
        for (size_t i = 0; i < settings->len; i++) {
            const tr_meta *meta = &g_array_index(settings, tr_meta, i);
            if (strcmp(meta->key, TR_BENCHMARK) != 0 && *meta->text &&
                g_str_has_prefix(at, meta->text) &&
                (!found || strlen(meta->text) > strlen(found->text)))
                found = meta;
        }
        if (found)
            g_string_append_printf(name, "{%s}", found->key);
        else
            g_string_append_c(name, *at);
        at += found ? strlen(found->text) : 1;
    }
    return g_string_free(name, false);
}

static size_t count_fields(const char *name)
{
    size_t count = 0;
    for (; *name; name++)
        count += *name == '{';
    return count;
}

static bool fits(const char *name, const tr_setup *setup)
{
    g_autoptr(GString) command = g_string_new(name);
    const GArray *settings = setup->run->metadata.entries;
    for (size_t i = 0; i < settings->len; i++) {
        const tr_meta *meta = &g_array_index(settings, tr_meta, i);
        g_autofree char *field = g_strconcat("{", meta->key, "}", NULL);
        g_string_replace(command, field, meta->text, 0);
    }
    return strcmp(command->str, tr_setup_get(setup, TR_BENCHMARK)) == 0;
}

/* A value may be in a command by chance, as 1 is in "gzip -1 file1". Of the names that the file's
 * commands suggest, the right one fits this command and has the fewest parameters. */
static char *name_scan(const tr_ledger *ledger, const tr_setup *setup,
                       tr_metadata *parameters G_GNUC_UNUSED)
{
    enum { MAX_TRIED = 64 };
    char *best = put_back_parameters(setup);
    for (size_t i = 0; i < MIN(ledger->setups->len, MAX_TRIED); i++) {
        char *other = put_back_parameters(ledger->setups->pdata[i]);
        bool is_better = count_fields(other) > 0 && count_fields(other) < count_fields(best) &&
                         fits(other, setup);
        g_free(is_better ? best : other);
        best = is_better ? other : best;
    }
    return best;
}

static bool read_hyperfine(tr_source *source, GError **error)
{
    return tr_read_harness(source, import_hyperfine, name_scan, error);
}

static bool sniff_hyperfine(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "results") && tr_head_has_key(head, '{', "command") &&
           (tr_head_has_key(head, '{', "mean") || tr_head_has_key(head, '{', "times"));
}

const tr_reader tr_reader_hyperfine = {.name = "hyperfine",
                                       .holds = "the output of hyperfine",
                                       .sniff = sniff_hyperfine,
                                       .read = read_hyperfine,
                                       .import = import_hyperfine};

static bool sniff_action_data(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_holds(head, "\"entries\"") && tr_str_holds(head, "\"lastUpdate\"");
}

const tr_reader tr_reader_action_data = {.holds = "a history of github-action-benchmark",
                                         .sniff = sniff_action_data,
                                         .import = import_action_data};

static bool sniff_bencher(const char *path G_GNUC_UNUSED, tr_str head)
{
    static GRegex *bencher;
    g_autofree char *start = g_utf8_make_valid(head.at, (gssize)MIN(head.size, 4096));
    return tr_text_matches(
        &bencher,
        "^\\s*(\\{\\s*\"([^\"\\\\]|\\\\.)*+\"\\s*:\\s*){2}\\{\\s*\"(lower_|upper_)?value\"", start);
}

const tr_reader tr_reader_bencher = {
    .holds = "a file in Bencher's format", .sniff = sniff_bencher, .import = import_bencher};
