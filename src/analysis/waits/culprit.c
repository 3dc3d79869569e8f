#include "analysis/waits/culprit.h"

/* The rows of one track, among those of the culprit. */
typedef struct {
    size_t top;
    double excess_s, cost_s;
} track_sums;

static tr_node costliest_call(const tr_table *causes)
{
    g_autofree double *costs = g_new0(double, causes->tree->count);
    tr_node costliest = tr_table_cell(causes, 0, TR_CAUSES_WITHIN).node;
    for (size_t row = 0; row < tr_table_rows(causes); row++) {
        tr_node own = tr_table_cell(causes, row, TR_CAUSES_WITHIN).node;
        costs[own] += tr_number_at(causes, row, TR_CAUSES_COST);
        costliest = costs[own] > costs[costliest] ? own : costliest;
    }
    return costliest;
}

static size_t track_at(const tr_table *causes, size_t row)
{
    return (size_t)tr_number_at(causes, row, TR_CAUSES_WORST);
}

tr_culprit tr_find_culprit(const tr_table *causes, size_t tracks)
{
    tr_culprit found = {costliest_call(causes)};
    g_autofree track_sums *sums = g_new0(track_sums, tracks);
    const track_sums *top = sums;
    double all_s = 0;
    for (size_t row = 0; row < tr_table_rows(causes); row++) {
        if (tr_table_cell(causes, row, TR_CAUSES_WITHIN).node != found.path)
            continue;
        track_sums *own = &sums[track_at(causes, row)];
        found.tracks += own->cost_s == 0;
        own->top = own->cost_s == 0 ? row : own->top;
        own->excess_s += tr_number_at(causes, row, TR_CAUSES_EXCESS);
        own->cost_s += tr_number_at(causes, row, TR_CAUSES_COST);
        all_s += tr_number_at(causes, row, TR_CAUSES_COST);
        top = own->cost_s > top->cost_s ? own : top;
    }
    found.top = top->top;
    found.excess_s = top->excess_s;
    found.tracks = top->cost_s > 0.8 * all_s ? 1 : found.tracks;
    const char *felt_in = tr_table_cell(causes, found.top, TR_CAUSES_FELT_IN).text;
    for (size_t row = 0; row < tr_table_rows(causes); row++) {
        if (tr_table_cell(causes, row, TR_CAUSES_WITHIN).node != found.path ||
            (found.tracks == 1 && &sums[track_at(causes, row)] != top))
            continue;
        found.cost_s += tr_number_at(causes, row, TR_CAUSES_COST);
        found.direct_s += tr_number_at(causes, row, TR_CAUSES_DIRECT);
        if (g_strcmp0(tr_table_cell(causes, row, TR_CAUSES_FELT_IN).text, felt_in) == 0)
            found.felt_s += tr_number_at(causes, row, TR_CAUSES_FELT);
    }
    return found;
}
