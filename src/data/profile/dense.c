#include "data/profile/dense.h"

#include "base/bounds.h"
#include "data/profile/ranks.h"

static bool keep_samples(tr_column *column, const tr_run *run, tr_dense_rows rows, GError **error)
{
    uint32_t locations = run->locations->len;
    g_autofree double *values = g_new(double, locations);
    size_t kept = 0;
    for (tr_node row = 0; row < run->tree->count; row++) {
        bool empty = false;
        if (!rows.read(rows.data, row, values, &empty, error))
            return false;
        for (uint32_t i = 0; !empty && i < locations; i++) {
            if (values[i] != 0) {
                tr_column_add(column, row, i, values[i]);
                kept++;
            }
        }
        if (kept > TR_MAX_KEPT_VALUES)
            return tr_fail(error, TR_ERROR_INPUT,
                           "this command needs each rank's values, and '%s' has more than the "
                           "limit of %d",
                           column->metric.name, TR_MAX_KEPT_VALUES);
    }
    return true;
}

/* Separate lanes let the compiler use vector instructions, without reordering any one sum. */
static tr_fold fold_all(const double *values, uint32_t count)
{
    enum { LANES = 4 };
    double sum[LANES] = {0}, min[LANES], max[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        min[lane] = max[lane] = values[0];
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            sum[lane] += values[i + lane];
            min[lane] = MIN(min[lane], values[i + lane]);
            max[lane] = MAX(max[lane], values[i + lane]);
        }
    }
    tr_fold fold = {.min = values[0], .max = values[0], .count = count};
    for (; i < count; i++) {
        fold.sum += values[i];
        fold.min = MIN(fold.min, values[i]);
        fold.max = MAX(fold.max, values[i]);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        fold.sum += sum[lane];
        fold.min = MIN(fold.min, min[lane]);
        fold.max = MAX(fold.max, max[lane]);
    }
    return fold;
}

/* Lists the values that are not 0 in `room`. NULL stands for zeros. */
static tr_samples list_entered(const double *values, uint32_t count, tr_sample *room)
{
    tr_samples list = {.at = room};
    for (uint32_t i = 0; values && i < count; i++)
        if (values[i] != 0)
            room[list.count++] = (tr_sample){values[i], i};
    return list;
}

/* For values that do not add up along the tree. `merger` is NULL if each rank has one location. */
static bool fold_entered(tr_column *column, const tr_run *run, tr_dense_rows rows,
                         tr_merger *merger, GError **error)
{
    g_autofree tr_sample *room = g_new(tr_sample, run->locations->len);
    g_autofree double *values = g_new(double, run->locations->len);
    for (tr_node row = 0; row < run->tree->count; row++) {
        bool empty = false;
        if (!rows.read(rows.data, row, values, &empty, error))
            return false;
        tr_samples entered = list_entered(empty ? NULL : values, run->locations->len, room);
        column->stored[row] = tr_samples_fold(&entered);
        if (merger) {
            column->by_rank->spreads[0][row] = tr_merger_spread(merger, &entered);
            tr_samples ranks = tr_merger_merge(merger, row, &entered);
            column->by_rank->column->stored[row] = tr_samples_fold(&ranks);
        }
    }
    return true;
}

/* A postorder in which the largest child comes first. A row waits with a partial sum only while a
 * smaller child is under way, so at most log2(rows) sums are open at once. */
static tr_node *largest_first(const tr_tree *tree)
{
    size_t count = tree->count;
    g_autofree tr_node *size = g_new0(tr_node, count);
    g_autofree tr_node *largest = g_new0(tr_node, count); /* row 0 is nobody's child */
    for (size_t row = count; row-- > 0;) {
        tr_node up = tree->parent[row];
        size[row]++;
        if (up == TR_NO_NODE)
            continue;
        size[up] += size[row];
        if (largest[up] == 0 || size[row] > size[largest[up]])
            largest[up] = (tr_node)row;
    }
    g_autofree tr_node *start = g_new(tr_node, count), *next = g_new(tr_node, count);
    tr_node *order = g_new0(tr_node, count), next_root = 0;
    for (tr_node row = 0; row < count; row++) {
        tr_node up = tree->parent[row], *from = up == TR_NO_NODE ? &next_root : &next[up];
        bool first = up != TR_NO_NODE && largest[up] == row;
        start[row] = first ? start[up] : *from;
        *from += first ? 0 : size[row];
        next[row] = start[row] + (largest[row] ? size[largest[row]] : 0);
        order[start[row] + size[row] - 1] = row;
    }
    return order;
}

/* The inclusive values of a row's children so far. */
typedef struct {
    tr_node row;
    double *values;
    tr_fold fold; /* of the values, if its count is not 0 */
} partial_sum;

/* Takes rows in the order of largest_first, and folds them in both views. */
typedef struct {
    const tr_tree *tree;
    tr_kind kind;          /* of the values that it takes */
    tr_fold *same, *other; /* by row: in that view, and in the other */
    uint32_t locations;
    GArray *open;     /* of partial_sum, the deepest last */
    GPtrArray *spare; /* arrays of `locations` values */
    /* If not NULL, it is shown each row. NULL values stand for zeros. */
    void (*visit)(void *data, tr_node row, const double *inclusive, const double *exclusive);
    void *data;
    bool only_visits; /* a later pass makes the folds */
} folder;

static folder new_folder(tr_column *column, tr_kind kind, const tr_tree *tree, size_t locations)
{
    bool as_stored = kind == column->metric.kind;
    return (folder){.tree = tree,
                    .kind = kind,
                    .same = as_stored ? column->stored : column->derived,
                    .other = as_stored ? column->derived : column->stored,
                    .locations = (uint32_t)locations,
                    .open = g_array_new(false, false, sizeof(partial_sum)),
                    .spare = g_ptr_array_new_with_free_func(g_free)};
}

static void clear_folder(folder *f)
{
    for (size_t i = 0; i < f->open->len; i++)
        g_free(g_array_index(f->open, partial_sum, i).values);
    g_array_unref(f->open);
    g_ptr_array_unref(f->spare);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(folder, clear_folder)

static void show(const folder *f, tr_node row, const double *inclusive, const double *exclusive)
{
    if (f->visit)
        f->visit(f->data, row, inclusive, exclusive);
}

static tr_fold fold_of(const folder *f, const double *values)
{
    return f->only_visits ? (tr_fold){0} : fold_all(values, f->locations);
}

static double *borrow(folder *f)
{
    return f->spare->len > 0 ? g_ptr_array_steal_index_fast(f->spare, f->spare->len - 1)
                             : g_new(double, f->locations);
}

static void give_back(folder *f, double *values)
{
    if (values)
        g_ptr_array_add(f->spare, values);
}

static partial_sum *open_sum(const folder *f, tr_node row)
{
    partial_sum *last =
        f->open->len ? &g_array_index(f->open, partial_sum, f->open->len - 1) : NULL;
    return last && last->row == row ? last : NULL;
}

static void add_to(double *restrict sum, const double *restrict values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += values[i];
}

static void subtract_from(const double *restrict whole, double *restrict parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double inclusive = whole ? whole[i] : 0, rest = inclusive - parts[i];
        parts[i] = fabs(rest) < TR_ROUNDING * fabs(inclusive) ? 0 : rest;
    }
}

/* Takes over both arrays, of which NULL stands for zeros, and returns the row's inclusive values.
 */
static partial_sum fold_row(folder *f, tr_node row, double *own, partial_sum below)
{
    tr_fold *derived = &f->other[row];
    partial_sum inclusive = {.values = own};
    if (own)
        inclusive.fold = *derived = f->same[row] = fold_of(f, own);
    if (!below.values) {
        show(f, row, own, own);
        return inclusive;
    }
    if (f->kind == TR_KIND_INCLUSIVE) {
        subtract_from(own, below.values, f->locations);
        *derived = fold_of(f, below.values);
        show(f, row, own, below.values);
        give_back(f, below.values);
        return inclusive;
    }
    if (own)
        add_to(below.values, own, f->locations);
    if (own || below.fold.count == 0)
        below.fold = fold_of(f, below.values);
    *derived = below.fold;
    show(f, row, below.values, own);
    give_back(f, own);
    return below;
}

static void pass_up(folder *f, tr_node parent, partial_sum inclusive)
{
    partial_sum *sum = open_sum(f, parent);
    inclusive.row = parent;
    if (inclusive.values && parent != TR_NO_NODE && !sum) {
        g_array_append_val(f->open, inclusive);
        return;
    }
    if (inclusive.values && sum) {
        add_to(sum->values, inclusive.values, f->locations);
        sum->fold.count = 0;
    }
    give_back(f, inclusive.values);
}

/* Takes over `own`, which was borrowed or is NULL. */
static void add_row(folder *f, tr_node row, double *own)
{
    partial_sum below = {0};
    if (open_sum(f, row)) {
        below = g_array_index(f->open, partial_sum, f->open->len - 1);
        g_array_set_size(f->open, f->open->len - 1);
    }
    pass_up(f, f->tree->parent[row], fold_row(f, row, own, below));
}

static bool add_rows(folder *f, tr_dense_rows rows, GError **error)
{
    g_autofree tr_node *order = largest_first(f->tree);
    bool ok = true;
    for (size_t i = 0; ok && i < f->tree->count; i++) {
        double *own = borrow(f);
        bool empty = false;
        ok = rows.read(rows.data, order[i], own, &empty, error);
        if (!ok || empty)
            give_back(f, g_steal_pointer(&own));
        add_row(f, order[i], own);
    }
    return ok;
}

/* Makes the ranks' rows from those of the threads, as they go by. */
typedef struct {
    tr_merger *merger;
    tr_column *column;
    uint32_t locations;
    tr_sample *room;
    folder *ranks;
} merging;

static void compare_row(void *data, tr_node row, const double *inclusive G_GNUC_UNUSED,
                        const double *exclusive)
{
    const merging *m = data;
    tr_samples list = list_entered(exclusive, m->locations, m->room);
    tr_merger_compare(m->merger, row, &list);
}

static void merge_row(void *data, tr_node row, const double *inclusive, const double *exclusive)
{
    const merging *m = data;
    tr_thread_spread **spreads = m->column->by_rank->spreads;
    bool stores_exclusive = m->column->metric.kind == TR_KIND_EXCLUSIVE;
    tr_samples list = list_entered(inclusive, m->locations, m->room);
    spreads[stores_exclusive][row] = tr_merger_spread(m->merger, &list);
    if (exclusive != inclusive)
        list = list_entered(exclusive, m->locations, m->room);
    spreads[!stores_exclusive][row] = exclusive != inclusive ? tr_merger_spread(m->merger, &list)
                                                             : spreads[stores_exclusive][row];

    tr_samples ranks = tr_merger_merge(m->merger, row, &list);
    double *values = inclusive || exclusive ? borrow(m->ranks) : NULL;
    if (values)
        memset(values, 0, m->ranks->locations * sizeof *values);
    for (uint32_t i = 0; values && i < ranks.count; i++)
        values[ranks.at[i].location] = ranks.at[i].value;
    add_row(m->ranks, row, values);
}

static bool compare_threads(folder *threads, const merging *m, tr_dense_rows rows, GError **error)
{
    g_autofree double *values = g_new(double, m->locations);
    for (tr_node row = 0; row < threads->tree->count; row++) {
        bool empty = !tr_merger_counts_row(m->merger, row);
        if (!empty && !rows.read(rows.data, row, values, &empty, error))
            return false;
        tr_samples list = list_entered(empty ? NULL : values, m->locations, m->room);
        tr_merger_count(m->merger, row, &list);
    }
    tr_merger_find_leads(m->merger);
    threads->visit = compare_row;
    threads->only_visits = true;
    do {
        if (!add_rows(threads, rows, error))
            return false;
    } while (!tr_merger_share_out(m->merger));
    return true;
}

static bool fold_both_views(tr_column *column, const tr_run *run, tr_dense_rows rows,
                            tr_merger *merger, GError **error)
{
    uint32_t locations = run->locations->len;
    g_auto(folder) threads = new_folder(column, column->metric.kind, run->tree, locations);
    if (!merger)
        return add_rows(&threads, rows, error);
    g_auto(folder) ranks =
        new_folder(column->by_rank->column, TR_KIND_EXCLUSIVE, run->tree, tr_run_ranks_shown(run));
    g_autofree tr_sample *room = g_new(tr_sample, locations);
    merging m = {merger, column, locations, room, &ranks};
    threads.data = &m;
    if (tr_column_shares_time(column, run) && !compare_threads(&threads, &m, rows, error))
        return false;
    threads.visit = merge_row;
    threads.only_visits = false;
    return add_rows(&threads, rows, error);
}

static void add_folds(tr_column *column, size_t rows, bool in_both_views)
{
    column->stored = g_new0(tr_fold, rows);
    column->derived = in_both_views ? g_new0(tr_fold, rows) : NULL;
}

bool tr_column_fill(tr_column *column, const tr_run *run, tr_dense_rows rows, bool keep_ranks,
                    GError **error)
{
    column->kept = true;
    if (keep_ranks || run->locations->len == 1)
        return keep_samples(column, run, rows, error);
    size_t count = run->tree->count;
    bool adds_up = column->metric.combine == TR_COMBINE_SUM;
    g_autoptr(tr_merger) merger =
        tr_run_ranks_shown(run) < run->locations->len ? tr_merger_new(column, run) : NULL;
    add_folds(column, count, adds_up);
    if (merger) {
        add_folds(column->by_rank->column, count, adds_up);
        column->by_rank->spreads[0] = g_new(tr_thread_spread, count);
        column->by_rank->spreads[1] = adds_up ? g_new(tr_thread_spread, count) : NULL;
    }
    return adds_up ? fold_both_views(column, run, rows, merger, error)
                   : fold_entered(column, run, rows, merger, error);
}

static void fold_location(tr_fold **folds, const double *values, size_t rows)
{
    if (!*folds) {
        *folds = g_new(tr_fold, rows);
        for (size_t row = 0; row < rows; row++)
            (*folds)[row] = (tr_fold){.min = INFINITY, .max = -INFINITY};
    }
    for (size_t row = 0; row < rows; row++) {
        tr_fold *fold = &(*folds)[row];
        if (values[row] == 0 || !isfinite(values[row]))
            continue;
        *fold = (tr_fold){fold->sum + values[row], MIN(fold->min, values[row]),
                          MAX(fold->max, values[row]), fold->count + 1};
    }
}

static bool stores_other_view(const tr_column *column, const tr_run *run)
{
    for (size_t i = 0; i < run->columns->len; i++) {
        const tr_column *other = run->columns->pdata[i];
        if (other->stored && other->metric.kind != column->metric.kind &&
            tr_metrics_are_twins(&other->metric, &column->metric))
            return true;
    }
    return false;
}

static void turn_to_other_view(double *values, tr_kind kind, const tr_tree *tree)
{
    if (kind == TR_KIND_EXCLUSIVE) {
        tr_sum_subtrees(values, tree->parent, tree->count);
        return;
    }
    for (size_t row = 0; row < tree->count; row++) { /* a row is still whole when it is taken off */
        tr_node up = tree->parent[row];
        if (up != TR_NO_NODE)
            values[up] = fabs(values[up] - values[row]) < TR_ROUNDING * fabs(values[row])
                             ? 0
                             : values[up] - values[row];
    }
}

void tr_column_add_location(tr_column *column, const tr_run *run, uint32_t location, double *values,
                            bool keep_ranks)
{
    const tr_metric *metric = &column->metric;
    size_t rows = run->tree->count;
    if (keep_ranks || metric->combine != TR_COMBINE_SUM || metric->kind == TR_KIND_OTHER) {
        for (tr_node row = 0; row < rows; row++)
            if (values[row] != 0)
                tr_column_add(column, row, location, values[row]);
    } else {
        fold_location(&column->stored, values, rows);
        if (stores_other_view(column, run)) {
            g_clear_pointer(&column->derived, g_free);
        } else {
            turn_to_other_view(values, metric->kind, run->tree);
            fold_location(&column->derived, values, rows);
        }
    }
    memset(values, 0, rows * sizeof *values);
}
