#include "formats/profile/graph/unfold.h"

#include <stdlib.h>

enum { PATHS_IN_ALL = 200 * 1000, MAX_PATHS_OF_FUNCTION = 256 };

/* Indices, of calls or of functions, to be sorted by an owner and then by falling weight. */
typedef struct {
    uint32_t owner, index;
    double weight;
} ranked;

typedef struct {
    ranked *at;
    uint32_t *start; /* of each owner's; one more than there are functions */
} lists;

static int by_owner_and_weight(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->owner != b->owner)
        return a->owner < b->owner ? -1 : 1;
    return a->weight > b->weight ? -1 : a->weight < b->weight ? 1 : a->index < b->index ? -1 : 1;
}

static double cost_of_call(const tr_graph *graph, size_t call, size_t metric)
{
    double cost = g_array_index(graph->call_costs, double, call * graph->metrics->len + metric);
    return cost > 0 && isfinite(cost) ? cost : 0;
}

static lists list_calls(const tr_graph *graph, bool by_caller)
{
    size_t calls = graph->calls->len, functions = graph->functions->count;
    lists l = {g_new(ranked, calls + 1), g_new0(uint32_t, functions + 1)};
    for (uint32_t i = 0; i < calls; i++) {
        tr_call call = g_array_index(graph->calls, tr_call, i);
        l.at[i] = (ranked){by_caller ? call.caller : call.callee, i, cost_of_call(graph, i, 0)};
        l.start[l.at[i].owner + 1]++;
    }
    for (size_t f = 0; f < functions; f++)
        l.start[f + 1] += l.start[f];
    qsort(l.at, calls, sizeof *l.at, by_owner_and_weight);
    return l;
}

/* Functions that nothing calls come first, and the costliest of them first. */
static ranked *rank_starts(const tr_graph *graph, const lists *incoming)
{
    size_t count = graph->functions->count;
    ranked *starts = g_new(ranked, count + 1);
    for (uint32_t f = 0; f < count; f++) {
        double cost = tr_graph_costs(graph, f)->inclusive;
        starts[f] =
            (ranked){incoming->start[f + 1] > incoming->start[f], f, isfinite(cost) ? cost : 0};
    }
    qsort(starts, count, sizeof *starts, by_owner_and_weight);
    return starts;
}

/* Depth first, heaviest call first. In the reverse of the order of finishing, every call leads
 * forward except those that close a cycle. */
static GArray *finishing_order(const tr_graph *graph, const lists *incoming)
{
    size_t count = graph->functions->count;
    lists outgoing = list_calls(graph, true);
    g_autofree ranked *calls = outgoing.at, *starts = rank_starts(graph, incoming);
    g_autofree uint32_t *start = outgoing.start,
                        *next = g_memdup2(start, (count + 1) * sizeof *start);
    g_autofree bool *entered = g_new0(bool, count + 1);
    g_autofree tr_function *stack = g_new(tr_function, count + 1);
    GArray *order = g_array_new(false, false, sizeof(tr_function));
    for (size_t s = 0, depth = 0; s < count; s++) {
        if (!entered[starts[s].index] && tr_graph_is_function(graph, starts[s].index))
            entered[stack[depth++] = starts[s].index] = true;
        while (depth > 0) {
            tr_function f = stack[depth - 1];
            if (next[f] == start[f + 1]) {
                g_array_append_val(order, stack[--depth]);
                continue;
            }
            tr_function callee =
                g_array_index(graph->calls, tr_call, calls[next[f]++].index).callee;
            if (!entered[callee])
                entered[stack[depth++] = callee] = true;
        }
    }
    return order;
}

static int by_share(const void *left, const void *right)
{
    const tr_instance *a = left, *b = right;
    return a->share > b->share ? -1 : a->share < b->share ? 1 : a->parent < b->parent ? -1 : 1;
}

/* Scales shares to add up to 1; if all are 0, they become equal. */
static void normalise(GArray *instances)
{
    double sum = 0;
    for (size_t i = 0; i < instances->len; i++)
        sum += g_array_index(instances, tr_instance, i).share;
    for (size_t i = 0; i < instances->len; i++) {
        double *share = &g_array_index(instances, tr_instance, i).share;
        *share = sum > 0 && isfinite(sum) ? *share / sum : 1.0 / instances->len;
    }
}

typedef struct {
    uint32_t first, count;
} span;

tr_unfolding *tr_unfold(const tr_graph *graph)
{
    lists incoming = list_calls(graph, false);
    g_autofree ranked *calls = incoming.at;
    g_autofree uint32_t *start = incoming.start;
    g_autoptr(GArray) order = finishing_order(graph, &incoming);
    g_autofree span *placed = g_new0(span, graph->functions->count + 1);
    g_autoptr(GArray) fresh = g_array_new(false, false, sizeof(tr_instance));
    GArray *all = g_array_new(false, false, sizeof(tr_instance));
    guint most = CLAMP(PATHS_IN_ALL / MAX(order->len, 1), 1, MAX_PATHS_OF_FUNCTION);
    for (size_t o = order->len; o-- > 0;) {
        tr_function f = g_array_index(order, tr_function, o);
        g_array_set_size(fresh, 0);
        for (const ranked *call = calls + start[f]; call < calls + start[f + 1]; call++) {
            span callers = placed[g_array_index(graph->calls, tr_call, call->index).caller];
            for (tr_node up = callers.first; up < callers.first + callers.count; up++)
                g_array_append_vals(
                    fresh,
                    &(tr_instance){f, up, call->index,
                                   call->weight * g_array_index(all, tr_instance, up).share},
                    1);
        }
        if (fresh->len == 0)
            g_array_append_vals(fresh, &(tr_instance){.function = f, .parent = TR_NO_NODE}, 1);
        g_array_sort(fresh, by_share);
        normalise(g_array_set_size(fresh, MIN(fresh->len, most)));
        placed[f] = (span){all->len, fresh->len};
        g_array_append_vals(all, fresh->data, fresh->len);
    }
    tr_unfolding *paths = g_new(tr_unfolding, 1);
    paths->count = all->len;
    paths->at = (void *)g_array_free(all, false);
    return paths;
}

void tr_unfolding_free(tr_unfolding *paths)
{
    g_free(paths->at);
    g_free(paths);
}

double *tr_unfolding_shares(const tr_unfolding *paths, const tr_graph *graph, size_t metric)
{
    double *shares = g_new(double, paths->count + 1);
    for (size_t first = 0, end = 0; first < paths->count; first = end) {
        double sum = 0;
        for (; end < paths->count && paths->at[end].function == paths->at[first].function; end++) {
            const tr_instance *path = &paths->at[end];
            shares[end] = path->parent == TR_NO_NODE
                              ? 1
                              : shares[path->parent] * cost_of_call(graph, path->call, metric);
            sum += shares[end];
        }
        for (size_t i = first; i < end; i++)
            shares[i] = sum > 0 && isfinite(sum) ? shares[i] / sum : paths->at[i].share;
    }
    return shares;
}
