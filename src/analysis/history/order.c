/* Dates give the first order. A commit's depth then corrects it, since that grows with every commit
 * whatever its date; and the parents, from the results or from a repository, have the last word. */
#include "analysis/history/order.h"

#include "analysis/history/tracks.h"

static double time_of(const tr_stamp *stamp)
{
    return isnan(stamp->lineage.committed) ? stamp->date : stamp->lineage.committed;
}

/* What is not known comes first. */
static int compare_known(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : (a > b) - (a < b);
}

static int by_time(const void *a, const void *b, void *ledger)
{
    const tr_stamp *x = &tr_ledger_entry(ledger, ((const tr_placed *)a)->entry)->stamp,
                   *y = &tr_ledger_entry(ledger, ((const tr_placed *)b)->entry)->stamp;
    int order = compare_known(time_of(x), time_of(y));
    order = order ? order : compare_known(x->lineage.depth, y->lineage.depth);
    return order ? order : compare_known(x->date, y->date);
}

static void sort_by_time(GArray *placed, tr_ledger *ledger)
{
    const tr_placed *all = (const tr_placed *)(void *)placed->data;
    size_t sorted = 1;
    while (sorted < placed->len && by_time(&all[sorted - 1], &all[sorted], ledger) <= 0)
        sorted++;
    if (sorted < placed->len)
        g_array_sort_with_data(placed, by_time, ledger);
}

/* Gives each commit the place of its first entry. Returns a new array of their stamps, each with
 * what any of the commit's entries knows of its descent. */
static GArray *list_commits(const tr_ledger *ledger, GArray *placed)
{
    GArray *stamps = g_array_new(false, false, sizeof(tr_stamp));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t p = 0; p < placed->len; p++) {
        tr_placed *own = &g_array_index(placed, tr_placed, p);
        const tr_stamp *stamp = &tr_ledger_entry(ledger, own->entry)->stamp;
        void *place = NULL;
        if (!g_hash_table_lookup_extended(places, stamp->commit, NULL, &place)) {
            g_hash_table_insert(places, (char *)stamp->commit,
                                place = GUINT_TO_POINTER(stamps->len));
            g_array_append_vals(stamps, stamp, 1);
        }
        own->commit = GPOINTER_TO_UINT(place);
        tr_stamp *known = &g_array_index(stamps, tr_stamp, own->commit);
        if (stamp->parents && (!known->parents || isnan(known->lineage.depth))) {
            known->parents = stamp->parents;
            known->lineage.depth = stamp->lineage.depth;
        }
    }
    return stamps;
}

/* Release 0.1.0 stored no parents, and gave a shallow clone's few commits as the depth. Such depths
 * repeat, or bear no relation to the dates. */
static bool are_old_depths_sound(const GArray *stamps)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_double_hash, g_double_equal);
    size_t count = 0, falls = 0;
    double last = 0;
    for (size_t c = 0; c < stamps->len; c++) {
        const tr_stamp *stamp = &g_array_index(stamps, tr_stamp, c);
        if (stamp->parents || isnan(stamp->lineage.committed) || isnan(stamp->lineage.depth))
            continue;
        g_hash_table_add(seen, (double *)&stamp->lineage.depth);
        falls += stamp->lineage.depth < last;
        last = stamp->lineage.depth;
        count++;
    }
    return 10 * (size_t)g_hash_table_size(seen) >= 9 * count && 3 * falls <= count;
}

/* A table's rows have a depth too, but it is only their order in the file; they have no
 * `committed`. */
static GArray *describe_commits(const GArray *stamps)
{
    GArray *commits = g_array_sized_new(false, false, sizeof(tr_commit), stamps->len);
    bool trusts_old = are_old_depths_sound(stamps);
    for (size_t c = 0; c < stamps->len; c++) {
        const tr_stamp *stamp = &g_array_index(stamps, tr_stamp, c);
        bool has_depth = stamp->parents || (trusts_old && !isnan(stamp->lineage.committed));
        tr_commit commit = {stamp->commit, time_of(stamp), has_depth ? stamp->lineage.depth : NAN};
        g_array_append_val(commits, commit);
    }
    return commits;
}

static int by_depth(const void *a, const void *b, void *commits)
{
    return compare_known(g_array_index((GArray *)commits, tr_commit, *(const guint *)a).depth,
                         g_array_index((GArray *)commits, tr_commit, *(const guint *)b).depth);
}

/* A new list of places in `commits`. Those without a depth stay where they are. */
static guint *order_by_depth(GArray *commits)
{
    g_autoptr(GArray) deep = g_array_new(false, false, sizeof(guint));
    for (guint c = 0; c < commits->len; c++)
        if (!isnan(g_array_index(commits, tr_commit, c).depth))
            g_array_append_val(deep, c);
    g_array_sort_with_data(deep, by_depth, commits);
    guint *order = g_new(guint, commits->len + 1);
    for (guint c = 0, next = 0; c < commits->len; c++)
        order[c] = isnan(g_array_index(commits, tr_commit, c).depth)
                       ? c
                       : g_array_index(deep, guint, next++);
    return order;
}

static tr_ancestry *gather_ancestry(const tr_ledger *ledger, const GArray *stamps)
{
    g_autoptr(GString) log = g_string_new(ledger->git_log->str);
    for (size_t c = 0; c < stamps->len; c++) {
        const tr_stamp *stamp = &g_array_index(stamps, tr_stamp, c);
        if (stamp->parents)
            g_string_append_printf(log, "%s %s\n", stamp->commit, stamp->parents);
    }
    return tr_ancestry_new((tr_str){log->str, log->len});
}

static int by_commit(const void *a, const void *b)
{
    uint32_t x = ((const tr_placed *)a)->commit, y = ((const tr_placed *)b)->commit;
    return (x > y) - (x < y);
}

void tr_order_commits(tr_history *h, GArray *placed)
{
    sort_by_time(placed, h->ledger);
    g_autoptr(GArray) stamps = list_commits(h->ledger, placed), by_date = describe_commits(stamps);
    g_autofree const char **names = g_new(const char *, by_date->len + 1);
    for (size_t c = 0; c < by_date->len; c++)
        names[c] = g_array_index(by_date, tr_commit, c).name;
    g_autofree guint *order = order_by_depth(by_date), *places = g_new0(guint, by_date->len + 1);
    h->ancestry = gather_ancestry(h->ledger, stamps);
    tr_ancestry_sort(h->ancestry, names, order, by_date->len);
    bool has_moved = false;
    for (guint c = 0; c < by_date->len; c++) {
        g_array_append_val(h->commits, g_array_index(by_date, tr_commit, order[c]));
        places[order[c]] = c;
        has_moved |= order[c] != c;
    }
    if (!has_moved)
        return;
    for (size_t p = 0; p < placed->len; p++)
        g_array_index(placed, tr_placed, p).commit =
            places[g_array_index(placed, tr_placed, p).commit];
    g_array_sort(placed, by_commit);
}

tr_suspects tr_suspects_of(const tr_history *h, const tr_reading *point)
{
    const tr_commit *from = tr_commit_of(h, point - 1), *to = tr_commit_of(h, point);
    double count = tr_ancestry_distance(h->ancestry, from->name, to->name);
    if (isnan(count) && to->depth > from->depth)
        count = to->depth - from->depth;
    if (!isnan(count))
        return (tr_suspects){count > 1, count};
    /* Either its parent is another commit, or others between them have results of another kind. */
    return (tr_suspects){tr_ancestry_has_parents(h->ancestry, to->name) || to - from > 1, NAN};
}
