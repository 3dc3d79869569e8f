#include "analysis/hotspots/breakdown.h"

#include "base/index.h"

GArray *tr_find_hot_calls(const tr_hotspots *h)
{
    GArray *calls = g_array_new(false, false, sizeof(tr_hot_call));
    g_auto(tr_index) pairs = {0};
    for (tr_node row = 0; row < h->run->rows; row++) {
        tr_node up = h->run->parent[row];
        if (up == TR_NO_NODE || h->spot_of[up] == TR_NO_SPOT)
            continue;
        tr_hot_call call = {h->spot_of[up], h->spot_of[row]};
        size_t at = tr_index_add(&pairs, tr_pair_key(call.caller, call.callee));
        if (at == calls->len)
            g_array_append_val(calls, call);
        g_array_index(calls, tr_hot_call, at).own_s += h->row_own_s[row];
        g_array_index(calls, tr_hot_call, at).total_s += h->row_total_s[row];
    }
    return calls;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Lists the ranks, and returns a new array with each location's place among them. */
static size_t *list_ranks(const tr_run *run, GArray *numbers)
{
    g_auto(tr_index) seen = {0};
    for (size_t at = 0; at < run->locations->len; at++) {
        int64_t rank = g_array_index(run->locations, tr_location, at).rank;
        if (tr_index_add(&seen, rank) == numbers->len)
            g_array_append_vals(numbers, &(double){(double)rank}, 1);
    }
    g_array_sort(numbers, ascending);
    size_t *place = g_new(size_t, run->locations->len);
    const double *all = (const double *)(void *)numbers->data;
    for (size_t at = 0; at < run->locations->len; at++) {
        double rank = (double)g_array_index(run->locations, tr_location, at).rank;
        place[at] =
            (size_t)((double *)bsearch(&rank, all, numbers->len, sizeof rank, ascending) - all);
    }
    return place;
}

tr_rank_times tr_find_rank_times(const tr_hotspots *h, size_t spots)
{
    tr_rank_times times = {g_array_new(false, false, sizeof(double))};
    g_autofree size_t *place = list_ranks(h->run, times.numbers);
    size_t ranks = times.numbers->len;
    times.activity_s = g_new0(double, TR_ACTIVITIES *ranks);
    times.own_s = g_new0(double, spots *ranks);
    tr_measure time = h->time;
    time.by_rank = true;
    tr_samples *lists = tr_measure_samples(&time, h->run);
    for (tr_node row = 0; row < h->run->rows; row++) {
        uint32_t spot = h->spot_of[row];
        for (size_t i = 0; spot != TR_NO_SPOT && i < lists[row].count; i++) {
            size_t rank = place[lists[row].at[i].location];
            tr_activity activity = g_array_index(h->spots, tr_hotspot, spot).activity;
            times.activity_s[activity * ranks + rank] += lists[row].at[i].value;
            if (spot < spots)
                times.own_s[spot * ranks + rank] += lists[row].at[i].value;
        }
    }
    tr_samples_free(lists, h->run->rows);
    return times;
}

void tr_rank_times_clear(tr_rank_times *times)
{
    g_clear_pointer(&times->numbers, g_array_unref);
    g_free(times->activity_s);
    g_free(times->own_s);
}
