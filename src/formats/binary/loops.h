/* What kinds of instruction a function's loops are made of.
 *
 * A sample lands a little after the instruction that took the time, so an address is judged by the
 * innermost loop around it. */
#pragma once

#include "formats/binary/instructions.h"

typedef struct tr_loops tr_loops;

/** Decodes the function whose code starts at `start`. */
tr_loops *tr_loops_new(tr_decoder *decoder, tr_str code, uint64_t start);
void tr_loops_free(tr_loops *loops);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_loops, tr_loops_free)

/** How one second at this address is shared out. All zeros if it was not decoded. */
tr_mix tr_loops_mix_at(const tr_loops *loops, uint64_t address);
