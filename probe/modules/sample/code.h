/* What is known of each address that a stack has held. Finding a known one takes no lock. */
#pragma once

#include "modules/sample/cfi.h"
#include "modules/sample/images.h"

typedef struct sample_code {
    struct sample_code *next;
    uintptr_t address; /* in a caller, the last byte of its call */
    const sample_image *image;
    sample_rule rule;
    bool ends_call;   /* so the next address may be a return address */
    bool is_probe;    /* it is the probe's own code */
    uintptr_t callee; /* of that call, or 0 if the instruction does not tell */
} sample_code;

/** Loads libunwind. False if there is none. */
bool sample_code_start(void);

/** NULL if there is no code at the address. Also NULL, with `*is_unknown` set, if that cannot be
 *  found out now. `is_guess` is false if the thread will return there, so that the code cannot be
 *  unloaded meanwhile. Changes errno. */
const sample_code *sample_code_at(uintptr_t address, bool is_guess, bool *is_unknown);
