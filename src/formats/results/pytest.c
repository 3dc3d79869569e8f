/* pytest-benchmark's JSON. */
#include "formats/results/harness.h"

enum { MAX_SAMPLES = 100 };

/* True if the parameters are all plain, and so say all that the "[...]" of a test's name does. */
static bool has_plain_parameters(const tr_json *parameters)
{
    if (!parameters)
        return false;
    TR_JSON_EACH (key, parameters)
        if (key[1].type == TR_JSON_NULL || key[1].type >= TR_JSON_ARRAY ||
            (key[1].type == TR_JSON_STRING && g_str_has_prefix(key[1].string, "UNSERIALIZABLE")))
            return false;
    return true;
}

/* The rounds, if the file has them all. Many rounds become fewer means of neighbours. */
static GArray *samples_of(const tr_json *stats)
{
    const tr_json *data = tr_json_get(stats, "data", TR_JSON_ARRAY);
    size_t count = data ? data->items.count : 0, samples = MIN(count, MAX_SAMPLES);
    bool is_whole = count > 0 && data->items.span == count + 1 &&
                    tr_json_number_in(stats, "rounds") == (double)count;
    for (size_t i = 0; is_whole && i < count; i++)
        is_whole = data[1 + i].type == TR_JSON_NUMBER;
    GArray *means = g_array_new(false, false, sizeof(double));
    for (size_t s = 0; is_whole && s < samples; s++) {
        size_t first = s * count / samples, end = (s + 1) * count / samples;
        double mean = 0;
        for (size_t i = first; i < end; i++)
            mean += data[1 + i].number / (double)(end - first);
        g_array_append_val(means, mean);
    }
    if (!is_whole)
        g_array_append_vals(means, &(double){tr_json_number_in(stats, "mean")}, 1);
    return means;
}

static tr_stamp stamp_of(const tr_json *root)
{
    const tr_json *commit = tr_json_get(root, "commit_info", TR_JSON_OBJECT),
                  *dirty = tr_json_get(commit, "dirty", TR_JSON_BOOL);
    const char *id = tr_json_string_in(commit, "id");
    tr_stamp stamp = TR_NO_STAMP;
    stamp.commit = id && *id && !id[strspn(id, "0123456789abcdef")] ? id : NULL;
    stamp.date = tr_json_date_in(root, "datetime");
    stamp.lineage.committed = tr_json_date_in(commit, "time");
    stamp.is_provisional = dirty && dirty->number != 0;
    return stamp;
}

static bool import_pytest(tr_ledger *ledger, tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error),
                  *tests = tr_json_get(root, "benchmarks", TR_JSON_ARRAY);
    if (!tests)
        return root && tr_fail_other_json(error, source, "benchmarks");
    tr_stamp stamp = stamp_of(root);
    TR_JSON_EACH (test, tests) {
        const char *full = tr_json_string_in(test, "fullname");
        const tr_json *stats = tr_json_get(test, "stats", TR_JSON_OBJECT),
                      *parameters = tr_json_get(test, "params", TR_JSON_OBJECT);
        if (!full || isnan(tr_json_number_in(stats, "mean")))
            return tr_json_fail(error, source->doc, test,
                                "expected a 'fullname', and 'stats' with a 'mean'");
        parameters = has_plain_parameters(parameters) ? parameters : NULL;
        g_autofree char *name = g_strndup(full, parameters ? strcspn(full, "[") : strlen(full));
        g_autoptr(GArray) samples = samples_of(stats);
        for (size_t i = 0; i < samples->len; i++) {
            tr_draft_settings(ledger, source->doc, parameters, "");
            tr_draft_setting(ledger, TR_BENCHMARK, name);
            tr_draft_setting(
                ledger, TR_MACHINE,
                tr_json_string_in(tr_json_get(root, "machine_info", TR_JSON_OBJECT), "node"));
            tr_draft_gauge(ledger, tr_guess_gauge("time", "s"), g_array_index(samples, double, i),
                           NULL, 0);
            tr_draft_commit(ledger, stamp, NULL);
        }
    }
    return true;
}

static bool read_pytest(tr_source *source, GError **error)
{
    return tr_read_harness(source, import_pytest, NULL, error);
}

static bool sniff_pytest(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "machine_info") && tr_head_has_key(head, '{', "benchmarks");
}

const tr_reader tr_reader_pytest_benchmark = {.name = "pytest-benchmark",
                                              .holds = "the output of pytest-benchmark",
                                              .sniff = sniff_pytest,
                                              .read = read_pytest,
                                              .import = import_pytest};
