#include "data/profile/samples.h"

static int by_location(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    const tr_sample *a = left, *b = right;
    return (a->location > b->location) - (a->location < b->location);
}

void tr_samples_settle(tr_samples *list, tr_combine combine)
{
    uint32_t ascending = 1;
    while (ascending < list->count &&
           list->at[ascending - 1].location < list->at[ascending].location)
        ascending++;
    if (ascending >= list->count)
        return;
    g_qsort_with_data(list->at, (int)list->count, sizeof *list->at, by_location, NULL);
    uint32_t last = 0;
    for (uint32_t i = 1; i < list->count; i++) {
        if (list->at[i].location == list->at[last].location)
            list->at[last].value =
                tr_combine_values(combine, list->at[last].value, list->at[i].value);
        else
            list->at[++last] = list->at[i];
    }
    list->count = last + 1;
}

void tr_samples_make_room(tr_samples *list, tr_combine combine)
{
    tr_samples_settle(list, combine);
    if (list->count >= list->capacity / 2) {
        list->capacity = MAX(2 * list->capacity, 1);
        list->at = g_renew(tr_sample, list->at, list->capacity);
    }
}

tr_fold tr_samples_fold(const tr_samples *list)
{
    tr_fold fold = {.min = INFINITY, .max = -INFINITY};
    for (uint32_t i = 0; i < list->count; i++) {
        double value = list->at[i].value;
        if (isnan(value))
            continue;
        fold.count++;
        fold.sum += value;
        fold.min = MIN(fold.min, value);
        fold.max = MAX(fold.max, value);
    }
    return fold;
}

double tr_fold_reduce(tr_fold fold, tr_reduce reduce, size_t locations)
{
    bool some_absent = fold.count < locations;
    if (fold.count == 0)
        return NAN;
    switch (reduce) {
    case TR_REDUCE_SUM:
        return fold.sum;
    case TR_REDUCE_MIN:
        return some_absent ? MIN(fold.min, 0) : fold.min;
    case TR_REDUCE_MAX:
        return some_absent ? MAX(fold.max, 0) : fold.max;
    default:
        return fold.sum / (double)MAX(locations, fold.count);
    }
}

/* Sums sparse lists in time proportional to their length. */
typedef struct {
    uint32_t *place; /* of each location in `sum`, plus one */
    tr_sample *sum;
    uint32_t count;
} accumulator;

static void accumulate(accumulator *acc, const tr_samples *list, double sign)
{
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t *place = &acc->place[list->at[i].location];
        if (*place == 0) {
            acc->sum[acc->count] = (tr_sample){.location = list->at[i].location};
            *place = ++acc->count;
        }
        acc->sum[*place - 1].value += sign * list->at[i].value;
    }
}

static tr_samples take_sum(accumulator *acc)
{
    tr_samples list = {g_memdup2(acc->sum, acc->count * sizeof *acc->sum), acc->count, acc->count};
    for (; acc->count > 0; acc->count--)
        acc->place[acc->sum[acc->count - 1].location] = 0;
    return list;
}

tr_samples *tr_samples_derive(const tr_samples *stored, tr_view wanted, const tr_node *parent,
                              size_t rows, size_t locations)
{
    g_autofree uint32_t *place = g_new0(uint32_t, locations);
    g_autofree tr_sample *sum = g_new0(tr_sample, locations);
    accumulator acc = {.place = place, .sum = sum};
    /* Row 0 is nobody's child, so 0 can end a chain of siblings. */
    g_autofree tr_node *first_child = g_new0(tr_node, rows);
    g_autofree tr_node *next_sibling = g_new0(tr_node, rows);
    /* A row with no record of its own has the inclusive values of its children, together. */
    tr_samples *inclusive = g_new0(tr_samples, rows);
    tr_samples *exclusive = wanted == TR_VIEW_EXCLUSIVE ? g_new0(tr_samples, rows) : NULL;

    for (size_t row = rows; row-- > 0;) {
        tr_samples own = {.at = stored[row].at, .count = stored[row].count};
        bool measured = exclusive && own.count > 0;
        if (first_child[row]) {
            accumulate(&acc, &own, 1);
            for (tr_node child = first_child[row]; child; child = next_sibling[child])
                accumulate(&acc, &inclusive[child], measured ? -1 : 1);
        }
        tr_samples result = first_child[row] ? take_sum(&acc) : own;
        inclusive[row] = measured ? own : result;
        for (uint32_t i = 0; measured && first_child[row] && i < own.count;
             i++) /* own's come first */
            if (fabs(result.at[i].value) < TR_ROUNDING * fabs(own.at[i].value))
                result.at[i].value = 0;
        if (measured)
            exclusive[row] = result;
        if (parent[row] != TR_NO_NODE) {
            next_sibling[row] = first_child[parent[row]];
            first_child[parent[row]] = (tr_node)row;
        }
    }
    if (!exclusive)
        return inclusive;
    tr_samples_free(inclusive, rows);
    return exclusive;
}

void tr_samples_free(tr_samples *lists, size_t count)
{
    for (size_t i = 0; lists && i < count; i++)
        if (lists[i].capacity > 0)
            g_free(lists[i].at);
    g_free(lists);
}
