#include "formats/results/own.h"

#include "formats/results/importers.h"

static bool draft_metric(tr_ledger *ledger, const tr_json_doc *doc, const tr_json *metric,
                         size_t regions, GError **error)
{
    const tr_json *list = tr_json_get(metric, "regions", TR_JSON_ARRAY),
                  *minor = tr_json_get(metric, "minor", TR_JSON_BOOL);
    tr_gauge gauge = {tr_json_string_in(metric, "name"), tr_json_string_in(metric, "unit"),
                      .is_minor = minor && minor->number != 0};
    if (!gauge.name || (list && list->items.count != regions))
        return tr_json_fail(error, doc, metric,
                            "expected a 'name', and a value for each of the %zu regions", regions);
    for (int better = 0; TR_BETTER_WORDS[better]; better++)
        gauge.better = g_strcmp0(tr_json_string_in(metric, "better"), TR_BETTER_WORDS[better]) == 0
                           ? (tr_better)better
                           : gauge.better;
    g_autofree double *values = g_new(double, regions + 1);
    size_t count = 0;
    if (list)
        TR_JSON_EACH (value, list)
            values[count++] = value->type == TR_JSON_NUMBER ? value->number : NAN;
    tr_draft_gauge(ledger, gauge, tr_json_number_in(metric, "value"), values, count);
    return true;
}

static bool draft_result(tr_ledger *ledger, const tr_json_doc *doc, const tr_json *result,
                         GError **error)
{
    const tr_json *regions = tr_json_get(result, "regions", TR_JSON_ARRAY),
                  *metrics = tr_json_get(result, "metrics", TR_JSON_ARRAY);
    size_t count = 0;
    if (!metrics)
        return tr_json_fail(error, doc, result, "expected a list of 'metrics'");
    tr_draft_settings(ledger, doc, tr_json_get(result, "settings", TR_JSON_OBJECT), "");
    if (regions)
        TR_JSON_EACH (region, regions) {
            double parent = tr_json_number_in(region, "parent");
            if (!tr_json_string_in(region, "name") || parent < 0 || parent >= (double)count++)
                return tr_json_fail(
                    error, doc, region,
                    "expected a 'name', and an earlier region or null as the 'parent'");
            tr_draft_region(ledger, isnan(parent) ? TR_NO_NODE : (tr_node)parent,
                            tr_json_string_in(region, "name"));
        }
    TR_JSON_EACH (metric, metrics)
        if (!draft_metric(ledger, doc, metric, count, error))
            return false;
    return true;
}

static bool import_own_results(tr_ledger *ledger, tr_source *source, GError **error)
{
    const tr_json *root = tr_source_json(source, error),
                  *results = tr_json_get(root, "results", TR_JSON_ARRAY);
    if (!root || !tr_check_version(source->doc, TR_RESULTS_VERSION, error))
        return false;
    double date = tr_json_date_in(root, "date");
    const tr_json *provisional = tr_json_get(root, "provisional", TR_JSON_BOOL);
    g_autofree char *parents = tr_json_joined_in(root, "parents", " ");
    tr_stamp stamp = {tr_json_string_in(root, "commit"),
                      isnan(date) ? tr_json_date_in(root, "added") : date,
                      {tr_json_date_in(root, "committed"), tr_json_number_in(root, "depth")},
                      provisional && provisional->number != 0,
                      parents};
    if (!stamp.commit || !results)
        return tr_json_fail(error, source->doc, root,
                            "expected a 'commit' and a list of 'results'");
    TR_JSON_EACH (result, results)
        if (!draft_result(ledger, source->doc, result, error) ||
            !tr_draft_commit(ledger, stamp, error))
            return false;
    return true;
}

static bool sniff_own_results(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_head_has_key(head, '{', "format") && tr_str_holds(head, "\"" TR_RESULTS_FORMAT "\"");
}

const tr_reader tr_reader_own_results = {
    .holds = "a file of stored results", .sniff = sniff_own_results, .import = import_own_results};
