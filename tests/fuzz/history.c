/* Reads the input as results and as a comparison, and makes of them all that the commands do. */
#include "analysis/compare/recorded.h"
#include "analysis/compare/views.h"
#include "analysis/history/views.h"
#include "formats/results/comparison.h"
#include "one_file.h"
#include "report/compare/markdown.h"
#include "report/history/export.h"
#include "store/read.h"

static tr_comparison *compare_with_itself(const char *path, const tr_history_query *query)
{
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    for (size_t side = 0; side < TR_SIDES; side++)
        if (!tr_read_results(ledger, path, NULL, NULL, NULL))
            return NULL;
    return tr_compare_recorded(ledger, ledger->source / 2 + 1, (const char *[]){path, path}, query,
                               0.05, (tr_scale_target){0}, NULL, NULL);
}

void use_file(const char *path)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    tr_history_query query = {.metrics = none, .ignored_keys = none, .with_provisional = true};
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    g_autoptr(tr_history) history =
        tr_read_results(ledger, path, NULL, NULL, NULL)
            ? tr_history_new(g_steal_pointer(&ledger), &query, NULL, NULL)
            : NULL;
    if (history) {
        tr_table_free(tr_changes_table(history, (tr_step_filter){0}, true, NULL));
        tr_export_elasticsearch(sink, history);
    }
    g_autoptr(tr_comparison) comparison = tr_read_comparison(path, NULL);
    comparison = comparison ? comparison : compare_with_itself(path, &query);
    if (comparison) {
        g_free(tr_comparison_markdown(comparison, NULL, 2000));
        tr_chart_free(tr_comparison_chart(comparison));
    }
}
