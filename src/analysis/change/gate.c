#include "analysis/change/gate.h"

#include <math.h>

/* As multiples of the fewest pairs with which ranks can reach the level. */
static const double LOOKS[] = {1, 1.5, 2.5, 4, 7};
enum { LAST_LOOK = G_N_ELEMENTS(LOOKS) - 1 };

tr_verdict tr_verdict_of(tr_shift shift, double threshold)
{
    double least = log1p(threshold);
    return shift.low > 0 && shift.size > least          ? TR_SLOWER
           : shift.high < 0 && shift.size < -least      ? TR_FASTER
           : shift.low >= -least && shift.high <= least ? TR_UNCHANGED
                                                        : TR_INCONCLUSIVE;
}

bool tr_is_settled(tr_shift shift, double threshold)
{
    double least = log1p(threshold);
    return shift.low > least || shift.high < -least || (shift.low >= -least && shift.high <= least);
}

tr_gate *tr_gate_new(size_t cases, int fixed_pairs, guint32 seed)
{
    tr_gate gate = {.fixed_pairs = fixed_pairs,
                    .open = g_array_new(false, false, sizeof(size_t)),
                    .next = cases,
                    .rng = g_rand_new_with_seed(seed)};
    for (size_t i = 0; i < cases; i++)
        g_array_append_val(gate.open, i);
    return g_memdup2(&gate, sizeof gate);
}

void tr_gate_free(tr_gate *gate)
{
    g_array_unref(gate->open);
    g_rand_free(gate->rng);
    g_free(gate);
}

double tr_gate_alpha(const tr_gate *gate)
{
    return TR_FALSE_ALARM_CHANCE / (double)MAX(gate->tests, 1) /
           (gate->fixed_pairs > 0 ? 1 : LAST_LOOK + 1);
}

static int pairs_at(const tr_gate *gate, size_t look)
{
    double fewest = ceil(log2(2 / tr_gate_alpha(gate)));
    return gate->fixed_pairs > 0 ? gate->fixed_pairs
                                 : (int)fmin(ceil(fewest * LOOKS[look]), TR_MAX_PAIRS);
}

bool tr_gate_next(tr_gate *gate, tr_turn *turn)
{
    size_t *open = (size_t *)gate->open->data, count = gate->open->len;
    if (gate->next == count) {
        if (count == 0 || gate->round == pairs_at(gate, LAST_LOOK))
            return false;
        gate->round++;
        gate->next = 0;
    }
    size_t drawn = (size_t)g_rand_int_range(gate->rng, (gint32)gate->next, (gint32)count);
    *turn = (tr_turn){open[drawn], gate->round, g_rand_boolean(gate->rng)};
    open[drawn] = open[gate->next];
    open[gate->next++] = turn->index;
    for (size_t look = 0; look <= LAST_LOOK; look++)
        turn->is_look |= gate->round == pairs_at(gate, look);
    return true;
}

void tr_gate_close(tr_gate *gate)
{
    g_array_remove_index_fast(gate->open, (guint)--gate->next);
}
