#include "analysis/runs/groups.h"

#include <stdlib.h>

#include "analysis/runs/keys.h"
#include "base/text.h"

static void free_group(void *data)
{
    tr_group *group = data;
    g_ptr_array_unref(group->runs);
    g_free(group->label);
    g_free(group);
}

static tr_group *add_group(GPtrArray *groups, char *label)
{
    tr_group *group = g_new0(tr_group, 1);
    group->runs = g_ptr_array_new();
    group->label = label;
    g_ptr_array_add(groups, group);
    return group;
}

static int by_keys(const void *left, const void *right, void *data)
{
    const tr_run *a = *(const tr_run *const *)left, *b = *(const tr_run *const *)right;
    const GPtrArray *keys = data;
    int order = 0;
    for (size_t k = 0; k < keys->len && order == 0; k++)
        order = tr_meta_compare(tr_run_meta(a, keys->pdata[k]), tr_run_meta(b, keys->pdata[k]));
    return order;
}

static char *label_of(const tr_run *run, const GPtrArray *keys)
{
    GString *label = g_string_new(NULL);
    for (size_t k = 0; k < keys->len; k++) {
        g_string_append(g_string_append(label, k ? ", " : ""), keys->pdata[k]);
        g_string_append(g_string_append_c(label, '='),
                        tr_meta_text(tr_run_meta(run, keys->pdata[k])));
    }
    return g_string_free(label, false);
}

GPtrArray *tr_group_runs(const GPtrArray *runs, const GPtrArray *keys, GError **error)
{
    for (size_t k = 0; k < keys->len; k++)
        if (!tr_require_key(runs, keys->pdata[k], error))
            return NULL;
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new(runs->len);
    g_ptr_array_extend(sorted, (GPtrArray *)runs, NULL, NULL);
    g_ptr_array_sort_with_data(sorted, by_keys, (GPtrArray *)keys);

    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);
    tr_group *group = NULL;
    for (size_t i = 0; i < sorted->len; i++) {
        if (i == 0 || by_keys(&sorted->pdata[i - 1], &sorted->pdata[i], (GPtrArray *)keys) != 0)
            group = add_group(groups, label_of(sorted->pdata[i], keys));
        g_ptr_array_add(group->runs, sorted->pdata[i]);
    }
    return groups;
}

GPtrArray *tr_groups_or_runs(const GPtrArray *runs, const GPtrArray *keys, tr_notes *notes,
                             GError **error)
{
    if (keys->len > 0) {
        GPtrArray *groups = tr_group_runs(runs, keys, error);
        if (groups)
            tr_note_mixed_groups(runs, groups, true, notes);
        return groups;
    }
    GPtrArray *groups = g_ptr_array_new_with_free_func(free_group);
    for (size_t i = 0; i < runs->len; i++) {
        tr_run *run = runs->pdata[i];
        g_ptr_array_add(add_group(groups, g_strdup(run->name))->runs, run);
    }
    return groups;
}

bool tr_group_agrees(const tr_group *group, const char *key)
{
    for (size_t i = 1; i < group->runs->len; i++)
        if (tr_meta_compare(tr_group_meta(group, key), tr_run_meta(group->runs->pdata[i], key)) !=
            0)
            return false;
    return true;
}

void tr_note_mixed_groups(const GPtrArray *runs, const GPtrArray *groups, bool can_group,
                          tr_notes *notes)
{
    g_autoptr(GArray) keys = tr_varying_keys(runs);
    g_autoptr(GPtrArray) mixed = g_ptr_array_new();
    for (size_t k = 0; k < keys->len; k++) {
        const tr_key *key = &g_array_index(keys, tr_key, k);
        bool agree = true;
        for (size_t g = 0; g < groups->len && agree; g++)
            agree = tr_group_agrees(groups->pdata[g], key->name);
        if (!agree && !tr_key_is_incidental(key, runs))
            g_ptr_array_add(mixed, (char *)key->name);
    }
    g_autofree char *list = tr_text_list(mixed, 6);
    if (mixed->len > 0)
        tr_note(notes, "runs that are taken together differ in %s; --where%s keeps them apart",
                list, can_group ? " or --group-by" : "");
}

uint32_t *tr_count_runs_by_node(const tr_study *study, const GPtrArray *runs)
{
    uint32_t *counts = g_new0(uint32_t, study->tree->count);
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        for (size_t row = 0; row < run->rows; row++)
            counts[run->node[row]]++;
    }
    return counts;
}

void tr_tally_fill(tr_tally *tally, size_t runs)
{
    if (tally->count == 0 || tally->count >= runs)
        return;
    double share = (double)tally->count / (double)runs;
    *tally = (tr_tally){.count = runs,
                        .mean = tally->mean * share,
                        .min = MIN(tally->min, 0),
                        .max = MAX(tally->max, 0),
                        .squares = tally->squares + tally->mean * tally->mean * share *
                                                        (double)(runs - tally->count)};
}

size_t tr_count_runs_with_zeros(const GPtrArray *runs, const tr_measure *measure)
{
    size_t count = 0;
    for (size_t i = 0; i < runs->len; i++)
        count += tr_measure_counts_absence(measure, runs->pdata[i]);
    return count;
}

static void fill_tallies(tr_tally *tallies, size_t count, const GPtrArray *runs,
                         const tr_measure *measure)
{
    size_t counted = tr_count_runs_with_zeros(runs, measure);
    for (size_t i = 0; i < count; i++)
        tr_tally_fill(&tallies[i], counted);
}

tr_tally *tr_tally_nodes(const tr_study *study, const GPtrArray *runs, const tr_measure *measure)
{
    tr_tally *tallies = g_new0(tr_tally, study->tree->count);
    for (size_t i = 0; i < runs->len; i++) {
        const tr_run *run = runs->pdata[i];
        g_autofree double *values = tr_measure_rows(measure, run);
        for (size_t row = 0; row < run->rows; row++)
            tr_tally_add(&tallies[run->node[row]], values[row]);
    }
    fill_tallies(tallies, study->tree->count, runs, measure);
    return tallies;
}

static double *means_of(const tr_tally *tallies, size_t count)
{
    double *means = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        means[i] = tr_tally_mean(&tallies[i]);
    return means;
}

double *tr_mean_by_node(const tr_study *study, const GPtrArray *runs, const tr_measure *measure)
{
    g_autofree tr_tally *tallies = tr_tally_nodes(study, runs, measure);
    return means_of(tallies, study->tree->count);
}

static int by_number(const void *left, const void *right)
{
    tr_node a = *(const tr_node *)left, b = *(const tr_node *)right;
    return (a > b) - (a < b);
}

GArray *tr_group_nodes(const tr_group *group)
{
    GArray *nodes = g_array_new(false, false, sizeof(tr_node));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < group->runs->len; i++) {
        const tr_run *run = group->runs->pdata[i];
        for (size_t row = 0; row < run->rows; row++)
            if (group->runs->len == 1 || g_hash_table_add(seen, GUINT_TO_POINTER(run->node[row])))
                g_array_append_val(nodes, run->node[row]);
    }
    g_array_sort(nodes, by_number);
    return nodes;
}

size_t tr_node_index(const GArray *nodes, tr_node node)
{
    const tr_node *sorted = (tr_node *)(void *)nodes->data;
    if (node < nodes->len && sorted[node] == node) /* as it is when the group has every node */
        return node;
    return (size_t)((const tr_node *)bsearch(&node, sorted, nodes->len, sizeof node, by_number) -
                    sorted);
}

double *tr_group_means(const tr_group *group, const GArray *nodes, const tr_measure *measure)
{
    g_autofree tr_tally *tallies = g_new0(tr_tally, nodes->len);
    for (size_t i = 0; i < group->runs->len; i++) {
        const tr_run *run = group->runs->pdata[i];
        g_autofree double *values = tr_measure_rows(measure, run);
        for (size_t row = 0; row < run->rows; row++)
            tr_tally_add(&tallies[tr_node_index(nodes, run->node[row])], values[row]);
    }
    fill_tallies(tallies, nodes->len, group->runs, measure);
    return means_of(tallies, nodes->len);
}

double tr_whole_run(const tr_run *run, const tr_measure *measure, bool adds_up)
{
    bool by_parts = run->overlaps && adds_up;
    tr_measure view =
        tr_measure_in_view(*measure, by_parts ? TR_VIEW_EXCLUSIVE : TR_VIEW_INCLUSIVE);
    g_autofree double *values = tr_measure_rows(&view, run);
    /* A root that has no record of its own is stood in for by the regions below it. */
    g_autofree bool *covered = g_new(bool, run->rows);
    double whole = NAN;
    for (size_t row = 0; row < run->rows; row++) {
        bool above = !by_parts && run->parent[row] != TR_NO_NODE && covered[run->parent[row]];
        covered[row] = above || !isnan(values[row]);
        if (!above)
            whole = adds_up ? tr_add_present(whole, values[row]) : fmax(whole, values[row]);
    }
    return whole - tr_measure_on_devices(measure, run);
}

double tr_group_on_devices(const tr_group *group, const tr_measure *measure)
{
    double sum = 0;
    for (size_t i = 0; i < group->runs->len; i++)
        sum += tr_measure_on_devices(measure, group->runs->pdata[i]);
    return sum / group->runs->len;
}

void tr_table_key_columns(tr_table *table, const GPtrArray *keys, const char *json_group)
{
    for (size_t k = 0; k < keys->len; k++)
        tr_table_column(
            table, (tr_heading){.name = keys->pdata[k], .type = TR_CELL_META, .group = json_group});
}

void tr_table_key_cells(tr_table *table, const GPtrArray *keys, const tr_group *group)
{
    for (size_t k = 0; k < keys->len; k++)
        tr_table_meta(table, tr_group_meta(group, keys->pdata[k]));
}
