/* On AArch64, a function may sign its return address, and says so with an instruction in its unwind
 * rules. libunwind before 1.8 gives up at that instruction. The unwinder drops signatures from all
 * addresses anyway, so the instruction can be hidden from libunwind. */
#pragma once

#include "modules/sample/cfi.h"

enum { SAMPLE_MAX_SIGNINGS = 256 };

typedef struct {
    uintptr_t at[SAMPLE_MAX_SIGNINGS];
    size_t count;
} sample_signings;

/** Finds those instructions in the rules of the function that starts at `function`. */
void sample_find_signings(const sample_cfi_query *query, uintptr_t function,
                          sample_signings *found);

/** The word from `address`, with a no-op in place of each of them. */
uint64_t sample_hide_signings(const sample_signings *signings, uintptr_t address, uint64_t word);
