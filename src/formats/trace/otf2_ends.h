/* Whether a file of an OTF2 archive is whole. libotf2 does not notice when a file ends within a
 * chunk: it goes on with what its buffer held before, and may never stop. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool exists, is_whole;
    uint64_t events; /* that an event file holds in full */
} tr_otf2_ending;

/** `chunk_bytes` is 0 for a file of definitions. */
tr_otf2_ending tr_otf2_read_ending(const char *path, uint64_t chunk_bytes);
