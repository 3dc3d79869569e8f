/* A region lies inside its caller. Without a call path, it lies inside the one that it is indented
 * below, or inside a neighbour such as "Total" or "main" that it never exceeds.
 *
 * A region that is smaller than those inside it proves values exclusive. They are taken to be
 * inclusive if that never happens, although the inner regions come close. */
#include "formats/profile/extrap/nesting.h"

#include "base/tally.h"
#include "data/vocabulary/labels.h"
#include "formats/headings.h"

/* Means over different ranks, or repetitions, need not add up exactly. */
static const double SLACK = 1.1;

typedef struct {
    tr_tally whole, rest; /* its values, and what the regions inside leave of them */
    /* In how many runs the regions inside exceed it together, one alone does, and one equals it. */
    size_t exceeded, outgrown, equalled;
    bool is_filled; /* the regions inside make up most of it in some run */
} outer_region;

typedef struct {
    const tr_experiment *e;
    const tr_tree *paths;
    tr_node *outer;   /* for each path, the one that it lies inside */
    GPtrArray *nodes; /* for each run, an array with each row's path */
    tr_node *row_of;  /* for each path, its row in the run at hand */
} nesting;

typedef enum { EXCLUSIVE, INCLUSIVE, OVERLAPPING, OPEN } verdict;

static tr_run *run_at(const nesting *n, size_t index)
{
    return n->e->source->runs->pdata[index];
}

static tr_node *find_paths(const tr_tree *paths, const tr_tree *rows)
{
    tr_node *nodes = g_new(tr_node, rows->count);
    for (size_t row = 0; row < rows->count; row++) {
        tr_node up = rows->parent[row];
        nodes[row] =
            tr_tree_find(paths, up == TR_NO_NODE ? up : nodes[up], tr_str_of(rows->name[row]));
    }
    return nodes;
}

static tr_column *column_of(const tr_run *run, const char *name)
{
    for (size_t c = 0; c < run->columns->len; c++)
        if (((tr_column *)run->columns->pdata[c])->metric.full_name == name)
            return run->columns->pdata[c];
    return NULL;
}

static double value_at(const tr_column *column, size_t row)
{
    return column && row < column->capacity ? column->value.whole[row] : NAN;
}

/* A new array with, for each row of a run, the sum and then the largest of the values inside it. */
static double *measure_inside(const nesting *n, size_t index, const tr_column *column)
{
    const tr_tree *tree = run_at(n, index)->tree;
    const tr_node *nodes = n->nodes->pdata[index];
    double *sums = g_new0(double, 2 * tree->count), *largest = sums + tree->count;
    for (tr_node row = 0; row < tree->count; row++)
        n->row_of[nodes[row]] = row;
    for (size_t row = tree->count; row-- > 0;) {
        tr_node outer = n->outer[nodes[row]], up = outer == TR_NO_NODE ? outer : n->row_of[outer];
        double value = value_at(column, row);
        if (up == TR_NO_NODE)
            continue;
        sums[up] += isnan(value) ? sums[row] : value;
        largest[up] = fmax(largest[up], value);
    }
    for (size_t row = 0; row < tree->count; row++)
        n->row_of[nodes[row]] = TR_NO_NODE;
    return sums;
}

static bool is_total(const tr_tree *paths, tr_node node)
{
    return tr_name_is(TR_LABEL_TOTAL, paths->name[node]);
}

static bool is_main(const tr_tree *paths, tr_node node)
{
    return paths->parent[node] == TR_NO_NODE &&
           (strcmp(paths->name[node], "main") == 0 || strcmp(paths->name[node], "main()") == 0);
}

/* True if the node is among the wholes that their neighbours were put inside. */
static bool holds_neighbours(const tr_node *wholes, const tr_tree *paths, tr_node node)
{
    return wholes[(tr_node)(paths->parent[node] + 1)] == node;
}

/* Puts regions inside a neighbour that is named like a whole and calls nothing. Returns that
 * neighbour for the roots, and then for the callees of each node. */
static tr_node *nest_in_wholes(const nesting *n)
{
    const tr_tree *paths = n->paths;
    g_autofree bool *calls = g_new0(bool, paths->count + 1);
    tr_node *wholes =
        memset(g_new(tr_node, paths->count + 1), 0xFF, (paths->count + 1) * sizeof(tr_node));
    for (tr_node node = (tr_node)paths->count; node-- > 0;) {
        tr_node up = paths->parent[node];
        calls[(tr_node)(up + 1)] = true;
        if (!calls[node + 1] && n->outer[node] == up &&
            (is_total(paths, node) || is_main(paths, node)))
            wholes[(tr_node)(up + 1)] = node;
    }
    for (tr_node node = 0; node < paths->count; node++) {
        tr_node whole = wholes[(tr_node)(paths->parent[node] + 1)];
        if (whole != TR_NO_NODE && whole != node && n->outer[node] == paths->parent[node])
            n->outer[node] = whole;
    }
    return wholes;
}

/* A "Total" that is smaller than one of its neighbours is the total of something else. */
static void drop_false_wholes(const nesting *n, tr_node *wholes, const char *metric)
{
    g_autofree bool *is_false = g_new0(bool, n->paths->count);
    for (size_t i = 0; i < n->nodes->len; i++) {
        const tr_column *column = column_of(run_at(n, i), metric);
        const tr_node *nodes = n->nodes->pdata[i];
        size_t rows = run_at(n, i)->tree->count;
        g_autofree double *inside = measure_inside(n, i, column);
        for (size_t row = 0; row < rows; row++)
            is_false[nodes[row]] |= inside[rows + row] > SLACK * value_at(column, row) &&
                                    holds_neighbours(wholes, n->paths, nodes[row]);
    }
    for (tr_node node = 0; node < n->paths->count; node++)
        if (n->outer[node] != TR_NO_NODE && is_false[n->outer[node]])
            n->outer[node] = n->paths->parent[node];
}

static outer_region *compare_with_inside(const nesting *n, const char *metric)
{
    outer_region *regions = g_new0(outer_region, n->paths->count);
    for (size_t i = 0; i < n->nodes->len; i++) {
        const tr_column *column = column_of(run_at(n, i), metric);
        const tr_node *nodes = n->nodes->pdata[i];
        g_autofree double *inside = measure_inside(n, i, column);
        size_t rows = run_at(n, i)->tree->count;
        for (size_t row = 0; row < rows; row++) {
            outer_region *r = &regions[nodes[row]];
            double value = value_at(column, row);
            if (isnan(value) || inside[row] <= 0)
                continue;
            tr_tally_add(&r->whole, value);
            tr_tally_add(&r->rest, value - inside[row]);
            r->exceeded += inside[row] > SLACK * value;
            r->outgrown += inside[rows + row] > SLACK * value;
            r->equalled += fabs(inside[rows + row] - value) < 0.02 * value;
            r->is_filled |= 2 * inside[row] >= value;
        }
    }
    return regions;
}

/* One region may exceed those inside it by chance, and scale as they do. It is no chance if it
 * equals them, or if all that it changes by is what they change by. */
static bool follows_inside(const outer_region *r)
{
    return (r->whole.count > 1 && fabs(r->rest.mean) < 0.02 * r->whole.mean) ||
           r->rest.squares < 0.001 * r->whole.squares;
}

/* EXCLUSIVE also if no region has a value beside those inside it, so that both kinds are one. */
static verdict judge(const nesting *n, const char *metric)
{
    enum { SEVERAL = 3 };
    g_autofree outer_region *regions = compare_with_inside(n, metric);
    size_t outer = 0, exceeded = 0, outgrown = 0, equalled = 0, filled = 0, explained = 0;
    bool has_total = false, any_follows = false;
    for (tr_node node = 0; node < n->paths->count; node++) {
        const outer_region *r = &regions[node];
        outer += r->whole.count > 0;
        exceeded += 10 * r->exceeded > r->whole.count;
        outgrown += 10 * r->outgrown > r->whole.count;
        equalled += r->equalled > 1 && 2 * r->equalled > r->whole.count;
        filled += r->is_filled;
        explained += r->is_filled && r->rest.squares <= r->whole.squares;
        any_follows |= follows_inside(r);
        has_total |= r->whole.count > 0 && is_total(n->paths, node);
    }
    if (has_total)
        return exceeded > 0 ? OVERLAPPING : INCLUSIVE;
    if (exceeded > 0 && outgrown == 0 && equalled > 0) /* as maxima over the ranks are */
        return OVERLAPPING;
    if (4 * exceeded >= outer)
        return EXCLUSIVE;
    bool fits = outer >= SEVERAL ? filled > 0 : explained == outer && (outer > 1 || any_follows);
    return fits && 20 * exceeded < outer ? INCLUSIVE : OPEN;
}

static bool nests_beside_calls(const nesting *n)
{
    return memcmp(n->outer, n->paths->parent, n->paths->count * sizeof *n->outer) != 0;
}

/* The call paths stay as the file names them, so the tree cannot give these. */
static void add_exclusive_values(const nesting *n, size_t index, const tr_column *inclusive)
{
    tr_run *run = run_at(n, index);
    tr_metric metric = tr_metric_other_view(&inclusive->metric);
    tr_column *exclusive = tr_run_add_column(run, &metric);
    exclusive->unlisted = run->overlaps = true;
    g_autofree double *inside = measure_inside(n, index, inclusive);
    for (tr_node row = 0; row < run->tree->count; row++)
        tr_column_add(exclusive, row, TR_WHOLE_RUN, value_at(inclusive, row) - inside[row]);
}

static void apply(const nesting *n, const char *name, verdict v)
{
    bool needs_exclusive = v == INCLUSIVE && nests_beside_calls(n);
    for (size_t i = 0; i < n->nodes->len; i++) {
        tr_column *column = column_of(run_at(n, i), name);
        if (!column)
            continue;
        column->metric.kind_is_open = v == OPEN;
        if (v == INCLUSIVE || v == OVERLAPPING)
            column->metric.kind = TR_KIND_INCLUSIVE;
        if (needs_exclusive)
            add_exclusive_values(n, i, column);
        if (v == OVERLAPPING)
            column->value.combine = column->metric.combine = TR_COMBINE_NONE;
    }
}

static void settle_metric(const nesting *n, const tr_metric *metric)
{
    static const char *const NOTES[] = {
        [INCLUSIVE] = "is taken to be inclusive, since no region is smaller than those inside it",
        [OVERLAPPING] = "is taken to be inclusive, of timers that overlap and so do not add up",
        [OPEN] = "may be inclusive or exclusive"};
    bool is_stated = n->e->source->opts->table.kind != TR_KIND_OTHER ||
                     tr_kind_in_heading(metric->full_name) != TR_KIND_OTHER;
    if (metric->kind == TR_KIND_INCLUSIVE)
        apply(n, metric->full_name, INCLUSIVE);
    if (metric->kind != TR_KIND_EXCLUSIVE || is_stated ||
        tr_meaning_of(metric->full_name, NULL).category == TR_CATEGORY_CALLS)
        return;
    verdict v = judge(n, metric->full_name);
    apply(n, metric->full_name, v);
    if (v != EXCLUSIVE)
        tr_note(n->e->source->notes, "'%s' %s; --stored can say which it is", metric->name,
                NOTES[v]);
}

void tr_settle_nesting(const tr_experiment *e)
{
    const tr_tree *paths = e->paths->tree;
    size_t bytes = paths->count * sizeof(tr_node);
    g_autofree tr_node *outer = g_memdup2(paths->parent, bytes),
                       *row_of = memset(g_malloc(bytes), 0xFF, bytes);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
    nesting n = {e, paths, outer, nodes, row_of};
    for (size_t i = 0; i < e->indented->len; i++) {
        tr_indented pair = g_array_index(e->indented, tr_indented, i);
        outer[pair.inner] = pair.outer;
    }
    for (size_t i = 0; i < e->source->runs->len; i++)
        g_ptr_array_add(nodes, find_paths(paths, run_at(&n, i)->tree));
    g_autofree tr_node *wholes = nest_in_wholes(&n);
    const tr_metric *main = e->metrics->pdata[0];
    for (size_t m = 0; m < e->metrics->len; m++)
        if (((const tr_metric *)e->metrics->pdata[m])->priority > main->priority)
            main = e->metrics->pdata[m];
    if (nests_beside_calls(&n))
        drop_false_wholes(&n, wholes, main->full_name);
    for (size_t m = 0; m < e->metrics->len; m++)
        settle_metric(&n, e->metrics->pdata[m]);
}
