#include "analysis/trace/gpu/host.h"

#include "analysis/trace/sums.h"

/* Where a gap begins or ends. */
typedef struct {
    tr_ticks time;
    int64_t waiting; /* the change at first; once summed, the GPUs that wait from here on */
    tr_ticks waited; /* by all of them up to here */
} edge;

struct tr_host_waits {
    tr_index threads;
    GPtrArray *edges; /* an array for each of the threads */
};

typedef struct {
    tr_host_waits *waits;
    const tr_trace *trace;
    tr_gpu_region *regions;
    bool plays_main; /* the main threads come second, since they take over from the others */
    uint32_t rank;
    GArray *edges;          /* of the thread that is being played, or NULL */
    tr_ticks charged_until; /* the end of its last stretch in a region */
} charger;

tr_host_waits *tr_host_waits_new(void)
{
    tr_host_waits *waits = g_new0(tr_host_waits, 1);
    waits->edges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    return waits;
}

void tr_host_waits_free(tr_host_waits *waits)
{
    tr_index_clear(&waits->threads);
    g_ptr_array_unref(waits->edges);
    g_free(waits);
}

static void add_gap(tr_host_waits *waits, uint64_t thread, tr_window gap, int64_t gpus)
{
    uint32_t place = tr_index_add(&waits->threads, thread);
    if (place == waits->edges->len)
        g_ptr_array_add(waits->edges, g_array_new(false, false, sizeof(edge)));
    g_array_append_vals(waits->edges->pdata[place], (edge[]){{gap.from, gpus}, {gap.to, -gpus}}, 2);
}

void tr_host_waits_add(tr_host_waits *waits, uint32_t rank, uint32_t thread, tr_window gap)
{
    add_gap(waits, tr_pair_key(rank, thread), gap, 1);
}

static int by_time(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* What has been waited by `time`, which is not before the edge. Only a damaged trace overflows. */
static tr_ticks waited_after(const edge *last, tr_ticks time)
{
    tr_ticks waited = 0;
    if (__builtin_mul_overflow(last->waiting, time - last->time, &waited))
        return INT64_MAX;
    tr_accumulate(&waited, last->waited);
    return waited;
}

static void on_begin(void *data, size_t index)
{
    charger *c = data;
    const tr_track_info *track = tr_trace_track(c->trace, index);
    uint32_t place = tr_index_find(&c->waits->threads, tr_pair_key(track->rank, track->thread));
    bool is_due = !track->is_device && (track->thread == 0) == c->plays_main;
    c->edges = is_due && place != TR_NOT_INDEXED ? c->waits->edges->pdata[place] : NULL;
    c->rank = track->rank;
    c->charged_until = TR_ALL_TIME.from;
    if (!c->edges)
        return;
    g_array_sort(c->edges, by_time);
    for (size_t i = 1; i < c->edges->len; i++) {
        edge *e = &g_array_index(c->edges, edge, i);
        e->waited = waited_after(e - 1, e->time);
        e->waiting += e[-1].waiting;
    }
}

static size_t count_edges_until(const GArray *edges, tr_ticks time)
{
    size_t low = 0, high = edges->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (g_array_index(edges, edge, middle).time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static tr_ticks waited_by(const GArray *edges, tr_ticks time)
{
    size_t count = count_edges_until(edges, time);
    return count > 0 ? waited_after(&g_array_index(edges, edge, count - 1), time) : 0;
}

/* Gives the main thread the waiting since this thread's last region ended. */
static void pass_to_main(charger *c, tr_ticks until)
{
    if (!c->edges || c->plays_main || until <= c->charged_until)
        return;
    const edge *edges = &g_array_index(c->edges, edge, 0);
    for (size_t i = MAX(count_edges_until(c->edges, c->charged_until), 1);
         i < c->edges->len && edges[i - 1].time < until; i++) {
        tr_window gap = {MAX(edges[i - 1].time, c->charged_until), MIN(edges[i].time, until)};
        if (edges[i - 1].waiting > 0 && gap.to > gap.from)
            add_gap(c->waits, tr_pair_key(c->rank, 0), gap, edges[i - 1].waiting);
    }
}

static void on_call(void *data, const tr_visit *call)
{
    charger *c = data;
    if (c->edges && call->covered > 0)
        tr_accumulate(&c->regions[call->region].inclusive,
                      waited_by(c->edges, call->leave) -
                          waited_by(c->edges, call->leave - call->covered));
}

static void on_stretch(void *data, const tr_stretch *stretch)
{
    charger *c = data;
    if (!c->edges || stretch->region == TR_NO_REGION)
        return;
    pass_to_main(c, stretch->from);
    c->charged_until = stretch->to;
    tr_accumulate(&c->regions[stretch->region].exclusive,
                  waited_by(c->edges, stretch->to) - waited_by(c->edges, stretch->from));
}

static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life G_GNUC_UNUSED)
{
    pass_to_main(data, TR_ALL_TIME.to);
}

bool tr_host_waits_charge(tr_host_waits *waits, const tr_excerpt *excerpt, tr_gpu_region *regions,
                          GError **error)
{
    charger c = {waits, excerpt->trace, regions};
    tr_listener listener = {&c, .begin = on_begin, .call = on_call, .stretch = on_stretch,
                            .end = on_end};
    if (!tr_excerpt_play(excerpt, &listener, NULL, error))
        return false;
    c.plays_main = true;
    return tr_excerpt_play(excerpt, &listener, NULL, error);
}
