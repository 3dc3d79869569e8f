#include "analysis/runs/copy.h"

#include "data/profile/ranks.h"

static tr_series copy_series(tr_series series, size_t rows)
{
    series.whole = g_memdup2(series.whole, rows * sizeof *series.whole);
    series.located = g_memdup2(series.located, rows * sizeof *series.located);
    for (size_t row = 0; series.located && row < rows; row++) {
        tr_samples *list = &series.located[row];
        list->at = g_memdup2(list->at, list->count * sizeof *list->at);
        list->capacity = list->count;
    }
    return series;
}

static tr_column *copy_values(const tr_column *from, const tr_run *to)
{
    tr_column *column = tr_column_new(&from->metric);
    *column = *from;
    column->value = copy_series(from->value, from->capacity);
    column->total = copy_series(from->total, from->capacity);
    column->weight = copy_series(from->weight, from->capacity);
    column->stored = g_memdup2(from->stored, to->rows * sizeof *from->stored);
    column->derived = g_memdup2(from->derived, to->rows * sizeof *from->derived);
    column->summaries = from->summaries ? g_array_copy(from->summaries) : NULL;
    return column;
}

static void copy_column(tr_run *to, const tr_column *from)
{
    tr_column *column = copy_values(from, to);
    g_ptr_array_add(to->columns, column);
    if (!from->by_rank)
        return;
    tr_by_rank *by_rank = column->by_rank = g_memdup2(from->by_rank, sizeof *by_rank);
    by_rank->column = copy_values(by_rank->column, to);
    by_rank->works = g_memdup2(by_rank->works, to->locations->len * sizeof(bool));
    by_rank->on_device = g_memdup2(by_rank->on_device, to->rows * sizeof(double));
    for (size_t view = 0; view < G_N_ELEMENTS(by_rank->spreads); view++)
        by_rank->spreads[view] =
            g_memdup2(by_rank->spreads[view], to->rows * sizeof(tr_thread_spread));
}

tr_run *tr_copy_run(const tr_run *run, const tr_tree *tree)
{
    tr_run *copy = tr_run_new_like(run);
    tr_metadata_seal(&copy->metadata);
    copy->rows = run->rows;
    copy->parent = g_memdup2(run->parent, run->rows * sizeof *run->parent);
    for (size_t row = 0; row < run->rows; row++) /* each is new, and so gets its old number */
        tr_tree_adopt(copy->tree, run->parent[row], tree, run->node[row], NULL);
    for (size_t c = 0; c < run->columns->len; c++)
        copy_column(copy, run->columns->pdata[c]);
    return copy;
}
