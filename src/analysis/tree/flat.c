#include "analysis/tree/flat.h"

#include "analysis/tree/listing.h"

tr_table *tr_flat_table(const tr_study *study, const GArray *measures, const GPtrArray *groups,
                        size_t top)
{
    const tr_measure *first = &g_array_index(measures, tr_measure, 0);
    tr_measure exclusive = tr_measure_in_view(*first, TR_VIEW_EXCLUSIVE);
    bool has_whole = tr_measure_adds_up(first, study);
    tr_table *table = tr_table_new(NULL);
    tr_table_column(table,
                    (tr_heading){.name = "run", .type = TR_CELL_TEXT, .detail = groups->len == 1});
    tr_table_column(table, (tr_heading){.name = "name", .type = TR_CELL_TEXT});
    tr_table_column(table,
                    (tr_heading){.name = "share", .type = TR_CELL_SHARE, .detail = !has_whole});
    tr_table_metric_columns(table, study, measures);

    for (size_t g = 0; g < groups->len; g++) {
        const tr_group *group = groups->pdata[g];
        g_autoptr(GArray) nodes = tr_group_nodes(group);
        g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
        for (size_t m = 0; m < measures->len; m++)
            g_ptr_array_add(columns,
                            tr_group_means(group, nodes, &g_array_index(measures, tr_measure, m)));
        g_autofree double *own = tr_group_means(group, nodes, &exclusive);
        double whole = NAN;
        for (size_t n = 0; has_whole && n < nodes->len; n++)
            whole = tr_add_present(whole, own[n]);
        double on_gpus = tr_group_on_devices(group, &exclusive);
        whole -= on_gpus;

        size_t start = tr_table_rows(table);
        for (size_t n = 0; n < nodes->len; n++) {
            tr_table_text(table, tr_table_keep(table, group->label));
            tr_table_text(table, study->tree->name[g_array_index(nodes, tr_node, n)]);
            tr_table_number(table,
                            tr_shown_share(((double *)columns->pdata[0])[n] / whole, on_gpus > 0));
            for (size_t m = 0; m < columns->len; m++)
                tr_table_number(table, ((double *)columns->pdata[m])[n]);
        }
        tr_table_rank(table, start, tr_measure_name(first, study), false, top);
    }
    return table;
}
