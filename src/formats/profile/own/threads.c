#include "formats/profile/own/threads.h"

#include "base/bounds.h"
#include "base/tally.h"
#include "formats/headings.h"

/* A thread may have started its region just while the first was in a neighbour of it. Then the
 * first thread has a region of that name a little higher up, and it is the same one. */
static tr_node *straighten(tr_tree *straight, const tr_tree *tree, const bool *is_firsts)
{
    enum { REACH = 3 };
    tr_node *place = g_new(tr_node, tree->count + 1);
    for (tr_node node = 0; node < tree->count; node++)
        if (is_firsts[node])
            place[node] = tr_tree_adopt(
                straight, tree->parent[node] == TR_NO_NODE ? TR_NO_NODE : place[tree->parent[node]],
                tree, node, NULL);
    size_t firsts = straight->count;
    for (tr_node node = 0; node < tree->count; node++) {
        if (is_firsts[node])
            continue;
        tr_node up = tree->parent[node], parent = up == TR_NO_NODE ? up : place[up], above = parent,
                found = TR_NO_NODE;
        for (int step = 0; step < REACH && above < firsts && found >= firsts; step++) {
            above = straight->parent[above];
            found = tr_tree_find(straight, above, tr_str_of(tree->name[node]));
        }
        place[node] = found < firsts ? found : tr_tree_adopt(straight, parent, tree, node, NULL);
    }
    return place;
}

/* Gives a thread the first one's time in the regions that it did not enter, as far as there is room
 * beside those that it did. */
static void fill_in(double *own, const double *first, const tr_tree *tree)
{
    size_t count = tree->count; /* the place past the last node stands for the top level */
    g_autofree double *used = g_new0(double, 3 * (count + 1));
    double *wanted = used + count + 1, *share = wanted + count + 1;
    for (size_t node = count; node-- > 0;) {
        size_t up = MIN(tree->parent[node], count);
        bool is_missing = isnan(own[node]);
        used[up] += is_missing ? used[node] : own[node];
        wanted[up] += is_missing ? fmax(tr_or_zero(first[node]) - used[node], 0) : 0;
    }
    double top = 0;
    for (size_t node = 0; node < count; node++)
        top += tree->parent[node] == TR_NO_NODE ? tr_or_zero(first[node]) : 0;
    share[count] = fmin(fmax(top - used[count], 0) / wanted[count], 1);
    for (size_t node = 0; node < count; node++) {
        bool is_missing = isnan(own[node]);
        if (is_missing && (!isnan(first[node]) || used[node] > 0))
            own[node] = used[node] + fmax(tr_or_zero(first[node]) - used[node], 0) *
                                         share[MIN(tree->parent[node], count)];
        share[node] =
            is_missing && !isnan(own[node]) ? fmin((own[node] - used[node]) / wanted[node], 1) : 0;
    }
}

static void add_work(tr_run *run, tr_node row, uint32_t location, const tr_thread_entry *e)
{
    if (!(e->flops + e->traffic > 0))
        return;
    tr_metric flops = tr_metric_named("flops", NULL, NULL),
              traffic = tr_metric_named("traffic", NULL, "B");
    tr_column_add(tr_run_column(run, &flops, NULL), row, location, e->flops);
    if (e->traffic > 0)
        tr_column_add(tr_run_column(run, &traffic, NULL), row, location, e->traffic);
}

bool tr_add_threads(tr_run *run, int64_t rank, const tr_tree *tree, const GArray *entries,
                    GError **error)
{
    const tr_thread_entry *all = (tr_thread_entry *)(void *)entries->data;
    g_autofree bool *is_firsts = g_new0(bool, tree->count + 1);
    bool is_used[TR_PROBE_MAX_THREADS] = {true};
    size_t threads = 1;
    for (size_t i = 0; i < entries->len; i++) {
        is_firsts[all[i].node] |= all[i].thread == 0;
        threads += !is_used[all[i].thread];
        is_used[all[i].thread] = true;
    }
    if (threads * tree->count > TR_MAX_TABLE_CELLS)
        return tr_fail(error, TR_ERROR_INPUT, "more regions x threads than the limit of %d",
                       TR_MAX_TABLE_CELLS);
    tr_mark_ancestors(is_firsts, tree);
    g_autoptr(tr_tree) straight = tr_tree_new();
    g_autofree tr_node *place = straighten(straight, tree, is_firsts),
                       *rows = tr_tree_merge(run->tree, straight, error);
    tr_metric time = tr_metric_named("time", NULL, "s"), calls = tr_metric_of_calls("calls"),
              bytes = tr_metric_named("bytes", NULL, "B");
    time.kind = TR_KIND_INCLUSIVE;
    time.priority = 10;
    tr_column *columns[] = {tr_run_column(run, &time, NULL), tr_run_column(run, &calls, NULL),
                            tr_run_column(run, &bytes, NULL)};
    g_autofree double *first = NULL;
    for (uint32_t thread = 0; rows && entries->len > 0 && thread < TR_PROBE_MAX_THREADS; thread++) {
        if (!is_used[thread])
            continue;
        uint32_t location = tr_run_location(run, (tr_location){rank, thread});
        g_autofree double *own = tr_missing_values(straight->count);
        for (const tr_thread_entry *e = all; e < all + entries->len; e++) {
            if (e->thread != thread)
                continue;
            own[place[e->node]] = tr_add_present(own[place[e->node]], e->seconds);
            tr_column_add(columns[1], rows[place[e->node]], location, e->calls);
            tr_column_add(columns[2], rows[place[e->node]], location,
                          e->bytes > 0 ? e->bytes : NAN);
            add_work(run, rows[place[e->node]], location, e);
        }
        if (first)
            fill_in(own, first, straight);
        for (tr_node node = 0; node < straight->count; node++)
            tr_column_add(columns[0], rows[node], location, own[node]);
        first = first ? first : g_steal_pointer(&own);
    }
    return rows;
}
