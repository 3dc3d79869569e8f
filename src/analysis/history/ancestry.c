#include "analysis/history/ancestry.h"

#include <math.h>

typedef struct {
    char *name;
    GPtrArray *parents; /* empty for a root, and where they are not known */
    guint rank;         /* from 1, and above all its ancestors'; 0 until it is known */
    guint visited;      /* how many parents the ranking has gone into */
    bool is_open;       /* the ranking has reached it */
} node;

struct tr_ancestry {
    GTree *by_name;
    GPtrArray *by_rank; /* owns the nodes */
};

static void free_node(void *data)
{
    node *n = data;
    g_free(n->name);
    g_ptr_array_unref(n->parents);
    g_free(n);
}

static node *node_named(GTree *by_name, tr_str name)
{
    g_autofree char *text = tr_str_dup(name);
    node *n = g_tree_lookup(by_name, text);
    if (!n) {
        n = g_new(node, 1);
        *n = (node){g_steal_pointer(&text), g_ptr_array_new()};
        g_tree_insert(by_name, n->name, n);
    }
    return n;
}

/* Depth first, without recursion. A circle, which only a damaged file has, is cut where it closes.
 */
static gboolean rank_from(void *name G_GNUC_UNUSED, void *start, void *by_rank)
{
    node *first = start;
    if (first->is_open)
        return false;
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    first->is_open = true;
    g_ptr_array_add(path, first);
    while (path->len > 0) {
        node *n = path->pdata[path->len - 1];
        node *parent = n->visited < n->parents->len ? n->parents->pdata[n->visited++] : NULL;
        if (!parent) {
            g_ptr_array_add(by_rank, g_ptr_array_steal_index(path, path->len - 1));
            n->rank = ((GPtrArray *)by_rank)->len;
        } else if (!parent->is_open) {
            parent->is_open = true;
            g_ptr_array_add(path, parent);
        }
    }
    return false;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

tr_ancestry *tr_ancestry_new(tr_str log)
{
    tr_ancestry a = {g_tree_new(by_text), g_ptr_array_new_with_free_func(free_node)};
    while (log.size > 0) {
        tr_str line = tr_str_take_until(&log, '\n');
        node *child = node_named(a.by_name, tr_str_take_until(&line, ' '));
        for (bool is_new = child->parents->len == 0; is_new && line.size > 0;)
            g_ptr_array_add(child->parents, node_named(a.by_name, tr_str_take_until(&line, ' ')));
    }
    g_tree_foreach(a.by_name, rank_from, a.by_rank);
    return g_memdup2(&a, sizeof a);
}

void tr_ancestry_free(tr_ancestry *a)
{
    g_tree_unref(a->by_name);
    g_ptr_array_unref(a->by_rank);
    g_free(a);
}

static const node *find(const tr_ancestry *a, const char *name)
{
    enum { SHORTEST_HASH = 7 };
    GTreeNode *next = g_tree_lower_bound(a->by_name, name);
    bool fits =
        next && strlen(name) >= SHORTEST_HASH && g_str_has_prefix(g_tree_node_key(next), name);
    return fits ? g_tree_node_value(next) : NULL;
}

bool tr_ancestry_has_parents(const tr_ancestry *a, const char *name)
{
    const node *n = find(a, name);
    return n && n->parents->len > 0;
}

typedef struct {
    guint after; /* the last place that it or one of its ancestors had */
    guint rank, item;
} placing;

static int by_placing(const void *left, const void *right)
{
    const placing *a = left, *b = right;
    if (a->after != b->after)
        return a->after < b->after ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

void tr_ancestry_sort(const tr_ancestry *a, const char *const *names, guint *order, size_t count)
{
    g_autofree guint *after = g_new0(guint, a->by_rank->len + 1); /* by rank */
    g_autofree placing *placings = g_new(placing, count + 1);
    for (guint i = 0; i < count; i++) {
        const node *n = find(a, names[order[i]]);
        placings[i] = (placing){i, n ? n->rank : 0, order[i]};
        after[placings[i].rank] = i;
    }
    for (size_t r = 0; r < a->by_rank->len; r++) {
        const node *n = a->by_rank->pdata[r];
        for (size_t p = 0; p < n->parents->len; p++)
            after[n->rank] = MAX(after[n->rank], after[((const node *)n->parents->pdata[p])->rank]);
    }
    for (size_t i = 0; i < count; i++)
        if (placings[i].rank > 0)
            placings[i].after = after[placings[i].rank];
    qsort(placings, count, sizeof *placings, by_placing);
    for (size_t i = 0; i < count; i++)
        order[i] = placings[i].item;
}

/* Goes down the ranks from both ends, until all that only `to` reaches has been counted. */
double tr_ancestry_distance(const tr_ancestry *a, const char *from, const char *to)
{
    enum { FROM = 1, TO = 2 };
    const node *start = find(a, from), *end = find(a, to);
    if (!start || !end || start == end)
        return NAN;
    guint top = MAX(start->rank, end->rank);
    g_autofree guint8 *reached = g_new0(guint8, top + 1); /* by rank */
    reached[start->rank] = FROM;
    reached[end->rank] = TO;
    size_t count = 0;
    for (guint rank = top, waiting = 1; waiting > 0 && rank > 0; rank--) {
        const GPtrArray *parents = ((const node *)a->by_rank->pdata[rank - 1])->parents;
        if (reached[rank] == TO && parents->len == 0)
            return NAN;
        count += reached[rank] == TO;
        waiting -= reached[rank] == TO;
        for (size_t p = 0; reached[rank] && p < parents->len; p++) {
            guint lower = ((const node *)parents->pdata[p])->rank;
            if (lower >= rank)
                continue;
            waiting -= reached[lower] == TO;
            reached[lower] |= reached[rank];
            waiting += reached[lower] == TO;
        }
    }
    return count > 0 ? (double)count : NAN;
}
