/* Stacked bars, as a chart and as a table for people. Both name only the largest parts. */
#pragma once

#include "analysis/trace/exhibit.h"
#include "analysis/trace/sums.h"

/* The parts of a track's time that are no regions. They follow the regions in the columns of sums.
 */
#define TR_PART_SENDING (UINT32_MAX - 2)
#define TR_PART_UNRECORDED (UINT32_MAX - 1)
#define TR_PART_OVERHEAD UINT32_MAX

/** A region's name, or one of those in brackets. */
const char *tr_part_name(const tr_trace *trace, uint32_t part);

/** The kind of a region, "overhead" or "unrecorded". */
const char *tr_part_kind(const tr_trace *trace, uint32_t part);

/** The part that a stretch counts for. */
static inline uint32_t tr_part_of(const tr_stretch *stretch)
{
    return stretch->activity == TR_ACTIVITY_UNRECORDED ? TR_PART_UNRECORDED
           : stretch->activity == TR_ACTIVITY_OUTSIDE  ? TR_PART_OVERHEAD
                                                       : stretch->region;
}

enum { TR_MAX_BARS = 256 };

typedef struct {
    GPtrArray *labels; /* of the bars */
    GArray *pieces;
    bool keeps_order; /* of the parts as they first came, and not by their size */
} tr_stacks;

tr_stacks tr_stacks_new(void);
void tr_stacks_clear(tr_stacks *stacks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_stacks, tr_stacks_clear)

/** Adds a bar, takes over its label, and returns its number. */
size_t tr_stacks_bar(tr_stacks *stacks, char *label);

/** `part` is borrowed. Parts are the same if their names are the same pointer. */
void tr_stacks_add(tr_stacks *stacks, size_t bar, const char *part, double value);

/** Fills a new chart. Past `max_bars`, neighbouring bars are averaged. */
void tr_stacks_draw(const tr_stacks *stacks, tr_chart *chart, size_t max_bars);

/** A row for each bar under the heading `what`, and a column of `type` for each of the parts.
 *  Shares are given in percent, as a chart takes them. */
tr_table *tr_stacks_table(const tr_stacks *stacks, const char *what, tr_cell_type type);
