#include "base/index.h"

void tr_index_clear(tr_index *index)
{
    g_free(index->slots);
    *index = (tr_index){0};
}

static void grow(tr_index *index)
{
    tr_index old = *index;
    index->capacity = MAX(2 * old.capacity, 64);
    index->slots = g_new0(tr_index_slot, index->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].number_plus_one)
            *tr_index_slot_of(index, old.slots[i].key) = old.slots[i];
    g_free(old.slots);
}

uint32_t tr_index_add(tr_index *index, uint64_t key)
{
    if (2 * (size_t)index->count >= index->capacity)
        grow(index);
    tr_index_slot *slot = tr_index_slot_of(index, key);
    if (!slot->number_plus_one)
        *slot = (tr_index_slot){key, ++index->count};
    return slot->number_plus_one - 1;
}
