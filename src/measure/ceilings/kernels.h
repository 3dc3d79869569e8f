/* The loops that the ceilings are measured with, for each instruction set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TR_TRIAD_ARRAYS = 4, TR_TRIAD_STEP = 32 };

typedef struct {
    const char *name;
    bool (*is_supported)(void);
    /** Does independent operations in registers for `rounds` rounds, and returns how many. */
    double (*peak)(size_t rounds);
    /** a = b + c * d, `times` over. `count` is a multiple of TR_TRIAD_STEP, and the arrays are
     *  aligned to 64 bytes. */
    void (*triad)(double *const arrays[TR_TRIAD_ARRAYS], size_t count, size_t times);
} tr_instruction_set;

/** Scalar first, then ever wider, up to one without a name. */
extern const tr_instruction_set TR_INSTRUCTION_SETS[];
