/* A sparse matrix of counts and amounts, which most views fill. Its memory grows with the entries
 * in use, and the sums of several processes add up exactly. */
#pragma once

#include "base/index.h"
#include "data/trace/team.h"

typedef struct {
    uint32_t row, column;
    int64_t count, amount;
} tr_sum;

/** Start from all zeros. */
typedef struct {
    tr_index index;
    tr_sum *entries; /* once closed, by row and then by column */
    size_t count, capacity;
} tr_sums;

void tr_sums_clear(tr_sums *sums);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_sums, tr_sums_clear)

/** The entry, added as zeros if it is new. It stays in place until the next is added. */
tr_sum *tr_sums_at(tr_sums *sums, uint32_t row, uint32_t column);

/** Only a damaged trace has times that overflow a sum, which then stays at the limit. */
static inline void tr_accumulate(int64_t *sum, int64_t amount)
{
    if (__builtin_add_overflow(*sum, amount, sum))
        *sum = amount > 0 ? INT64_MAX : -INT64_MAX;
}

static inline void tr_sums_add(tr_sums *sums, uint32_t row, uint32_t column, int64_t count,
                               int64_t amount)
{
    tr_sum *entry = tr_sums_at(sums, row, column);
    entry->count += count;
    tr_accumulate(&entry->amount, amount);
}

/** Merges the team's sums and sorts the entries, after which none can be added. */
void tr_sums_close(tr_sums *sums, const tr_team *team);

static inline const tr_sum *tr_sums_end(const tr_sums *sums)
{
    return sums->entries ? sums->entries + sums->count : NULL;
}

/** A new array of the entries, the largest amount first. */
GArray *tr_sums_ranking(const tr_sums *sums);
