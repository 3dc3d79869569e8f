#include "report/history/export.h"

#include "analysis/history/views.h"
#include "ops/inputs/history.h"
#include "store/store.h"

enum { BY_EXTENSION, LINES, CSV, JSON, ELASTICSEARCH, GINKGO };

typedef struct {
    tr_query_options query;
    int format;
} options;

typedef struct {
    const tr_history *history;
} result;

static const tr_option own_options[] = {
    {"format", "lines|csv|json|elasticsearch|ginkgo",
     "what to write (default: by the extension, else lines)", 'f', TR_OWN(format), .first = LINES},
    TR_OUTPUT_OPTION("write to FILE; for ginkgo, a folder"),
    TR_QUIET_OPTION,
    {0},
};

static bool run(tr_request *r, tr_analysis *a, GError **error)
{
    const options *o = r->options;
    result *made = a->result;
    if (o->format == GINKGO && !r->output.path)
        return tr_fail(error, TR_ERROR_USAGE, "ginkgo's layout is a folder; name it with -o");
    if (o->format != BY_EXTENSION)
        r->output.format = o->format == CSV    ? TR_FORMAT_CSV
                           : o->format == JSON ? TR_FORMAT_JSON
                                               : TR_FORMAT_TEXT;
    made->history = tr_load_history(a, &o->query, true, error);
    return made->history;
}

static bool write_result(const tr_analysis *a, tr_output *out, G_GNUC_UNUSED GError **error)
{
    const result *made = a->result;
    const options *o = a->request->options;
    if (out->style.format != TR_FORMAT_TEXT) {
        g_autoptr(tr_table) table = tr_points_table(made->history);
        tr_output_table(out, table);
    } else if (o->format == ELASTICSEARCH) {
        tr_export_elasticsearch(out->sink, made->history);
    } else {
        tr_export_lines(out->sink, made->history);
    }
    return true;
}

static bool deliver(const tr_analysis *a, GError **error)
{
    const tr_request *r = a->request;
    if (((const options *)r->options)->format != GINKGO)
        return tr_deliver(a, error);
    g_autoptr(GArray) files = tr_export_ginkgo(((const result *)a->result)->history);
    g_autoptr(tr_store) folder = tr_store_open(r->output.path, NULL, false, error);
    return folder && tr_store_put(folder, files, "Update the benchmark results\n", &(size_t){0},
                                  r->notes, error);
}

const tr_op tr_op_history_export = {
    .name = "history export",
    .operands = "STORE | FILE...",
    .summary = "Write every value, for logs, spreadsheets, Elasticsearch or Ginkgo's explorer.",
    .examples = "  treering history export ~/results --no-regions -o results.csv\n"
                "  treering history export ~/results --format elasticsearch > bulk.jsonl\n",
    .sections = {{"Output", own_options}, TR_HISTORY_SECTION},
    .options_size = sizeof(options),
    .result_size = sizeof(result),
    .run = run,
    .write = write_result,
    .deliver = deliver,
};
