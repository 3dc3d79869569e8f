/* Numbers 64-bit keys from 0 in the order of their arrival, so that plain arrays can hold what
 * belongs to them. For lookups on every event of a trace, where a GHashTable costs too much. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define TR_NOT_INDEXED UINT32_MAX

typedef struct {
    uint64_t key;
    uint32_t number_plus_one; /* 0 in a free slot */
} tr_index_slot;

/** Start from all zeros. */
typedef struct {
    tr_index_slot *slots; /* open addressing, at most half full */
    size_t capacity;      /* a power of two */
    uint32_t count;
} tr_index;

void tr_index_clear(tr_index *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_index, tr_index_clear)

/** A bijection in which every bit of the result depends on every bit of `word`. */
static inline uint64_t tr_scramble(uint64_t word)
{
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9U;
    word = (word ^ word >> 27) * 0x94D049BB133111EBU;
    return word ^ word >> 31;
}

static inline uint64_t tr_pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/** The slot that has `key`, or the free one where it belongs. The index must have slots. */
static inline tr_index_slot *tr_index_slot_of(const tr_index *index, uint64_t key)
{
    size_t mask = index->capacity - 1, at = tr_scramble(key) & mask;
    while (index->slots[at].number_plus_one && index->slots[at].key != key)
        at = (at + 1) & mask;
    return &index->slots[at];
}

/** The number of `key`, or TR_NOT_INDEXED. */
static inline uint32_t tr_index_find(const tr_index *index, uint64_t key)
{
    return index->slots ? tr_index_slot_of(index, key)->number_plus_one - 1 : TR_NOT_INDEXED;
}

/** The number of `key`. A new key gets the count that the index had. */
uint32_t tr_index_add(tr_index *index, uint64_t key);
