/* How to get from a frame to its caller's, according to the code's call frame information.
 *
 * cfi.c asks libunwind. It is a library of its own, which the sampler loads with RTLD_LOCAL:
 * libunwind exports _Unwind_*, and would otherwise take over the program's C++ exceptions. */
#pragma once

#include "modules/sample/machine.h"

#define SAMPLE_CFI_LIBRARY "libtreering-unwind.so"

enum { SAMPLE_MAX_LOADS = 2, SAMPLE_UNKNOWN = SAMPLE_REGISTERS };

/** A register plus offset[0]; then, `loads` times, the word at that address plus the next offset.
 */
typedef struct {
    uint8_t base; /* a register, or SAMPLE_UNKNOWN */
    uint8_t loads;
    int32_t offset[SAMPLE_MAX_LOADS + 1];
} sample_term;

typedef enum {
    SAMPLE_NO_RULE,
    SAMPLE_CALLED,
    SAMPLE_SIGNALLED, /* the next frame was interrupted, and made no call */
    SAMPLE_OUTERMOST,
} sample_frame_kind;

typedef struct {
    sample_frame_kind kind;
    uint32_t function_bytes;
    uintptr_t function;                   /* where it starts, or 0 */
    sample_term caller[SAMPLE_REGISTERS]; /* the caller's registers, from the frame's own */
} sample_rule;

typedef struct {
    uintptr_t address;
    uintptr_t start, end; /* of the code around it */
    uintptr_t index;      /* of that code's .eh_frame_hdr */
    bool (*is_readable)(uintptr_t address);
} sample_cfi_query;

/** Safe in a signal handler, for one thread at a time. */
typedef void sample_cfi_function(const sample_cfi_query *query, sample_rule *rule);

/** The library's one export. NULL if libunwind cannot start. */
sample_cfi_function *treering_unwind_start(void);
