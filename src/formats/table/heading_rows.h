/* Telling a row of headings from a title and from a row of values. Rows are arrays of strings. */
#pragma once

#include "base/csv.h"

typedef struct {
    size_t filled, numbers, missing; /* the last are marks such as "n/a" */
    size_t width;                    /* up to the last cell that is not empty */
    size_t known;                    /* headings that the vocabulary has */
    size_t axes;                     /* those of them that tell runs or regions apart */
    bool has_counts;                 /* it ends in headings such as 1, 2, 4, 8 */
} tr_heading_row;

tr_heading_row tr_judge_headings(const GPtrArray *cells);

/** True for what can hardly be anything but headings. */
static inline bool tr_are_sure_headings(const tr_heading_row *row)
{
    return row->axes > 0 && row->known > 1 && row->numbers == 0;
}

/** The same for the first row of a CSV text. */
bool tr_starts_with_headings(tr_str text);

/** True if the cells are the same but for letter case and empty ones at the end. */
bool tr_same_headings(const GPtrArray *a, const GPtrArray *b);

/** True for a row that holds only units, as "(s)" or "GB/s". */
bool tr_are_units(const GPtrArray *cells);

/** Appends those of such a row to the headings above it. */
void tr_take_units(GPtrArray *headings, const GPtrArray *below);
