#include "report/trace/index/tape.h"

enum { BLOCK_BYTES = 2048 };

void tr_pack_numbers(GByteArray *out, const uint64_t *numbers, size_t count)
{
    guint size = out->len;
    uint8_t *at = g_byte_array_set_size(out, size + (guint)count * TR_NUMBER_BYTES)->data + size;
    for (size_t i = 0; i < count; i++)
        at = tr_pack_number(at, numbers[i]);
    g_byte_array_set_size(out, (guint)(at - out->data));
}

void tr_tape_clear(tr_tape *tape)
{
    g_free(tape->blocks);
    g_free(tape->bytes);
}

static tr_ticks time_before_block(const tr_tape *tape, uint32_t block)
{
    return block > 0 ? tape->blocks[block - 1].last : -TR_FARTHEST_TICK;
}

static void close_block(tr_tape *tape, tr_spool *spool)
{
    uint32_t count = tape->block_count++;
    bool is_full = (count & (count - 1)) == 0; /* the list doubles */
    if (is_full)
        tape->blocks = g_renew(tr_tape_block, tape->blocks, MAX(2 * (size_t)count, 1));
    tape->blocks[count] =
        (tr_tape_block){tape->last, tr_spool_write(spool, tape->bytes, tape->size), tape->size};
    tape->size = 0;
}

void tr_tape_append(tr_tape *tape, tr_spool *spool, tr_ticks time, const uint64_t *numbers,
                    size_t count)
{
    uint32_t room = BLOCK_BYTES + (uint32_t)(count + 2) * TR_NUMBER_BYTES;
    if (room > tape->capacity)
        tape->bytes = g_realloc(tape->bytes, tape->capacity = room);
    tr_ticks before = tape->size > 0 ? tape->last : time_before_block(tape, tape->block_count);
    uint8_t *head = tr_pack_number(tape->bytes + tape->size, (uint64_t)(time - before)),
            *at = head + 1;
    for (size_t i = 0; i < count; i++)
        at = tr_pack_number(at, numbers[i]);
    size_t size = (size_t)(at - head - 1);
    if (size >= 128) /* then one byte is not enough for the size */
        memmove(head + (g_bit_storage(size) + 6) / 7, head + 1, size);
    tape->size = (uint32_t)(tr_pack_number(head, size) + size - tape->bytes);
    tape->last = time;
    if (tape->size >= BLOCK_BYTES)
        close_block(tape, spool);
}

void tr_tape_finish(tr_tape *tape, tr_spool *spool)
{
    if (tape->size > 0)
        close_block(tape, spool);
    g_clear_pointer(&tape->bytes, g_free);
    tape->blocks = g_renew(tr_tape_block, tape->blocks, tape->block_count);
}

void tr_cursor_clear(tr_cursor *cursor)
{
    g_free(cursor->bytes);
}

bool tr_cursor_load_block(tr_cursor *cursor)
{
    cursor->numbers = cursor->end = cursor->block_end = NULL;
    if (cursor->next_block == cursor->tape->block_count)
        return false;
    const tr_tape_block *block = &cursor->tape->blocks[cursor->next_block];
    if (block->size > cursor->capacity)
        cursor->bytes = g_realloc(cursor->bytes, cursor->capacity = block->size);
    if (!tr_spool_read(cursor->spool, block->offset, cursor->bytes, block->size))
        return false;
    cursor->time = time_before_block(cursor->tape, cursor->next_block++);
    cursor->end = cursor->bytes;
    cursor->block_end = cursor->bytes + block->size;
    return true;
}

bool tr_cursor_seek(tr_cursor *cursor, tr_ticks time)
{
    const tr_tape *tape = cursor->tape;
    if (!cursor->numbers || tape->blocks[cursor->next_block - 1].last < time) {
        for (uint32_t end = tape->block_count; cursor->next_block < end;) {
            uint32_t middle = cursor->next_block + (end - cursor->next_block) / 2;
            if (tape->blocks[middle].last < time)
                cursor->next_block = middle + 1;
            else
                end = middle;
        }
        if (!tr_cursor_load_block(cursor))
            return false;
    }
    while (!cursor->numbers || cursor->time < time)
        if (!tr_cursor_next(cursor))
            return false;
    return true;
}
