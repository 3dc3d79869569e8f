#include "data/profile/dense.h"

#include "base/bounds.h"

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

static bool fold_entered(tr_column *column, const tr_run *run, tr_dense_rows rows, GError **error)
{
    g_autofree double *values = g_new(double, run->locations->len);
    for (tr_node row = 0; row < run->tree->count; row++) {
        bool empty = false;
        uint32_t entered = 0;
        if (!rows.read(rows.data, row, values, &empty, error))
            return false;
        for (uint32_t i = 0; !empty && i < run->locations->len; i++)
            if (values[i] != 0)
                values[entered++] = values[i];
        if (entered > 0)
            column->stored[row] = fold_all(values, entered);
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

typedef struct {
    tr_column *column;
    uint32_t locations;
    GArray *open;     /* of partial_sum, the deepest last */
    GPtrArray *spare; /* arrays of `locations` values */
} folder;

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
    tr_fold *derived = &f->column->derived[row];
    partial_sum inclusive = {.values = own};
    if (own)
        inclusive.fold = *derived = f->column->stored[row] = fold_all(own, f->locations);
    if (!below.values)
        return inclusive;
    if (f->column->metric.kind == TR_KIND_INCLUSIVE) {
        subtract_from(own, below.values, f->locations);
        *derived = fold_all(below.values, f->locations);
        give_back(f, below.values);
        return inclusive;
    }
    if (own)
        add_to(below.values, own, f->locations);
    if (own || below.fold.count == 0)
        below.fold = fold_all(below.values, f->locations);
    *derived = below.fold;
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

static bool fold_both_views(tr_column *column, const tr_run *run, tr_dense_rows rows,
                            GError **error)
{
    g_autofree tr_node *order = largest_first(run->tree);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(partial_sum));
    g_autoptr(GPtrArray) spare = g_ptr_array_new_with_free_func(g_free);
    folder f = {.column = column, .locations = run->locations->len, .open = open, .spare = spare};
    bool ok = true;
    column->derived = g_new0(tr_fold, run->tree->count);
    for (size_t i = 0; ok && i < run->tree->count; i++) {
        double *own = borrow(&f);
        bool empty = false;
        ok = rows.read(rows.data, order[i], own, &empty, error);
        if (!ok || empty)
            give_back(&f, g_steal_pointer(&own));
        partial_sum below = {0};
        if (open_sum(&f, order[i])) {
            below = g_array_index(open, partial_sum, open->len - 1);
            g_array_set_size(open, open->len - 1);
        }
        pass_up(&f, run->tree->parent[order[i]], fold_row(&f, order[i], own, below));
    }
    for (size_t i = 0; i < open->len; i++)
        give_back(&f, g_array_index(open, partial_sum, i).values);
    return ok;
}

bool tr_column_fill(tr_column *column, const tr_run *run, tr_dense_rows rows, bool keep_ranks,
                    GError **error)
{
    column->kept = true;
    if (keep_ranks || run->locations->len == 1)
        return keep_samples(column, run, rows, error);
    column->stored = g_new0(tr_fold, run->tree->count);
    return column->metric.combine == TR_COMBINE_SUM ? fold_both_views(column, run, rows, error)
                                                    : fold_entered(column, run, rows, error);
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
