#include "analysis/hotspots/hotspots.h"

#include "analysis/hotspots/balance.h"
#include "base/index.h"
#include "base/tally.h"

static const char *name_of(const tr_hotspots *h, tr_node row)
{
    return row == TR_NO_NODE ? NULL : h->study->tree->name[h->run->node[row]];
}

/* A record's root is the whole process, and no function. */
static bool is_process(const tr_run *run, tr_node row)
{
    return row != TR_NO_NODE && run->parent[row] == TR_NO_NODE &&
           g_str_equal(run->format, "record");
}

/* A new array with the index of each row's spot; TR_NO_SPOT for the process. */
static uint32_t *list_spots(tr_hotspots *h)
{
    uint32_t *spot_of = g_new(uint32_t, h->run->rows);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (tr_node row = 0; row < h->run->rows; row++) {
        const char *name = name_of(h, row);
        if (!is_process(h->run, row) && !g_hash_table_contains(known, name)) {
            tr_hotspot spot = {name, .activity = tr_activity_of(name),
                               .code = tr_code_function(h->run->code, name)};
            g_hash_table_insert(known, (char *)name, GUINT_TO_POINTER(h->spots->len));
            g_array_append_val(h->spots, spot);
        }
        spot_of[row] = is_process(h->run, row) ? TR_NO_SPOT
                                               : GPOINTER_TO_UINT(g_hash_table_lookup(known, name));
    }
    return spot_of;
}

static bool is_recursion(const tr_run *run, const uint32_t *spot_of, tr_node row)
{
    tr_node up = run->parent[row];
    while (up != TR_NO_NODE && spot_of[up] != spot_of[row])
        up = run->parent[up];
    return up != TR_NO_NODE;
}

static void add_times(tr_hotspots *h, const uint32_t *spot_of, const double *own)
{
    const tr_run *run = h->run;
    double *total = h->row_total_s = g_memdup2(own, run->rows * sizeof *own);
    tr_sum_subtrees(total, run->parent, run->rows);
    for (tr_node row = 0; row < run->rows; row++) {
        h->wall_s += own[row];
        if (spot_of[row] == TR_NO_SPOT) {
            h->outside_s += own[row];
            continue;
        }
        tr_hotspot *spot = &g_array_index(h->spots, tr_hotspot, spot_of[row]);
        spot->own_s += own[row];
        total[row] = is_recursion(run, spot_of, row) ? 0 : total[row];
        spot->total_s += total[row];
        h->activity_s[spot->activity] += own[row];
    }
}

static void find_callers(tr_hotspots *h, const uint32_t *spot_of, const double *own)
{
    const tr_run *run = h->run;
    g_auto(tr_index) pairs = {0};
    g_autofree double *by_pair = g_new0(double, run->rows), *most = g_new0(double, h->spots->len);
    for (tr_node row = 0; row < run->rows; row++) {
        tr_node up = run->parent[row];
        if (up == TR_NO_NODE || spot_of[up] == TR_NO_SPOT)
            continue;
        double sum = by_pair[tr_index_add(&pairs, tr_pair_key(spot_of[row], spot_of[up]))] +=
            own[row];
        if (sum > most[spot_of[row]]) {
            most[spot_of[row]] = sum;
            g_array_index(h->spots, tr_hotspot, spot_of[row]).caller = name_of(h, up);
        }
    }
}

static int hottest_first(const void *left, const void *right)
{
    const tr_hotspot *a = left, *b = right;
    return (a->own_s < b->own_s) - (a->own_s > b->own_s);
}

static void sort_spots(tr_hotspots *h)
{
    g_array_sort(h->spots, hottest_first);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < h->spots->len; i++)
        g_hash_table_insert(places, (char *)g_array_index(h->spots, tr_hotspot, i).name,
                            GSIZE_TO_POINTER(i));
    for (tr_node row = 0; row < h->run->rows; row++)
        if (h->spot_of[row] != TR_NO_SPOT)
            h->spot_of[row] = GPOINTER_TO_UINT(g_hash_table_lookup(places, name_of(h, row)));
}

tr_hotspots *tr_hotspots_new(const tr_study *study, const tr_run *run, GError **error)
{
    tr_measure time = {0};
    if (!run->code) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "%s was not sampled by `treering profile` or --sample; `treering flat` lists "
                    "the regions of any profile",
                    run->path);
        return NULL;
    }
    if (!tr_measure_find(&time, study, NULL, error))
        return NULL;
    time.view = TR_VIEW_EXCLUSIVE;
    tr_hotspots *h = g_new(tr_hotspots, 1);
    *h = (tr_hotspots){study, run, .spots = g_array_new(false, false, sizeof(tr_hotspot))};
    h->time = time;
    double *own = h->row_own_s = tr_measure_rows(&time, run);
    for (size_t row = 0; row < run->rows; row++)
        own[row] = fmax(tr_or_zero(own[row]), 0);
    uint32_t *spot_of = h->spot_of = list_spots(h);
    add_times(h, spot_of, own);
    find_callers(h, spot_of, own);
    tr_find_balance(h);
    sort_spots(h);
    return h;
}

void tr_hotspots_free(tr_hotspots *hotspots)
{
    g_array_unref(hotspots->spots);
    g_free(hotspots->spot_of);
    g_free(hotspots->row_own_s);
    g_free(hotspots->row_total_s);
    g_free(hotspots);
}

const tr_hotspot *tr_hotspot_named(const tr_hotspots *hotspots, const char *name)
{
    for (size_t i = 0; i < hotspots->spots->len; i++)
        if (g_str_equal(g_array_index(hotspots->spots, tr_hotspot, i).name, name))
            return &g_array_index(hotspots->spots, tr_hotspot, i);
    return NULL;
}
