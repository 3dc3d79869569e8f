/* A thread works while it computes, does I/O or is kept off the core. A rank works for as long as
 * its busiest thread does. */
#include "analysis/hotspots/balance.h"

#include "base/index.h"

/* A thread that works for less than this share of the busiest one's time, and never waits in
 * OpenMP, only starts or watches the others. */
static const double MIN_WORK = 0.02;

typedef struct {
    const tr_hotspots *h;
    const tr_samples *lists; /* by row */
    const uint32_t *spot_of;
    size_t locations, ranks;
    uint32_t *rank_of; /* by location, from 0 */
    bool *counts;      /* by location */
} layout;

/* Of some time, on each thread. */
typedef struct {
    double rank_mean_s, rank_max_s;     /* over the ranks' busiest threads */
    double thread_mean_s;               /* over the ranks' means */
    size_t most_threads, slowest_place; /* the second is a location */
} spread;

static bool is_work(tr_activity activity)
{
    return activity == TR_COMPUTING || activity == TR_IN_IO || activity == TR_OFF_CORE;
}

static void add_row(double *seconds, const tr_samples *list)
{
    for (size_t i = 0; i < list->count; i++)
        seconds[list->at[i].location] += list->at[i].value;
}

static spread spread_of(const layout *l, const double *seconds)
{
    g_autofree struct {
        double sum, max;
        size_t threads;
    } *ranks = g_malloc0_n(l->ranks, sizeof *ranks);
    spread s = {0};
    for (size_t at = 0; at < l->locations; at++) {
        if (!l->counts[at])
            continue;
        ranks[l->rank_of[at]].sum += seconds[at];
        ranks[l->rank_of[at]].max = fmax(ranks[l->rank_of[at]].max, seconds[at]);
        s.most_threads = MAX(s.most_threads, ranks[l->rank_of[at]].threads + 1);
        ranks[l->rank_of[at]].threads++;
        s.slowest_place = seconds[at] > seconds[s.slowest_place] ? at : s.slowest_place;
    }
    for (size_t r = 0; r < l->ranks; r++) {
        s.rank_mean_s += ranks[r].max / (double)l->ranks;
        s.rank_max_s = fmax(s.rank_max_s, ranks[r].max);
        s.thread_mean_s += ranks[r].sum / (double)(MAX(ranks[r].threads, 1) * l->ranks);
    }
    return s;
}

/* A new array with the time that each thread works. Also finds the threads that count. */
static double *add_up_work(const layout *l)
{
    double *work = g_new0(double, l->locations);
    g_autofree double *in_openmp = g_new0(double, l->locations), *most = g_new0(double, l->ranks);
    for (size_t row = 0; row < l->h->run->rows; row++) {
        if (l->spot_of[row] == TR_NO_SPOT)
            continue;
        const tr_hotspot *spot = &g_array_index(l->h->spots, tr_hotspot, l->spot_of[row]);
        if (is_work(spot->activity))
            add_row(work, &l->lists[row]);
        else if (g_str_equal(spot->name, TR_WAITING_FOR_THREADS))
            add_row(in_openmp, &l->lists[row]);
    }
    for (size_t at = 0; at < l->locations; at++)
        most[l->rank_of[at]] = fmax(most[l->rank_of[at]], work[at]);
    for (size_t at = 0; at < l->locations; at++)
        l->counts[at] = in_openmp[at] > 0 || work[at] >= MIN_WORK * most[l->rank_of[at]];
    return work;
}

static void consider(tr_balance *balance, const char *function, double lead_s)
{
    if (lead_s > balance->function_lead_s) {
        balance->function = function;
        balance->function_lead_s = lead_s;
    }
}

/* The time for which a function was kept off the core is a part of its own here. */
static void find_uneven_functions(const layout *l, tr_hotspots *h)
{
    const tr_run *run = h->run;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < h->spots->len; i++)
        g_ptr_array_add(rows, g_array_new(false, false, sizeof(tr_node)));
    for (tr_node row = 0; row < run->rows; row++) {
        uint32_t spot = l->spot_of[row];
        if (spot != TR_NO_SPOT && g_array_index(h->spots, tr_hotspot, spot).activity == TR_OFF_CORE)
            spot = run->parent[row] == TR_NO_NODE ? TR_NO_SPOT : l->spot_of[run->parent[row]];
        if (spot != TR_NO_SPOT && is_work(g_array_index(h->spots, tr_hotspot, spot).activity))
            g_array_append_val(rows->pdata[spot], row);
    }
    for (size_t i = 0; i < h->spots->len; i++) {
        const GArray *own = rows->pdata[i];
        g_autofree double *seconds = g_new0(double, l->locations);
        for (size_t r = 0; r < own->len; r++)
            add_row(seconds, &l->lists[g_array_index(own, tr_node, r)]);
        spread s = spread_of(l, seconds);
        const char *name = g_array_index(h->spots, tr_hotspot, i).name;
        consider(&h->ranks, name, s.rank_max_s - s.rank_mean_s);
        consider(&h->threads, name, s.rank_mean_s - s.thread_mean_s);
    }
}

void tr_find_balance(tr_hotspots *h)
{
    const tr_run *run = h->run;
    size_t count = run->locations->len;
    h->ranks.count = h->threads.count = 1;
    if (count < 2)
        return;
    g_auto(tr_index) ranks = {0};
    g_autofree uint32_t *rank_of = g_new(uint32_t, count);
    g_autofree bool *counts = g_new(bool, count);
    for (size_t at = 0; at < count; at++)
        rank_of[at] = tr_index_add(&ranks, g_array_index(run->locations, tr_location, at).rank);
    tr_samples *lists = tr_measure_samples(&h->time, run);
    layout l = {h, lists, h->spot_of, count, ranks.count, rank_of, counts};
    g_autofree double *work = add_up_work(&l);
    spread s = spread_of(&l, work);
    h->ranks = (tr_balance){l.ranks, s.rank_mean_s, s.rank_max_s,
                            g_array_index(run->locations, tr_location, s.slowest_place).rank};
    h->threads = (tr_balance){s.most_threads, s.thread_mean_s, s.rank_mean_s};
    find_uneven_functions(&l, h);
    tr_samples_free(lists, run->rows);
}
