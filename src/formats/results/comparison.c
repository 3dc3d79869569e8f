#include "formats/results/comparison.h"

#include "base/json_writer.h"
#include "base/secrets.h"
#include "formats/json_profile.h"

#define FORMAT "treering-comparison"
enum { VERSION = 1 };

static void put_judgement(tr_json_writer *w, const tr_judgement *j)
{
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "benchmark", j->benchmark);
    tr_json_put_text(w, "metric", j->metric);
    tr_json_put_text(w, "unit", j->unit);
    tr_json_put_text(w, "better", TR_BETTER_WORDS[j->better]);
    tr_json_put_text(w, "verdict", TR_VERDICT_WORDS[j->verdict]);
    tr_json_put_text(w, "reason", j->reason);
    tr_json_put_number(w, "old", j->values[TR_OLD]);
    tr_json_put_number(w, "new", j->values[TR_NEW]);
    tr_json_put_number(w, "change", j->change);
    tr_json_put_number(w, "low", j->low);
    tr_json_put_number(w, "high", j->high);
    tr_json_put_number(w, "p_value", j->p);
    tr_json_put_text(w, "test", TR_TEST_WORDS[j->test]);
    tr_json_put_number(w, "old_runs", j->runs[TR_OLD]);
    tr_json_put_number(w, "new_runs", j->runs[TR_NEW]);
    tr_json_open(w, "regions", '[');
    for (size_t i = 0; i < j->culprits->len; i++) {
        const tr_culprit *c = &g_array_index(j->culprits, tr_culprit, i);
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "region", c->path);
        tr_json_put_number(w, "old", c->values[TR_OLD]);
        tr_json_put_number(w, "new", c->values[TR_NEW]);
        tr_json_put_number(w, "share", c->share);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

void tr_write_comparison(tr_sink *out, const tr_comparison *comparison)
{
    tr_json_writer *w = &(tr_json_writer){.out = out->text};
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "format", FORMAT);
    tr_json_put_number(w, "version", VERSION);
    tr_json_put_text(w, "old", comparison->names[TR_OLD]);
    tr_json_put_text(w, "new", comparison->names[TR_NEW]);
    tr_json_put_number(w, "threshold", comparison->threshold);
    tr_json_put_flag(w, "paired", comparison->is_paired);
    tr_json_open(w, "benchmarks", '[');
    for (size_t i = 0; i < comparison->judgements->len; i++)
        put_judgement(w, tr_judgement_at(comparison, i));
    tr_json_close(w, ']');
    tr_json_open(w, "notes", '[');
    for (size_t i = 0; i < comparison->notes->len; i++)
        tr_json_put_text(w, NULL, comparison->notes->pdata[i]);
    tr_json_close(w, ']');
    tr_json_close(w, '}');
}

bool tr_is_comparison(tr_str head)
{
    return tr_head_has_key(head, '{', "format") && tr_str_holds(head, "\"" FORMAT "\"");
}

static const char *text_in(const tr_json *object, const char *key)
{
    const char *text = tr_json_string_in(object, key);
    return text ? text : "";
}

static double finite_in(const tr_json *object, const char *key)
{
    double number = tr_json_number_in(object, key);
    return isfinite(number) ? number : NAN;
}

static bool read_judgement(tr_comparison *c, const tr_json_doc *doc, const tr_json *item,
                           GError **error)
{
    tr_judgement *j = tr_comparison_add(c, text_in(item, "benchmark"), text_in(item, "metric"),
                                        text_in(item, "unit"));
    j->reason = tr_redact(tr_json_string_in(item, "reason"));
    j->verdict = TR_FAILED;
    while (j->verdict < TR_VERDICTS &&
           strcmp(text_in(item, "verdict"), TR_VERDICT_WORDS[j->verdict]) != 0)
        j->verdict++;
    if (j->verdict == TR_VERDICTS)
        return tr_json_fail(error, doc, item, "a benchmark has no known verdict");
    if (strcmp(text_in(item, "better"), TR_BETTER_WORDS[TR_BETTER_HIGHER]) == 0)
        j->better = TR_BETTER_HIGHER;
    j->values[TR_OLD] = finite_in(item, "old");
    j->values[TR_NEW] = finite_in(item, "new");
    tr_judgement_set_change(j, finite_in(item, "change"));
    j->low = finite_in(item, "low");
    j->high = finite_in(item, "high");
    j->p = finite_in(item, "p_value");
    for (tr_test_kind test = TR_TEST_RANKS; test < TR_TESTS; test++)
        if (strcmp(text_in(item, "test"), TR_TEST_WORDS[test]) == 0)
            j->test = test;
    j->runs[TR_OLD] = finite_in(item, "old_runs");
    j->runs[TR_NEW] = finite_in(item, "new_runs");
    const tr_json *regions = tr_json_get(item, "regions", TR_JSON_ARRAY);
    if (regions)
        TR_JSON_EACH (region, regions) {
            tr_culprit culprit = {g_strdup(text_in(region, "region")),
                                  {finite_in(region, "old"), finite_in(region, "new")},
                                  finite_in(region, "share")};
            g_array_append_val(j->culprits, culprit);
        }
    return true;
}

static bool check_head(const tr_json_doc *doc, const char *path, GError **error)
{
    const tr_json *root = tr_json_root(doc),
                  *items = tr_json_get(root, "benchmarks", TR_JSON_ARRAY);
    if (strcmp(text_in(root, "format"), FORMAT) != 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: not a comparison; `treering compare -o FILE.json` writes one", path);
    if (!tr_check_version(doc, VERSION, error))
        return false;
    return (items && items->items.count > 0 && finite_in(root, "threshold") >= 0) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "%s: the comparison lacks its benchmarks or its threshold", path);
}

tr_comparison *tr_read_comparison(const char *path, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    g_autoptr(tr_json_doc) doc = tr_json_read(in, error);
    if (!doc || !check_head(doc, path, error))
        return NULL;
    const tr_json *root = tr_json_root(doc), *paired = tr_json_get(root, "paired", TR_JSON_BOOL),
                  *items = tr_json_get(root, "benchmarks", TR_JSON_ARRAY);
    g_autoptr(tr_comparison) c =
        tr_comparison_new(text_in(root, "old"), text_in(root, "new"), finite_in(root, "threshold"),
                          paired && paired->number != 0);
    TR_JSON_EACH (item, items)
        if (!read_judgement(c, doc, item, error))
            return NULL;
    const tr_json *notes = tr_json_get(root, "notes", TR_JSON_ARRAY);
    if (notes)
        TR_JSON_EACH (note, notes)
            if (note->type == TR_JSON_STRING)
                tr_comparison_note(c, note->string);
    tr_comparison_sort(c);
    return g_steal_pointer(&c);
}
