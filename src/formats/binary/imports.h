/* Which function of another library a call goes to. That is the only name of many: libc's memcpy
 * and libm's exp stand for variants that have no symbol. */
#pragma once

#include <gelf.h>

#include "formats/binary/binary.h"
#include "formats/binary/spans.h"

typedef struct {
    tr_span slot;       /* in the global offset table */
    const char *symbol; /* borrowed from the file */
} tr_import;

/** A new, sorted array of tr_import. */
GArray *tr_read_imports(Elf *elf);

/** The slot through which the call before `return_address` goes, or 0. */
uint64_t tr_slot_of_call(const tr_binary *binary, uint64_t return_address);
