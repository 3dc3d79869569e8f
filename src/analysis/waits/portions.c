#include "analysis/waits/portions.h"

static inline void add(tr_portions *list, tr_portion portion)
{
    if (portion.ticks <= 0)
        return;
    if (list->count == list->capacity)
        list->items = g_renew(tr_portion, list->items, list->capacity = 2 * list->capacity + 64);
    list->items[list->count++] = portion;
}

void tr_list_portions(tr_portions *list, const tr_comm_graph *graph, uint32_t step, tr_ticks since)
{
    list->count = 0;
    while (tr_graph_step(graph, step)->enter > since) {
        tr_window gap = tr_graph_gap(graph, step);
        uint32_t end = tr_graph_step(graph, step)->end_piece;
        for (uint32_t p = tr_graph_first_piece(graph, step); p < end; p++) {
            const tr_piece *piece = tr_graph_piece(graph, p);
            tr_ticks ticks =
                tr_prorate(piece->ticks, (double)(gap.to - since), (double)tr_window_length(gap));
            add(list, (tr_portion){ticks, piece->path, p, TR_PORTION_PIECE});
        }
        if (tr_graph_is_first(graph, step))
            return;
        const tr_comm_step *own = tr_graph_step(graph, --step);
        add(list,
            (tr_portion){own->leave - MAX(own->until, since), own->path, step, TR_PORTION_REST});
        add(list,
            (tr_portion){own->until - MAX(own->enter, since), own->path, step, TR_PORTION_WAIT});
    }
}
