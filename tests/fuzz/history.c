/* Reads the input as results and as a comparison, and makes of them all that the commands do. */
#include "analysis/compare/recorded.h"
#include "analysis/compare/views.h"
#include "analysis/history/views.h"
#include "formats/results/comparison.h"
#include "one_file.h"
#include "report/history/export.h"

void use_file(const char *path)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    tr_history_query query = {.metrics = none, .ignored_keys = none, .with_provisional = true};
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    g_autoptr(tr_history) history = tr_history_read(&path, 1, NULL, &query, NULL, NULL);
    if (history) {
        tr_table_free(tr_changes_table(history, (tr_step_filter){0}, true, NULL));
        tr_export_elasticsearch(sink, history);
    }
    g_autoptr(tr_comparison) comparison = tr_read_comparison(path, NULL);
    comparison = comparison ? comparison
                            : tr_compare_recorded((const char *[]){path, path}, NULL, &query, 0.05,
                                                  NULL, NULL);
    if (comparison) {
        g_free(tr_comparison_markdown(comparison, NULL, 2000));
        tr_chart_free(tr_comparison_chart(comparison));
    }
}
