/* Walks a stack by the rules of code.h. Every word is checked before it is read, so a wrong rule
 * gives a short stack and never a fault. */
#pragma once

#include "modules/sample/code.h"

enum { SAMPLE_MAX_FRAMES = 400, SAMPLE_MAX_SLOTS = 64 };

/** A place on the stack that held a return address. */
typedef struct {
    const uintptr_t *at;
    uintptr_t value;
} sample_slot;

typedef struct {
    /* The innermost first. A frame that repeats the one before, the probe's own frames, the
     * kernel's for a signal, and the thread's entry point are left out. */
    const sample_code *frames[SAMPLE_MAX_FRAMES];
    size_t count;
    bool is_whole;         /* it reaches the thread's entry point */
    uintptr_t probe_frame; /* the stack pointer of the probe's innermost frame, or UINTPTR_MAX */

    /* Where the thread's entry point has its frame, by the first whole stack; 0 before that. */
    uintptr_t bottom;

    sample_slot slots[SAMPLE_MAX_SLOTS];
    size_t slot_count; /* may pass SAMPLE_MAX_SLOTS */
} sample_stack;

/** False if an address could not be studied now. Changes errno. */
bool sample_unwind(const sample_registers *registers, sample_stack *stack);
