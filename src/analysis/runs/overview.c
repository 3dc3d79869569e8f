#include "analysis/runs/overview.h"

#include "analysis/runs/keys.h"
#include "base/text.h"

static void text_column(tr_table *table, const char *name)
{
    tr_table_column(table, (tr_heading){.name = name, .type = TR_CELL_TEXT});
}

tr_table *tr_metrics_table(const tr_study *study)
{
    static const char *const COMBINES[] = {[TR_COMBINE_SUM] = "sum",
                                           [TR_COMBINE_MIN] = "min",
                                           [TR_COMBINE_MAX] = "max",
                                           [TR_COMBINE_MEAN] = "mean",
                                           [TR_COMBINE_NONE] = "none"};
    tr_table *table = tr_table_new(NULL);
    text_column(table, "name");
    text_column(table, "unit");
    text_column(table, "kind");
    text_column(table, "combine");
    text_column(table, "full_name");
    for (size_t i = 0; i < study->metrics->len; i++) {
        const tr_metric *metric = study->metrics->pdata[i];
        tr_table_text(table, metric->name);
        tr_table_text(table, *metric->unit ? metric->unit : NULL);
        tr_table_text(table, tr_kind_name(metric->kind));
        tr_table_text(table, COMBINES[metric->combine]);
        tr_table_text(table, metric->full_name);
    }
    return table;
}

tr_table *tr_varying_table(const tr_study *study)
{
    tr_table *table = tr_table_new(NULL);
    text_column(table, "key");
    text_column(table, "role");
    tr_table_column(table, (tr_heading){.name = "distinct"});
    text_column(table, "values");
    g_autoptr(GArray) keys = tr_varying_keys(study->runs);
    for (int incidental = 0; incidental <= 1; incidental++) {
        for (size_t k = 0; k < keys->len; k++) {
            const tr_key *key = &g_array_index(keys, tr_key, k);
            if (tr_key_is_incidental(key, study->runs) != incidental)
                continue;
            g_autofree char *values = tr_describe_values(key->values);
            tr_table_text(table, key->name);
            tr_table_text(table, incidental ? "incidental" : "setting");
            tr_table_number(table, key->values->len);
            tr_table_text(table, tr_table_keep(table, values));
        }
    }
    return table;
}

static bool repeats_ranks(const GPtrArray *runs, const char *key)
{
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        const tr_meta *value = tr_run_meta(run, key);
        if (!value || value->number != (double)run->ranks)
            return false;
    }
    return true;
}

tr_table *tr_runs_table(const tr_study *study)
{
    enum { MAX_SHOWN = 6 };
    tr_table *table = tr_table_new(NULL);
    text_column(table, "run");
    text_column(table, "format");
    tr_table_column(table, (tr_heading){.name = "ranks"});
    tr_table_column(table, (tr_heading){.name = "regions"});
    g_autoptr(GArray) keys = tr_varying_keys(study->runs);
    for (guint k = keys->len; k-- > 0;)
        if (strcmp(g_array_index(keys, tr_key, k).name, "ranks") == 0) /* it has its column */
            g_array_remove_index(keys, k);
    size_t shown = 0;
    for (size_t k = 0; k < keys->len; k++) {
        const tr_key *key = &g_array_index(keys, tr_key, k);
        bool dull = tr_key_is_incidental(key, study->runs) || repeats_ranks(study->runs, key->name);
        shown += !dull;
        tr_table_column(table, (tr_heading){.name = key->name,
                                            .type = TR_CELL_META,
                                            .detail = dull || shown > MAX_SHOWN});
    }
    for (size_t i = 0; i < study->runs->len; i++) {
        const tr_run *run = tr_study_run(study, i);
        tr_table_text(table, run->name);
        tr_table_text(table, run->format);
        tr_table_number(table, (double)run->ranks);
        tr_table_number(table, (double)run->rows);
        for (size_t k = 0; k < keys->len; k++)
            tr_table_meta(table, tr_run_meta(run, g_array_index(keys, tr_key, k).name));
    }
    return table;
}

tr_table *tr_shared_metadata_table(const tr_study *study)
{
    tr_table *table = tr_table_new(NULL);
    text_column(table, "key");
    tr_table_column(table, (tr_heading){.name = "value", .type = TR_CELL_META});
    const GArray *entries = tr_study_run(study, 0)->metadata.entries;
    for (size_t e = 0; e < entries->len; e++) {
        const tr_meta *meta = &g_array_index(entries, tr_meta, e);
        if (tr_group_agrees(&(tr_group){.runs = study->runs}, meta->key)) {
            tr_table_text(table, meta->key);
            tr_table_meta(table, meta);
        }
    }
    return table;
}

tr_table *tr_groups_table(const GPtrArray *groups, const GPtrArray *keys)
{
    tr_table *table = tr_table_new(NULL);
    tr_table_key_columns(table, keys, "group");
    tr_table_column(table, (tr_heading){.name = "runs"});
    for (size_t g = 0; g < groups->len; g++) {
        const tr_group *group = groups->pdata[g];
        tr_table_key_cells(table, keys, group);
        tr_table_number(table, group->runs->len);
    }
    return table;
}

tr_table *tr_metadata_table(const tr_study *study)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL); /* keys are interned */
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    for (size_t i = 0; i < study->runs->len; i++) {
        const GArray *entries = tr_study_run(study, i)->metadata.entries;
        for (size_t e = 0; e < entries->len; e++)
            if (g_hash_table_add(seen, (char *)g_array_index(entries, tr_meta, e).key))
                g_ptr_array_add(keys, (char *)g_array_index(entries, tr_meta, e).key);
    }
    tr_text_sort(keys);
    tr_table *table = tr_table_new(NULL);
    text_column(table, "run");
    tr_table_key_columns(table, keys, "metadata");
    for (size_t i = 0; i < study->runs->len; i++) {
        tr_table_text(table, tr_study_run(study, i)->name);
        for (size_t k = 0; k < keys->len; k++)
            tr_table_meta(table, tr_run_meta(tr_study_run(study, i), keys->pdata[k]));
    }
    return table;
}
