#include "formats/results/harness.h"

#include "base/bounds.h"
#include "base/date.h"
#include "base/tally.h"
#include "formats/headings.h"

/** One benchmark under one setting. */
typedef struct {
    char *name, *setting; /* the second spells the parameters */
    tr_metadata parameters;
    GPtrArray *entries;
} point;

static void clear_point(void *data)
{
    point *p = data;
    g_free(p->name);
    g_free(p->setting);
    tr_metadata_clear(&p->parameters);
    g_ptr_array_unref(p->entries);
}

static point point_of(const tr_ledger *ledger, const tr_setup *setup, tr_benchmark_namer *namer)
{
    point p = {.entries = g_ptr_array_new()};
    tr_metadata_init(&p.parameters);
    const GArray *own = setup->run->metadata.entries;
    for (size_t i = 0; i < own->len; i++) {
        const tr_meta *meta = &g_array_index(own, tr_meta, i);
        if (strcmp(meta->key, TR_BENCHMARK) != 0 && strcmp(meta->key, TR_BENCHMARK_VERSION) != 0)
            tr_metadata_add_written(&p.parameters, meta->key, meta->text);
    }
    p.name =
        namer ? namer(ledger, setup, &p.parameters) : g_strdup(tr_setup_get(setup, TR_BENCHMARK));
    tr_metadata_seal(&p.parameters);
    GString *setting = g_string_new(NULL);
    for (size_t i = 0; i < p.parameters.entries->len; i++) {
        const tr_meta *meta = &g_array_index(p.parameters.entries, tr_meta, i);
        g_string_append_printf(setting, "%s=%s\n", meta->key, meta->text);
    }
    p.setting = g_string_free(setting, false);
    return p;
}

/* Only then do the benchmarks of a run add up to a whole that compares with the other runs'. */
static bool all_have_each_setting(const GArray *points)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal),
                          settings = g_hash_table_new(g_str_hash, g_str_equal);
    size_t count = 0;
    for (size_t i = 0; i < points->len; i++) {
        const point *p = &g_array_index(points, point, i);
        if (p->entries->len > 0) {
            g_hash_table_add(names, p->name);
            g_hash_table_add(settings, p->setting);
            count++;
        }
    }
    return count == (size_t)g_hash_table_size(names) * g_hash_table_size(settings);
}

static tr_run *add_run(tr_source *source, const point *p, bool names_benchmark)
{
    tr_run *run = tr_source_add_run(source, NULL);
    for (size_t i = 0; i < p->parameters.entries->len; i++) {
        const tr_meta *meta = &g_array_index(p->parameters.entries, tr_meta, i);
        tr_metadata_add_written(&run->metadata, meta->key, meta->text);
    }
    tr_stamp stamp = ((const tr_entry *)p->entries->pdata[0])->stamp;
    if (names_benchmark)
        tr_metadata_add(&run->metadata, TR_BENCHMARK, p->name, false);
    if (stamp.commit)
        tr_metadata_add(&run->metadata, "commit", stamp.commit, false);
    if (tr_is_date(stamp.date))
        tr_metadata_add(&run->metadata, "date", tr_format_date(stamp.date).text, false);
    tr_run_take_ranks(run, "ranks");
    return run;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static tr_summary summarise(GArray *values)
{
    tr_tally tally = {0};
    g_array_sort(values, by_value);
    const double *sorted = (const double *)(void *)values->data;
    size_t count = values->len;
    for (size_t i = 0; i < count; i++)
        tr_tally_add(&tally, sorted[i]);
    double variance =
        count > 1 ? tr_tally_variance(&tally) * (double)(count - 1) / (double)count : 0;
    return (tr_summary){tally.mean,     (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                        sorted[0],      sorted[count - 1],
                        sqrt(variance), count};
}

static tr_column *column_of(tr_run *run, const tr_gauge *gauge, GError **error)
{
    tr_metric metric = tr_metric_in_unit(gauge->name, gauge->unit, TR_KIND_EXCLUSIVE);
    metric.better = gauge->better;
    metric.has_gaps = true;
    metric.priority = gauge->is_minor ? -1 : metric.priority;
    return tr_run_column(run, &metric, error);
}

static bool add_point(tr_run *run, const tr_ledger *ledger, const point *p, GError **error)
{
    tr_node row = tr_tree_child(run->tree, TR_NO_NODE, tr_str_of(p->name), error);
    g_autoptr(GHashTable) lists =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (size_t e = 0; row != TR_NO_NODE && e < p->entries->len; e++) {
        const tr_entry *entry = p->entries->pdata[e];
        for (size_t g = 0; g < entry->layout->gauges->len; g++) {
            tr_column *column = column_of(run, tr_layout_gauge(entry->layout, g), error);
            const double *value = tr_entry_numbers(ledger, entry, g);
            if (!column)
                return false;
            if (isnan(*value))
                continue;
            if (!g_hash_table_contains(lists, column))
                g_hash_table_insert(lists, column, g_array_new(false, false, sizeof(double)));
            g_array_append_vals(g_hash_table_lookup(lists, column), value, 1);
        }
    }
    GHashTableIter all;
    g_hash_table_iter_init(&all, lists);
    for (void *column = NULL, *values = NULL; g_hash_table_iter_next(&all, &column, &values);) {
        tr_summary summary = summarise(values);
        tr_column_add(column, row, TR_WHOLE_RUN, summary.mean);
        tr_column_set_summary(column, row, summary);
    }
    return row != TR_NO_NODE;
}

static bool add_runs(tr_source *source, const tr_ledger *ledger, const GArray *points,
                     GError **error)
{
    bool share_runs = all_have_each_setting(points);
    g_autoptr(GHashTable) runs = g_hash_table_new(g_str_hash, g_str_equal); /* by setting */
    for (size_t i = 0; i < points->len; i++) {
        const point *p = &g_array_index(points, point, i);
        if (p->entries->len == 0)
            continue;
        tr_run *run = share_runs ? g_hash_table_lookup(runs, p->setting) : NULL;
        if (source->runs->len == TR_MAX_RUNS_IN_FILE)
            return tr_fail(error, TR_ERROR_INPUT, "more runs than the limit of %d",
                           TR_MAX_RUNS_IN_FILE);
        if (!run || tr_tree_find(run->tree, TR_NO_NODE, tr_str_of(p->name)) != TR_NO_NODE)
            g_hash_table_insert(runs, p->setting, run = add_run(source, p, !share_runs));
        if (!add_point(run, ledger, p, error))
            return false;
    }
    tr_source_number_runs(source);
    return true;
}

/* Among other files, one in which all failed is a failed run. By itself, it shows which did. */
static bool add_failures(tr_source *source, const tr_ledger *ledger, GError **error)
{
    if (source->finding != TR_FOUND_NAMED || ledger->failures->len == 0)
        return tr_fail(error, TR_ERROR_FAILED_RUN, "%s: no benchmark has a result", source->path);
    tr_run *run = tr_source_add_run(source, NULL);
    column_of(run, &(tr_gauge){"time", "s", TR_BETTER_LOWER}, NULL)->kept = true;
    tr_note(run->notes, "every benchmark failed, so none has a value");
    for (size_t i = 0; i < ledger->failures->len; i++) {
        const tr_setup *setup = g_array_index(ledger->failures, tr_failure, i).setup;
        if (tr_tree_child(run->tree, TR_NO_NODE, tr_str_of(tr_setup_get(setup, TR_BENCHMARK)),
                          error) == TR_NO_NODE)
            return false;
    }
    return true;
}

bool tr_read_harness(tr_source *source, bool (*import)(tr_ledger *, tr_source *, GError **),
                     tr_benchmark_namer *namer, GError **error)
{
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    if (!import(ledger, source, error))
        return false;
    if (ledger->entries->len == 0)
        return add_failures(source, ledger, error);
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(point));
    g_array_set_clear_func(points, clear_point);
    for (size_t i = 0; i < ledger->setups->len; i++) {
        point p = point_of(ledger, ledger->setups->pdata[i], namer);
        g_array_append_val(points, p);
    }
    for (size_t i = 0; i < ledger->entries->len; i++) {
        const tr_entry *entry = tr_ledger_entry(ledger, i);
        g_ptr_array_add(g_array_index(points, point, entry->setup->index).entries, (void *)entry);
    }
    return add_runs(source, ledger, points, error) || tr_stream_blame(source->in, error);
}
