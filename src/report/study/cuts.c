/* The script cannot analyse, so the page holds results for the selections that a reader is likely
 * to make. Each result names its runs, by which the script finds the one that fits. */
#include "analysis/runs/keys.h"
#include "report/study/parts.h"

enum { MAX_CUTS = 200, MAX_VALUES = 8 /* of a key to split by */ };
enum { MAX_WORK = 1000 * 1000 }; /* in values that the cuts of one list hold */

typedef struct {
    const tr_study_report *r;
    const tr_sweep_opts *by;
    size_t fewest_points, work;
    GHashTable *seen; /* of GBytes: the runs of each cut */
    GPtrArray *cuts;
} cutter;

static void free_cut(void *data)
{
    tr_group *cut = data;
    g_ptr_array_unref(cut->runs);
    g_free(cut->label);
    g_free(cut);
}

static bool is_full(const cutter *c)
{
    return c->cuts->len == MAX_CUTS || c->work > MAX_WORK;
}

/* False if they were seen before. */
static bool mark_seen(const cutter *c, const GPtrArray *runs)
{
    return g_hash_table_add(c->seen, g_bytes_new(runs->pdata, runs->len * sizeof(void *)));
}

static void add_cut(cutter *c, const tr_group *group)
{
    if (is_full(c) || !mark_seen(c, group->runs))
        return;
    g_autoptr(GPtrArray) points = tr_group_runs(group->runs, c->by->x_keys, NULL);
    if (points->len < c->fewest_points)
        return;
    c->work += points->len * c->r->study->tree->count;
    for (size_t i = 0; i < group->runs->len; i++)
        c->work += ((const tr_run *)group->runs->pdata[i])->rows;
    tr_group cut = {g_ptr_array_ref(group->runs), g_strdup(group->label)};
    g_ptr_array_add(c->cuts, g_memdup2(&cut, sizeof cut));
}

/* The groups by the keys of the series, with `key` added or taken away. Of single points the last
 * come first, since the findings are about those. */
static void regroup(cutter *c, const char *key)
{
    if (is_full(c))
        return;
    g_autoptr(GPtrArray) keys = g_ptr_array_copy((GPtrArray *)c->by->group_by, NULL, NULL);
    guint place = 0;
    if (key && g_ptr_array_find_with_equal_func(keys, key, g_str_equal, &place))
        g_ptr_array_remove_index(keys, place);
    else if (key)
        g_ptr_array_add(keys, (char *)key);
    if (c->fewest_points == 1)
        g_ptr_array_extend(keys, (GPtrArray *)c->by->x_keys, NULL, NULL);
    g_autoptr(GPtrArray) groups = tr_group_runs(c->r->study->runs, keys, NULL);
    for (size_t g = 0; g < groups->len; g++)
        add_cut(c, groups->pdata[c->fewest_points == 1 ? groups->len - 1 - g : g]);
}

static void split_and_merge(cutter *c)
{
    const GPtrArray *runs = c->r->study->runs, *x_keys = c->by->x_keys, *group_by = c->by->group_by;
    /* The first parameter is the x axis, of which one value is the least likely to be chosen. */
    for (size_t k = x_keys->len; c->fewest_points > 1 && x_keys->len > 1 && k-- > 0;)
        regroup(c, x_keys->pdata[k]);

    g_autoptr(GPtrArray) keys = g_ptr_array_copy((GPtrArray *)group_by, NULL, NULL);
    g_ptr_array_extend(keys, (GPtrArray *)x_keys, NULL, NULL);
    g_autoptr(GPtrArray) points = tr_group_runs(runs, keys, NULL);
    g_autoptr(GArray) varying = tr_varying_keys(runs);
    for (size_t k = 0; k < varying->len; k++) {
        const tr_key *key = &g_array_index(varying, tr_key, k);
        bool splits = false;
        for (size_t p = 0; key->values->len <= MAX_VALUES && !splits && p < points->len; p++)
            splits = !tr_group_agrees(points->pdata[p], key->name);
        if (splits)
            regroup(c, key->name);
    }
    for (size_t k = 0; k < group_by->len; k++)
        regroup(c, group_by->pdata[k]);
}

/* The series without `dropped` of the outermost values of `key`, in every way. False if it has too
 * few for that. */
static bool trim(cutter *c, const tr_group *series, const char *key, size_t dropped)
{
    g_autoptr(GPtrArray) values = tr_key_values(series->runs, key);
    if (values->len < dropped + c->fewest_points)
        return false;
    for (size_t first = 0; first <= dropped && !is_full(c); first++) {
        const tr_meta *least = values->pdata[first],
                      *most = values->pdata[first + values->len - dropped - 1];
        g_autoptr(GPtrArray) runs = g_ptr_array_new();
        for (size_t i = 0; i < series->runs->len; i++) {
            const tr_meta *value = tr_run_meta(series->runs->pdata[i], key);
            if (tr_meta_compare(least, value) <= 0 && tr_meta_compare(value, most) <= 0)
                g_ptr_array_add(runs, series->runs->pdata[i]);
        }
        add_cut(c, &(tr_group){runs, series->label});
    }
    return true;
}

static void trim_all(cutter *c, const GPtrArray *series)
{
    bool goes_on = true;
    for (size_t dropped = 1; goes_on; dropped++) {
        goes_on = false;
        for (size_t s = 0; s < series->len; s++)
            for (size_t k = 0; k < c->by->x_keys->len && !is_full(c); k++)
                goes_on |= trim(c, series->pdata[s], c->by->x_keys->pdata[k], dropped);
    }
}

GPtrArray *tr_list_cuts(const tr_study_report *r, const tr_sweep_opts *by, size_t fewest_points)
{
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    cutter c = {r, by, fewest_points, .seen = seen,
                .cuts = g_ptr_array_new_with_free_func(free_cut)};
    if (fewest_points == 1) {
        regroup(&c, NULL);
        split_and_merge(&c);
        return c.cuts;
    }
    g_autoptr(GPtrArray) series = tr_group_runs(r->study->runs, by->group_by, NULL);
    for (size_t s = 0; s < series->len; s++)
        mark_seen(&c, ((tr_group *)series->pdata[s])->runs);
    split_and_merge(&c);
    trim_all(&c, series);
    return c.cuts;
}

GPtrArray *tr_keys_that_vary(const GPtrArray *runs)
{
    g_autoptr(GArray) keys = tr_varying_keys(runs);
    GPtrArray *names = g_ptr_array_new();
    for (size_t k = 0; k < keys->len; k++)
        g_ptr_array_add(names, (char *)g_array_index(keys, tr_key, k).name);
    return names;
}

void tr_put_cuts(const tr_study_report *r, const char *key, const GPtrArray *cuts, size_t bytes,
                 tr_cut_writer *put, void *data)
{
    const size_t largest_result = 1000 * 1000;
    size_t room = tr_page_room(r->page), floor = MAX(room - MIN(room, bytes), largest_result);
    tr_json_open(&r->page->json, key, '[');
    for (size_t i = 0; i < cuts->len && tr_page_room(r->page) > floor; i++)
        put(r, cuts->pdata[i], data);
    tr_json_close(&r->page->json, ']');
}
