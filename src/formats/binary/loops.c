#include "formats/binary/loops.h"

#include "formats/binary/spans.h"

typedef struct {
    tr_span span;
    uint32_t kinds;
    uint32_t loop; /* 0 outside all loops */
} placed_instruction;

typedef struct {
    tr_mix counts;
    double size; /* in instructions, also those that were not understood */
} loop;

struct tr_loops {
    GArray *instructions;
    loop *loops;
};

static int by_length(const void *left, const void *right)
{
    const tr_span *a = left, *b = right;
    return (a->end - a->start < b->end - b->start) - (a->end - a->start > b->end - b->start);
}

/* A branch backwards closes a loop. The longest are marked first, so that the innermost remain. */
static void mark_loops(GArray *instructions, GArray *bodies)
{
    g_array_sort(bodies, by_length);
    const placed_instruction *end =
        &g_array_index(instructions, placed_instruction, instructions->len);
    for (uint32_t i = 0; i < bodies->len; i++) {
        tr_span body = g_array_index(bodies, tr_span, i);
        placed_instruction *at = tr_span_find(instructions, body.start);
        for (; at && at < end && at->span.start < body.end; at++)
            at->loop = i + 1;
    }
}

tr_loops *tr_loops_new(tr_decoder *decoder, tr_str code, uint64_t start)
{
    GArray *instructions = g_array_sized_new(false, false, sizeof(placed_instruction), 1);
    g_autoptr(GArray) bodies = g_array_new(false, false, sizeof(tr_span));
    tr_instruction next;
    for (uint64_t at = start; tr_decode(decoder, &code, at, &next); at += next.size_bytes) {
        placed_instruction placed = {{at, at + next.size_bytes}, next.kinds};
        g_array_append_val(instructions, placed);
        if (next.is_branch && next.target >= start && next.target <= at)
            g_array_append_vals(bodies, &(tr_span){next.target, placed.span.end}, 1);
    }
    mark_loops(instructions, bodies);
    tr_loops *loops = g_new(tr_loops, 1);
    *loops = (tr_loops){instructions, g_new0(loop, bodies->len + 1)};
    for (size_t i = 0; i < instructions->len; i++) {
        const placed_instruction *placed = &g_array_index(instructions, placed_instruction, i);
        loops->loops[placed->loop].size++;
        for (int kind = 0; kind < TR_INSTRUCTION_KINDS; kind++)
            loops->loops[placed->loop].counts.seconds[kind] += placed->kinds >> kind & 1;
    }
    return loops;
}

void tr_loops_free(tr_loops *loops)
{
    g_array_unref(loops->instructions);
    g_free(loops->loops);
    g_free(loops);
}

tr_mix tr_loops_mix_at(const tr_loops *loops, uint64_t address)
{
    const placed_instruction *placed = tr_span_find(loops->instructions, address);
    tr_mix mix = {0};
    if (placed)
        tr_mix_add(&mix, &loops->loops[placed->loop].counts, 1 / loops->loops[placed->loop].size);
    return mix;
}
