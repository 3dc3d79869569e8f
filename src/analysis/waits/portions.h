/* What a track did in a window of time, as a list that can be compared and charged. */
#pragma once

#include "analysis/waits/graph.h"

typedef enum {
    TR_PORTION_PIECE,
    TR_PORTION_WAIT, /* of a step */
    TR_PORTION_REST, /* of a step, after its wait */
} tr_portion_kind;

typedef struct {
    tr_ticks ticks;
    tr_node path;
    uint32_t index; /* of the piece, or of the step */
    tr_portion_kind kind;
} tr_portion;

/** Grows as it is filled. Start from all zeros. */
typedef struct {
    tr_portion *items;
    size_t count, capacity;
} tr_portions;

/** Lists what comes before `step` on its track, from `since` on, the latest first. A gap does not
 *  keep the order of its pieces, so of one that begins before `since`, each gives the same share.
 */
void tr_list_portions(tr_portions *list, const tr_comm_graph *graph, uint32_t step, tr_ticks since);

static inline void tr_portions_clear(tr_portions *list)
{
    g_free(list->items);
}

/** `ticks` × `part` / `whole`, for a part that is at most the whole. */
static inline tr_ticks tr_prorate(tr_ticks ticks, double part, double whole)
{
    return part >= whole ? ticks : MIN((tr_ticks)((double)ticks * (part / whole) + 0.5), ticks);
}
