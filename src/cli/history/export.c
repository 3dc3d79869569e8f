#include "report/history/export.h"

#include "analysis/history/views.h"
#include "cli/history/query.h"
#include "store/store.h"

enum { BY_EXTENSION, LINES, CSV, JSON, ELASTICSEARCH, GINKGO };
static int format;

static const cli_option options[] = {
    {"format", "lines|csv|json|elasticsearch|ginkgo",
     "what to write (default: by the extension, else lines)", 'f', .choice = &format,
     .first = LINES},
    CLI_OUTPUT_OPTION("write to FILE; for ginkgo, a folder"),
    CLI_QUIET_OPTION,
    {0},
};

static bool write_folder(const tr_history *history, tr_notes *notes, GError **error)
{
    g_autoptr(GArray) files = tr_export_ginkgo(history);
    g_autoptr(tr_store) folder = tr_store_open(cli_output.path, NULL, false, error);
    return folder && tr_store_put(folder, files, "Update the benchmark results\n", &(size_t){0},
                                  notes, error);
}

static bool run(GPtrArray *inputs, tr_notes *notes, GError **error)
{
    if (format == GINKGO && !cli_output.path)
        return tr_fail(error, TR_ERROR_USAGE, "ginkgo's layout is a folder; name it with -o");
    g_autoptr(tr_history) history = cli_load_history(inputs, true, notes, error);
    if (!history || format == GINKGO)
        return history && write_folder(history, notes, error);
    if (format != BY_EXTENSION)
        cli_output.format = format == CSV    ? TR_FORMAT_CSV
                            : format == JSON ? TR_FORMAT_JSON
                                             : TR_FORMAT_TEXT;
    cli_page page = cli_page_open();
    g_autoptr(tr_table) table =
        page.style.format != TR_FORMAT_TEXT ? tr_points_table(history) : NULL;
    if (table)
        tr_render_table(page.sink, table, page.style);
    else
        (format == ELASTICSEARCH ? tr_export_elasticsearch : tr_export_lines)(page.sink, history);
    return cli_page_close(page, error);
}

const cli_command cli_history_export = {
    .name = "history export",
    .operands = "STORE | FILE...",
    .summary = "Write every value, for logs, spreadsheets, Elasticsearch or Ginkgo's explorer.",
    .examples = "  treering history export ~/results --no-regions -o results.csv\n"
                "  treering history export ~/results --format elasticsearch > bulk.jsonl\n",
    .sections = {{"Output", options}, {"Selection", cli_history_options}},
    .run = run,
};
