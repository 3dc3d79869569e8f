#include "data/profile/run.h"

#include "base/bounds.h"
#include "base/number.h"
#include "data/profile/code.h"
#include "data/profile/ranks.h"

static void clear_series(tr_series *series, size_t capacity)
{
    g_clear_pointer(&series->whole, g_free);
    tr_samples_free(g_steal_pointer(&series->located), capacity);
}

void tr_column_free(tr_column *column)
{
    g_clear_pointer(&column->by_rank, tr_by_rank_free);
    clear_series(&column->value, column->capacity);
    clear_series(&column->total, column->capacity);
    clear_series(&column->weight, column->capacity);
    g_free(column->stored);
    g_free(column->derived);
    g_clear_pointer(&column->summaries, g_array_unref);
    g_free(column);
}

tr_run *tr_run_new(const char *path, const char *format)
{
    tr_run *run = g_new0(tr_run, 1);
    run->name = run->path = g_strdup(path);
    run->format = format;
    tr_metadata_init(&run->metadata);
    run->notes = tr_notes_new();
    run->tree = tr_tree_new();
    run->columns = g_ptr_array_new_with_free_func((GDestroyNotify)tr_column_free);
    run->locations = g_array_new(false, false, sizeof(tr_location));
    return run;
}

void tr_run_free(tr_run *run)
{
    g_free(run->path);
    tr_metadata_clear(&run->metadata);
    g_ptr_array_unref(run->notes);
    g_free(run->parent);
    g_free(run->node);
    g_clear_pointer(&run->tree, tr_tree_free);
    g_ptr_array_unref(run->columns);
    g_array_unref(run->locations);
    g_clear_pointer(&run->location_index, g_hash_table_unref);
    g_clear_pointer(&run->code, tr_code_unref);
    g_free(run);
}

GPtrArray *tr_runs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)tr_run_free);
}

tr_column *tr_column_new(const tr_metric *metric)
{
    tr_column *column = g_new0(tr_column, 1);
    column->metric = *metric;
    column->value.combine = metric->combine;
    /* Regions that are merged were mostly entered by the same ranks, so those counts don't add. */
    column->weight.combine = metric->over_ranks ? TR_COMBINE_MAX : TR_COMBINE_SUM;
    return column;
}

tr_column *tr_run_add_column(tr_run *run, const tr_metric *metric)
{
    tr_column *column = tr_column_new(metric);
    g_ptr_array_add(run->columns, column);
    return column;
}

tr_column *tr_run_column(tr_run *run, const tr_metric *metric, GError **error)
{
    bool name_is_taken = false;
    for (size_t i = 0; i < run->columns->len; i++) {
        tr_column *column = run->columns->pdata[i];
        if (column->metric.full_name == metric->full_name && column->metric.kind == metric->kind)
            return column;
        name_is_taken |= column->metric.name == metric->name;
    }
    if (run->columns->len >= TR_MAX_METRICS) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "more metrics than the limit of %d",
                    TR_MAX_METRICS);
        return NULL;
    }
    tr_column *column = tr_run_add_column(run, metric);
    if (name_is_taken)
        column->metric.name = column->metric.family = metric->full_name;
    return column;
}

bool tr_run_take_ranks(tr_run *run, const char *key)
{
    tr_metadata_seal(&run->metadata);
    const tr_meta *size = tr_run_meta(run, key);
    bool is_count = size && size->number >= 1 && size->number <= G_MAXINT32;
    if (is_count)
        run->ranks = (size_t)size->number;
    return is_count;
}

void tr_run_add_parameter(tr_run *run, const char *key, const char *number)
{
    tr_metadata_add(&run->metadata, key, number, true);
    size_t place = 0;
    while (place < TR_MAX_PARAMETERS && run->parameters[place] &&
           strcmp(run->parameters[place], key) != 0)
        place++;
    if (place < TR_MAX_PARAMETERS && strcmp(key, "repetition") != 0)
        run->parameters[place] = g_intern_string(key);
}

void tr_column_set_summary(tr_column *column, tr_node row, tr_summary summary)
{
    if (!column->summaries)
        column->summaries = g_array_new(false, true, sizeof summary);
    g_array_set_size(column->summaries, MAX(column->summaries->len, row + 1));
    g_array_index(column->summaries, tr_summary, row) = summary;
}

static guint hash_location(const void *key)
{
    const tr_location *location = key;
    return (guint)((uint64_t)location->rank * 1031 + (uint64_t)location->thread);
}

static gboolean same_location(const void *left, const void *right)
{
    const tr_location *a = left, *b = right;
    return a->rank == b->rank && a->thread == b->thread;
}

uint32_t tr_run_location(tr_run *run, tr_location location)
{
    if (!run->location_index)
        run->location_index = g_hash_table_new_full(hash_location, same_location, g_free, NULL);
    void *found = NULL;
    if (g_hash_table_lookup_extended(run->location_index, &location, NULL, &found))
        return GPOINTER_TO_UINT(found);
    g_hash_table_insert(run->location_index, g_memdup2(&location, sizeof location),
                        GUINT_TO_POINTER(run->locations->len));
    g_array_append_val(run->locations, location);
    return run->locations->len - 1;
}

static double *resize_whole(double *whole, size_t from, size_t to)
{
    whole = g_renew(double, whole, to);
    for (size_t row = from; row < to; row++)
        whole[row] = NAN;
    return whole;
}

static void resize_column(tr_column *column, size_t capacity)
{
    tr_series *all[] = {&column->value, &column->total, &column->weight};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        if (all[i]->whole)
            all[i]->whole = resize_whole(all[i]->whole, column->capacity, capacity);
        if (all[i]->located) {
            all[i]->located = g_renew(tr_samples, all[i]->located, capacity);
            for (size_t row = column->capacity; row < capacity; row++)
                all[i]->located[row] = (tr_samples){0};
        }
    }
    column->capacity = capacity;
}

void tr_series_add_slowly(tr_column *column, tr_series *series, tr_node row, uint32_t location,
                          double value)
{
    if (row >= column->capacity)
        resize_column(column, row == 0 ? 1 : MAX(2 * (size_t)row, 32));
    if (location == TR_WHOLE_RUN) {
        if (!series->whole)
            series->whole = resize_whole(NULL, 0, column->capacity);
        series->whole[row] = tr_combine_values(series->combine, series->whole[row], value);
    } else {
        if (!series->located)
            series->located = g_new0(tr_samples, column->capacity);
        tr_samples_add(&series->located[row], series->combine, location, value);
    }
}

/* Until the number of ranks is known, a mean over all of them has this weight, and is its own
 * total. */
static const double ALL_RANKS = G_MAXDOUBLE;

void tr_column_add_mean(tr_column *column, tr_node row, uint32_t location, double mean,
                        double total, double weight)
{
    if (!isfinite(mean))
        return;
    if (!(weight > 0) && isfinite(total) && total / mean >= 0.5)
        weight = column->metric.over_ranks ? round(total / mean) : total / mean;
    if (!(weight > 0) || !isfinite(weight)) {
        bool all = column->metric.over_ranks && location == TR_WHOLE_RUN && mean != 0;
        weight = all ? ALL_RANKS : 1;
        total = mean;
    } else if (!isfinite(total)) {
        total = mean * weight;
    }
    tr_series_add(column, &column->value, row, location, mean);
    tr_series_add(column, &column->total, row, location, total);
    tr_series_add(column, &column->weight, row, location, weight);
}

/* In a run of one location, every value is the whole run's. */
static void make_whole(tr_series *series, size_t rows)
{
    if (!series->whole)
        series->whole = resize_whole(NULL, 0, rows);
    for (size_t row = 0; series->located && row < rows; row++)
        if (series->located[row].count > 0)
            series->whole[row] = tr_combine_values(series->combine, series->whole[row],
                                                   series->located[row].at[0].value);
    tr_samples_free(g_steal_pointer(&series->located), rows);
}

/* Among several locations, a value that names none is shared out, which keeps sums and means. */
static void make_located(tr_series *series, tr_run *run)
{
    uint32_t locations = run->locations->len;
    if (!series->located)
        series->located = g_new0(tr_samples, run->rows);
    for (size_t row = 0; row < run->rows; row++) {
        if (series->whole && !isnan(series->whole[row])) {
            tr_note(run->notes, "records that name no rank are shared evenly among the ranks");
            double share = series->whole[row] / (series->combine == TR_COMBINE_SUM ? locations : 1);
            for (uint32_t location = 0; location < locations; location++)
                tr_samples_add(&series->located[row], series->combine, location, share);
        }
        tr_samples_settle(&series->located[row], series->combine);
    }
    g_clear_pointer(&series->whole, g_free);
}

static void resolve_whole(tr_column *column, const tr_run *run)
{
    double *value = column->value.whole, *total = column->total.whole;
    double *weight = column->weight.whole;
    for (size_t row = 0; row < run->rows; row++) {
        if (weight && weight[row] == ALL_RANKS) {
            weight[row] = (double)MAX(run->ranks, 1);
            total[row] *= weight[row];
        }
        if (value[row] == TR_MERGED)
            value[row] = weight ? total[row] / weight[row] : NAN;
    }
}

static void resolve_located(tr_column *column, size_t rows)
{
    const tr_samples *total = column->total.located, *weight = column->weight.located;
    for (size_t row = 0; row < rows; row++) {
        tr_samples *list = &column->value.located[row];
        for (uint32_t i = 0; i < list->count; i++) /* the three lists are parallel */
            if (list->at[i].value == TR_MERGED)
                list->at[i].value = weight ? total[row].at[i].value / weight[row].at[i].value : NAN;
    }
}

static tr_fold *fold_rows(const tr_samples *lists, size_t rows)
{
    tr_fold *folds = g_new(tr_fold, rows);
    for (size_t row = 0; row < rows; row++)
        folds[row] = tr_samples_fold(&lists[row]);
    return folds;
}

static tr_samples *derive_other_view(const tr_column *column, const tr_run *run)
{
    tr_view other =
        column->metric.kind == TR_KIND_EXCLUSIVE ? TR_VIEW_INCLUSIVE : TR_VIEW_EXCLUSIVE;
    return tr_samples_derive(column->value.located, other, run->parent, run->rows,
                             run->locations->len);
}

tr_fold *tr_fold_other_view(const tr_column *column, const tr_run *run)
{
    tr_samples *derived = derive_other_view(column, run);
    tr_fold *folds = fold_rows(derived, run->rows);
    tr_samples_free(derived, run->rows);
    return folds;
}

/* Keeps of a column's single values only what is folded from them. */
static void drop_samples(tr_column *column, const tr_run *run)
{
    if (column->by_rank)
        column->by_rank->spreads[0] = tr_thread_spreads(column, run, column->value.located);
    if (column->metric.combine == TR_COMBINE_SUM && column->metric.kind != TR_KIND_OTHER) {
        tr_samples *derived = derive_other_view(column, run);
        column->derived = fold_rows(derived, run->rows);
        if (column->by_rank)
            column->by_rank->spreads[1] = tr_thread_spreads(column, run, derived);
        tr_samples_free(derived, run->rows);
    }
    clear_series(&column->value, run->rows);
    clear_series(&column->total, run->rows);
    clear_series(&column->weight, run->rows);
}

static void finish_by_rank(tr_column *column, tr_run *run, bool keep_ranks)
{
    if (!column->by_rank)
        tr_column_merge_threads(column, run);
    tr_column *ranks = column->by_rank->column;
    resize_column(ranks, run->rows);
    make_located(&ranks->value, run);
    ranks->stored = fold_rows(ranks->value.located, run->rows);
    if (!keep_ranks)
        drop_samples(ranks, run);
}

void tr_column_finish(tr_column *column, tr_run *run, bool keep_ranks)
{
    const tr_metric *metric = &column->metric;
    bool located = run->locations->len > 1 && column->value.located;
    tr_series *all[] = {&column->value, &column->total, &column->weight};
    size_t used = metric->combine == TR_COMBINE_MEAN ? 3 : 1;
    resize_column(column, run->rows);
    for (size_t i = 0; i < used; i++) {
        if (located)
            make_located(all[i], run);
        else
            make_whole(all[i], run->rows);
    }
    if (!located) {
        g_clear_pointer(&column->by_rank, tr_by_rank_free);
        resolve_whole(column, run);
        return;
    }

    if (metric->combine == TR_COMBINE_MEAN || metric->combine == TR_COMBINE_NONE)
        resolve_located(column, run->rows);
    column->stored = fold_rows(column->value.located, run->rows);
    if (tr_run_has_teams(run))
        finish_by_rank(column, run, keep_ranks);
    if (!keep_ranks)
        drop_samples(column, run);
}

size_t tr_run_ranks_shown(const tr_run *run)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < run->locations->len; i++)
        g_hash_table_add(named, &g_array_index(run->locations, tr_location, i).rank);
    double most = g_hash_table_size(named);
    for (size_t i = 0; most == 0 && i < run->columns->len; i++) {
        const tr_column *column = run->columns->pdata[i];
        const double *weight = column->metric.over_ranks ? column->weight.whole : NULL;
        for (size_t row = 0; weight && row < column->capacity; row++)
            if (weight[row] > most && weight[row] < UINT32_MAX)
                most = weight[row];
    }
    return (size_t)most;
}

void tr_run_finish(tr_run *run, bool keep_ranks)
{
    run->rows = run->tree->count;
    run->parent = g_memdup2(run->tree->parent, run->rows * sizeof *run->parent);
    g_clear_pointer(&run->location_index, g_hash_table_unref);

    size_t shown = tr_run_ranks_shown(run);
    for (size_t row = 1; run->root_is_process && row < run->rows; row++)
        run->root_is_process = run->parent[row] != TR_NO_NODE;
    run->located_ranks = run->locations->len > 0 ? shown : 0;
    run->ranks = MAX(MAX(run->ranks, shown), 1);
    tr_metadata_seal(&run->metadata);
    if (!tr_run_meta(run, "ranks")) {
        tr_metadata_add(&run->metadata, "ranks", tr_number_exact((double)run->ranks).text, true);
        tr_metadata_seal(&run->metadata);
    }

    for (guint i = run->columns->len; i-- > 0;) {
        tr_column *column = run->columns->pdata[i];
        column->skipped &= column->capacity == 0;
        if (column->skipped || column->stored) /* the second was folded while it was read */
            continue;
        if (column->capacity == 0 && !column->kept)
            g_ptr_array_remove_index(run->columns, i);
        else
            tr_column_finish(column, run, keep_ranks);
    }
}

bool tr_run_has_threads(const tr_run *run)
{
    for (size_t i = 0; i < run->locations->len; i++)
        if (g_array_index(run->locations, tr_location, i).thread != 0)
            return true;
    return false;
}

tr_run *tr_run_new_like(const tr_run *run)
{
    tr_run *copy = tr_run_new(run->path, run->format);
    copy->ranks = run->ranks;
    copy->code = tr_code_ref(run->code);
    memcpy(copy->parameters, run->parameters, sizeof run->parameters);
    copy->reduced = run->reduced;
    copy->sums_threads = run->sums_threads;
    copy->overlaps = run->overlaps;
    copy->root_is_process = run->root_is_process;
    copy->located_ranks = run->located_ranks;
    copy->metadata.lower_case = run->metadata.lower_case;
    g_array_append_vals(copy->locations, run->locations->data, run->locations->len);
    for (size_t e = 0; e < run->metadata.entries->len; e++) {
        const tr_meta *meta = &g_array_index(run->metadata.entries, tr_meta, e);
        tr_metadata_add(&copy->metadata, meta->key, meta->text, meta->typed);
    }
    return copy;
}
