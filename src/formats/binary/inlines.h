/* The lines and the inlined functions at an address, from a binary's DWARF. */
#pragma once

#include <elfutils/libdw.h>

#include "formats/binary/binary.h"

typedef struct tr_inlines tr_inlines;

/** `dwarf` is borrowed, and may be NULL. Its addresses are `bias` below the binary's. */
tr_inlines *tr_inlines_new(Dwarf *dwarf, uint64_t bias);
void tr_inlines_free(tr_inlines *inlines);

/** The last of `frames` is the function that holds the address. Gives it its line, and appends the
 *  functions that were inlined there. */
void tr_inlines_add_frames(tr_inlines *inlines, uint64_t address, GArray *frames);
