/* The bytes of an index. The first megabytes stay in memory, and more go to a temporary file.
 *
 * That file has no name, so nobody else can open it, and it is gone when the process ends in any
 * way. Once writing is over, any number of threads may read. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    int file;         /* -1 until it is needed */
    uint64_t on_disk; /* the bytes in the file, which those of `tail` follow */
    GByteArray *tail;
    int failure; /* the first errno; atomic */
} tr_spool;

tr_spool *tr_spool_new(void);
void tr_spool_free(tr_spool *spool);

/** Returns where the bytes start. After a failure they are dropped. */
uint64_t tr_spool_write(tr_spool *spool, const uint8_t *bytes, size_t size);

/** Reads what one call has written. */
bool tr_spool_read(tr_spool *spool, uint64_t offset, uint8_t *bytes, size_t size);

/** Fails if any writing or reading has failed. */
bool tr_spool_check(tr_spool *spool, GError **error);
