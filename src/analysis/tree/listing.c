#include "analysis/tree/listing.h"

void tr_table_metric_columns(tr_table *table, const tr_study *study, const GArray *measures)
{
    for (size_t m = 0; m < measures->len; m++) {
        const tr_measure *measure = &g_array_index(measures, tr_measure, m);
        tr_table_column(table, (tr_heading){.name = tr_measure_name(measure, study),
                                            .group = "metrics",
                                            .unit = measure->metric->unit});
    }
}

static tr_table *start_table(const tr_study *study, bool one_run)
{
    tr_table *table = tr_table_new(study->tree);
    tr_table_column(table, (tr_heading){.name = "run", .type = TR_CELL_TEXT, .detail = one_run});
    tr_table_column(table, (tr_heading){.name = "path", .type = TR_CELL_BRANCH});
    tr_table_column(table, (tr_heading){.name = "name", .type = TR_CELL_TEXT, .detail = true});
    return table;
}

static void start_row(tr_table *table, const char *run, tr_node node)
{
    tr_table_text(table, run);
    tr_table_node(table, node);
    tr_table_text(table, table->tree->name[node]);
}

tr_table *tr_list_runs(const tr_study *study, const GArray *measures)
{
    tr_table *table = start_table(study, study->runs->len == 1);
    tr_table_metric_columns(table, study, measures);
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
        for (size_t m = 0; m < measures->len; m++)
            g_ptr_array_add(columns, tr_measure_rows(&g_array_index(measures, tr_measure, m), run));
        g_autofree tr_node *rows = tr_run_rows_in_order(run);
        for (size_t r = 0; r < run->rows; r++) {
            start_row(table, run->name, run->node[rows[r]]);
            for (size_t m = 0; m < columns->len; m++)
                tr_table_number(table, ((double *)columns->pdata[m])[rows[r]]);
        }
    }
    return table;
}

typedef struct {
    tr_location where;
    size_t measure;
    double value;
} cell;

static int by_location(const void *left, const void *right)
{
    tr_location a = ((const cell *)left)->where, b = ((const cell *)right)->where;
    return a.rank != b.rank ? (a.rank > b.rank) - (a.rank < b.rank)
                            : (a.thread > b.thread) - (a.thread < b.thread);
}

/* `cells` are one region's. A rank of -1 marks values that belong to no rank. */
static void list_cells(tr_table *table, const tr_run *run, tr_node node, GArray *cells,
                       size_t measures)
{
    g_array_sort(cells, by_location); /* stable, so each location's measures stay in order */
    const cell *next = (cell *)(void *)cells->data, *end = cells->len ? next + cells->len : next;
    while (next != end) {
        const cell *first = next;
        start_row(table, run->name, node);
        tr_table_number(table, first->where.rank < 0 ? NAN : (double)first->where.rank);
        tr_table_number(table, first->where.rank < 0 ? NAN : (double)first->where.thread);
        for (size_t m = 0; m < measures; m++) {
            bool present = next != end && next->measure == m && by_location(first, next) == 0;
            tr_table_number(table, present ? (next++)->value : NAN);
        }
    }
}

static void list_ranks_of(tr_table *table, const tr_run *run, const GArray *measures)
{
    g_autofree tr_samples **columns = g_new(tr_samples *, measures->len);
    g_autofree bool *located = g_new(bool, measures->len);
    for (size_t m = 0; m < measures->len; m++) {
        const tr_measure *measure = &g_array_index(measures, tr_measure, m);
        const tr_column *column = tr_measure_column(measure, run);
        columns[m] = tr_measure_samples(measure, run);
        located[m] = run->locations->len == 1 || (column && column->stored);
    }
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(cell));
    g_autofree tr_node *rows = tr_run_rows_in_order(run);
    for (size_t r = 0; r < run->rows; r++) {
        g_array_set_size(cells, 0);
        for (size_t m = 0; m < measures->len; m++) {
            const tr_samples *list = &columns[m][rows[r]];
            for (uint32_t i = 0; i < list->count; i++) {
                cell c = {.where = {.rank = -1}, .measure = m, .value = list->at[i].value};
                if (located[m])
                    c.where = g_array_index(run->locations, tr_location, list->at[i].location);
                g_array_append_val(cells, c);
            }
        }
        list_cells(table, run, run->node[rows[r]], cells, measures->len);
    }
    for (size_t m = 0; m < measures->len; m++)
        tr_samples_free(columns[m], run->rows);
}

tr_table *tr_list_ranks(const tr_study *study, const GArray *measures)
{
    bool threads = false;
    for (size_t i = 0; i < study->runs->len; i++)
        threads |= tr_run_has_threads(tr_study_run(study, i));
    tr_table *table = start_table(study, study->runs->len == 1);
    tr_table_column(table, (tr_heading){.name = "rank"});
    tr_table_column(table, (tr_heading){.name = "thread", .detail = !threads});
    tr_table_metric_columns(table, study, measures);
    for (size_t i = 0; i < study->runs->len; i++)
        list_ranks_of(table, tr_study_run(study, i), measures);
    return table;
}

tr_table *tr_list_groups(const tr_study *study, const GArray *measures, const GPtrArray *groups,
                         const GPtrArray *keys)
{
    tr_table *table = start_table(study, true);
    tr_table_key_columns(table, keys, "group");
    tr_table_column(table, (tr_heading){.name = "runs"});
    tr_table_metric_columns(table, study, measures);
    for (size_t g = 0; g < groups->len; g++) {
        const tr_group *group = groups->pdata[g];
        g_autoptr(GArray) nodes = tr_group_nodes(group);
        g_autofree uint32_t *runs = g_new0(uint32_t, nodes->len);
        for (size_t i = 0; i < group->runs->len; i++) {
            const tr_run *run = group->runs->pdata[i];
            for (size_t row = 0; row < run->rows; row++)
                runs[tr_node_index(nodes, run->node[row])]++;
        }
        g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
        for (size_t m = 0; m < measures->len; m++)
            g_ptr_array_add(columns,
                            tr_group_means(group, nodes, &g_array_index(measures, tr_measure, m)));
        for (size_t n = 0; n < nodes->len; n++) {
            start_row(table, tr_table_keep(table, group->label), g_array_index(nodes, tr_node, n));
            tr_table_key_cells(table, keys, group);
            tr_table_number(table, runs[n]);
            for (size_t m = 0; m < columns->len; m++)
                tr_table_number(table, ((double *)columns->pdata[m])[n]);
        }
    }
    return table;
}
