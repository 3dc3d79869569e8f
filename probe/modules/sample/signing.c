#include "modules/sample/signing.h"

enum { NEGATE_RA_STATE = 0x2D };

/* The operands of DWARF's call frame instructions: a number of bytes, `n` for a number in LEB128,
 * or `b` for a block with its size in front. */
static const char *const OPERANDS[0x40] = {
    "",   NULL, "1", "2", "4",  "nn", "n",  "n", "n",  "nn", "",   "",
    "nn", "n",  "n", "b", "nb", "nn", "nn", "n", "nn", "nn", "nb", [NEGATE_RA_STATE] = "",
    "n",  "nn",
};

static const char *operands_of(uint8_t opcode)
{
    enum { OFFSET = 2 }; /* of the three that hold an operand in their own low bits */
    return opcode >> 6 == 0 ? OPERANDS[opcode] : opcode >> 6 == OFFSET ? "n" : "";
}

static bool is_readable(const sample_cfi_query *query, uintptr_t start, uintptr_t end)
{
    enum { PAGE_BYTES = 4096 };
    for (uintptr_t page = start / PAGE_BYTES; page <= (end - 1) / PAGE_BYTES; page++)
        if (!query->is_readable(page * PAGE_BYTES))
            return false;
    return true;
}

static uint32_t take_number(const uint8_t **at, const uint8_t *end)
{
    uint32_t number = 0;
    for (unsigned shift = 0; *at < end; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= shift < 32 ? (uint32_t)(byte & 0x7F) << shift : 0;
        if (byte < 0x80)
            break;
    }
    return number;
}

/* The index is sorted by function, and libunwind has accepted its form. 0 if it has no such one. */
static uintptr_t find_rules(const sample_cfi_query *query, uintptr_t function)
{
    const struct {
        uint32_t form, frames, count;
        struct {
            int32_t function, rules;
        } entries[];
    } *index = (const void *)query->index;
    for (uint32_t low = 0, high = index->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uintptr_t entry = (uintptr_t)&index->entries[middle];
        if (!is_readable(query, entry, entry + sizeof *index->entries))
            return 0;
        uintptr_t start = query->index + index->entries[middle].function;
        if (start == function)
            return query->index + index->entries[middle].rules;
        if (start < function)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

void sample_find_signings(const sample_cfi_query *query, uintptr_t function, sample_signings *found)
{
    enum { HEAD_BYTES = 16 }; /* the size, the common part, and the function's start and size */
    uintptr_t rules = find_rules(query, function);
    if (!rules || !is_readable(query, rules, rules + HEAD_BYTES))
        return;
    const uint8_t *at = (const uint8_t *)rules + HEAD_BYTES,
                  *end = (const uint8_t *)rules + sizeof(uint32_t) + *(const uint32_t *)rules;
    if (!is_readable(query, rules, (uintptr_t)end))
        return;
    for (const char *operands = "b"; operands && found->count < SAMPLE_MAX_SIGNINGS;) {
        for (; *operands; operands++) { /* the first block is the augmentation's */
            uint32_t number = *operands > '9' ? take_number(&at, end) : (uint32_t)(*operands - '0');
            at += *operands == 'n' ? 0 : number;
        }
        if (at >= end)
            return;
        if (*at == NEGATE_RA_STATE)
            found->at[found->count++] = (uintptr_t)at;
        operands = operands_of(*at++);
    }
}

uint64_t sample_hide_signings(const sample_signings *signings, uintptr_t address, uint64_t word)
{
    for (size_t i = 0; i < signings->count; i++)
        if (signings->at[i] - address < sizeof word)
            ((uint8_t *)&word)[signings->at[i] - address] = 0;
    return word;
}
