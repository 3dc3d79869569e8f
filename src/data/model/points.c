#include "data/model/points.h"

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

GArray *tr_distinct_values(const void *points, size_t count, size_t stride, size_t parameter)
{
    GArray *values = g_array_set_size(g_array_new(false, false, sizeof(double)), (guint)count);
    double *x = (double *)(void *)values->data;
    for (size_t i = 0; i < count; i++)
        x[i] = ((const tr_coordinate *)(const void *)((const char *)points + i * stride))
                   ->x[parameter];
    g_array_sort(values, ascending);
    guint kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || x[i] != x[kept - 1])
            x[kept++] = x[i];
    return g_array_set_size(values, kept);
}

static guint hash_coordinate(const void *key)
{
    const tr_coordinate *at = key;
    guint hash = 0;
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        hash = 31 * hash + g_double_hash(&(double){sqrt(at->x[k] + 2)}); /* fills the low bits */
    return hash;
}

static gboolean same_coordinate(const void *left, const void *right)
{
    return tr_same_point(left, right);
}

uint32_t *tr_number_lines(const tr_observation *points, size_t count, size_t parameter,
                          size_t *lines)
{
    uint32_t *line = g_new(uint32_t, count);
    g_autofree tr_coordinate *others = g_new(tr_coordinate, count);
    g_autoptr(GHashTable) numbers = g_hash_table_new(hash_coordinate, same_coordinate);
    *lines = 0;
    for (size_t i = 0; i < count; i++) {
        others[i] = points[i].at;
        others[i].x[parameter] = 0;
        const uint32_t *known = g_hash_table_lookup(numbers, &others[i]);
        line[i] = known ? *known : (uint32_t)(*lines)++;
        if (!known)
            g_hash_table_insert(numbers, &others[i], &line[i]);
    }
    return line;
}

static int compare_lines(const tr_coordinate *a, const tr_coordinate *b, size_t parameter)
{
    for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
        if (k != parameter && a->x[k] != b->x[k])
            return ascending(&a->x[k], &b->x[k]);
    return 0;
}

static int by_line(const void *left, const void *right, void *data)
{
    const tr_observation *a = left, *b = right;
    size_t parameter = *(const size_t *)data;
    int order = compare_lines(&a->at, &b->at, parameter);
    return order != 0 ? order : ascending(&a->at.x[parameter], &b->at.x[parameter]);
}

void tr_sort_into_lines(tr_observation *points, size_t count, size_t parameter)
{
    g_qsort_with_data(points, (int)count, sizeof *points, by_line, &parameter);
}

size_t tr_line_length(const tr_observation *points, size_t count, size_t parameter)
{
    size_t length = 1;
    while (length < count && compare_lines(&points->at, &points[length].at, parameter) == 0)
        length++;
    return length;
}

const tr_coordinate *tr_largest_point(const tr_kernel *kernel)
{
    const tr_coordinate *largest = NULL;
    double most = 0;
    for (size_t i = 0; i < kernel->count; i++) {
        double product = 1;
        for (size_t k = 0; k < TR_MAX_PARAMETERS; k++)
            product *= 1 + kernel->points[i].at.x[k];
        largest = product > most ? &kernel->points[i].at : largest;
        most = fmax(most, product);
    }
    return largest;
}
