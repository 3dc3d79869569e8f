#include "analysis/trace/sums.h"

#include <stdlib.h>

void tr_sums_clear(tr_sums *sums)
{
    tr_index_clear(&sums->index);
    g_free(sums->entries);
    *sums = (tr_sums){0};
}

tr_sum *tr_sums_at(tr_sums *sums, uint32_t row, uint32_t column)
{
    uint32_t place = tr_index_add(&sums->index, tr_pair_key(row, column));
    if (place == sums->capacity)
        sums->entries = g_renew(tr_sum, sums->entries, sums->capacity = 2 * sums->capacity + 64);
    if (place == sums->count)
        sums->entries[sums->count++] = (tr_sum){row, column};
    return &sums->entries[place];
}

static int by_place(const void *left, const void *right)
{
    const tr_sum *a = left, *b = right;
    uint64_t x = tr_pair_key(a->row, a->column), y = tr_pair_key(b->row, b->column);
    return (x > y) - (x < y);
}

void tr_sums_close(tr_sums *sums, const tr_team *team)
{
    if (team) {
        g_autoptr(GArray) all = g_array_new(false, false, sizeof(tr_sum));
        g_array_append_vals(all, sums->entries, (guint)sums->count);
        tr_team_gather(team, all);
        tr_sums_clear(sums);
        for (size_t i = 0; i < all->len; i++) {
            tr_sum entry = g_array_index(all, tr_sum, i);
            tr_sums_add(sums, entry.row, entry.column, entry.count, entry.amount);
        }
    }
    tr_index_clear(&sums->index);
    if (sums->count > 0)
        qsort(sums->entries, sums->count, sizeof(tr_sum), by_place);
}

static int by_amount(const void *left, const void *right)
{
    const tr_sum *a = left, *b = right;
    return (a->amount < b->amount) - (a->amount > b->amount);
}

GArray *tr_sums_ranking(const tr_sums *sums)
{
    GArray *entries = g_array_new(false, false, sizeof(tr_sum));
    g_array_sort(g_array_append_vals(entries, sums->entries, (guint)sums->count), by_amount);
    return entries;
}
