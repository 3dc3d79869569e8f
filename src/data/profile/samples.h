/* One region's values on the ranks and threads that entered it, and their fold into a summary.
 *
 * The lists are sparse, so a profile costs what it holds and not regions x ranks. */
#pragma once

#include "data/profile/metric.h"

typedef struct __attribute__((packed, aligned(4))) {
    double value;
    uint32_t location;
} tr_sample;

typedef struct {
    tr_sample *at;
    uint32_t count, capacity; /* a capacity of 0 marks a list that borrows its samples */
} tr_samples;

typedef struct {
    double sum, min, max; /* over the locations that have a value */
    uint32_t count;
} tr_fold;

/** Makes room for one more sample: by merging repeated locations if that helps, else by growing. */
void tr_samples_make_room(tr_samples *list, tr_combine combine);

static inline void tr_samples_add(tr_samples *list, tr_combine combine, uint32_t location,
                                  double value)
{
    if (list->count > 0 && list->at[list->count - 1].location == location) {
        tr_sample *last = &list->at[list->count - 1];
        last->value = tr_combine_values(combine, last->value, value);
        return;
    }
    if (list->count == list->capacity)
        tr_samples_make_room(list, combine);
    list->at[list->count++] = (tr_sample){.value = value, .location = location};
}

/** Leaves one sample for each location, in the order of the locations. */
void tr_samples_settle(tr_samples *list, tr_combine combine);

tr_fold tr_samples_fold(const tr_samples *list);

/** NaN for an empty fold. Of `locations`, those without a value count as 0. */
double tr_fold_reduce(tr_fold fold, tr_reduce reduce, size_t locations);

/** The other view of a tree's settled lists, location by location: inclusive from exclusive, or the
 *  reverse. The result borrows from `stored`, and its lists are in no order. */
tr_samples *tr_samples_derive(const tr_samples *stored, tr_view wanted, const tr_node *parent,
                              size_t rows, size_t locations);

/** Frees an array of `count` lists. Accepts NULL. */
void tr_samples_free(tr_samples *lists, size_t count);
