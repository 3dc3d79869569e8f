/* Records in the order of time, written once and then read from any time on.
 *
 * A record is a time and some numbers. It is stored in LEB128, as the time since the record before,
 * the size of the numbers, and the numbers. Records fill blocks of the spool, and only the list of
 * blocks stays in memory: about a hundredth of the tape. */
#pragma once

#include "data/trace/trace.h"
#include "report/trace/index/spool.h"

enum { TR_NUMBER_BYTES = 10 }; /* at most */

static inline uint8_t *tr_pack_number(uint8_t *at, uint64_t number)
{
    for (; number >= 128; number >>= 7)
        *at++ = (uint8_t)(number | 128);
    *at = (uint8_t)number;
    return at + 1;
}

static inline uint64_t tr_unpack_number(const uint8_t **at)
{
    uint64_t number = 0;
    int shift = 0;
    for (; **at >= 128; shift += 7)
        number |= (uint64_t)(*(*at)++ & 127) << shift;
    return number | (uint64_t) * (*at)++ << shift;
}

/** A number for a difference that may be negative: 0, -1, 1, -2 become 0, 1, 2, 3. */
static inline uint64_t tr_unsigned(int64_t difference)
{
    return difference < 0 ? 2 * ~(uint64_t)difference + 1 : 2 * (uint64_t)difference;
}

void tr_pack_numbers(GByteArray *out, const uint64_t *numbers, size_t count);

typedef struct {
    tr_ticks last; /* the time of its last record */
    uint64_t offset;
    uint32_t size;
} tr_tape_block;

/** Start from all zeros. */
typedef struct {
    tr_tape_block *blocks;
    uint32_t block_count;

    /* While it is written: the block that is not yet in the spool. */
    uint32_t size, capacity;
    uint8_t *bytes;
    tr_ticks last;
} tr_tape;

void tr_tape_clear(tr_tape *tape);

/** `time` is not before that of the last record. */
void tr_tape_append(tr_tape *tape, tr_spool *spool, tr_ticks time, const uint64_t *numbers,
                    size_t count);

/** Only a finished tape can be read. */
void tr_tape_finish(tr_tape *tape, tr_spool *spool);

/** A place on a tape, which only moves forward. Set the first two members, and seek. */
typedef struct {
    const tr_tape *tape;
    tr_spool *spool;

    tr_ticks time;                /* of the record */
    const uint8_t *numbers, *end; /* its numbers, for tr_unpack_number */

    uint32_t next_block, capacity;
    uint8_t *bytes;
    const uint8_t *block_end;
} tr_cursor;

void tr_cursor_clear(tr_cursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_cursor, tr_cursor_clear)

/* These are false at the end of the tape, and if the spool cannot be read. */

/** Moves to the first record at or after `time`, unless it is past that already. */
bool tr_cursor_seek(tr_cursor *cursor, tr_ticks time);
bool tr_cursor_load_block(tr_cursor *cursor);

static inline bool tr_cursor_next(tr_cursor *cursor)
{
    if (cursor->end == cursor->block_end && !tr_cursor_load_block(cursor))
        return false;
    const uint8_t *at = cursor->end;
    cursor->time += (tr_ticks)tr_unpack_number(&at);
    size_t size = tr_unpack_number(&at);
    cursor->numbers = at;
    cursor->end = at + size;
    return true;
}
