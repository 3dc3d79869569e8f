/* libunwind's own walk of the local stack is not safe in a signal handler: it takes the loader's
 * lock, allocates thread-local storage, keeps a pipe open, and never forgets an unloaded library.
 * So it gets to see the process as a remote one, through the accessors below.
 *
 * It is asked once for each address, with symbols in place of the registers' values. What it makes
 * of them in one step is a rule that holds for every frame at that address. */
#include "modules/sample/cfi.h"

#include <libunwind.h>

#include "modules/sample/signing.h"

/* Exported for tools that find .eh_frame_hdr themselves, though no header declares it. */
extern int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t *,
                                              unw_proc_info_t *, int, void *);

#if defined(__x86_64__)
static const unw_regnum_t REGISTERS[] = {UNW_REG_IP, UNW_REG_SP, UNW_X86_64_RBP, UNW_X86_64_RBX};
#else
static const unw_regnum_t REGISTERS[] = {UNW_AARCH64_PC, UNW_AARCH64_SP, UNW_AARCH64_X29,
                                         UNW_AARCH64_X19, UNW_AARCH64_X30};
#endif

/* A symbol is a number that is no address. It holds the index of a term, and below that an offset,
 * to which libunwind may add. */
enum { MAX_TERMS = 64, INDEX_SHIFT = 40, PAGE_BYTES = 4096, KNOWN_PAGES = 16 };
static const unw_word_t SYMBOL = (unw_word_t)1 << 62, ZERO_OFFSET = (unw_word_t)1 << 39;

typedef struct {
    const sample_cfi_query *query;
    uintptr_t function, function_end;
    sample_term terms[MAX_TERMS];
    size_t count;
    uintptr_t readable[KNOWN_PAGES];
    sample_signings signings;
} decoding;

static unw_addr_space_t space;

static bool are_equal(const sample_term *a, const sample_term *b)
{
    return a->base == b->base && a->loads == b->loads &&
           memcmp(a->offset, b->offset, sizeof a->offset) == 0;
}

/* Equal terms get equal symbols, since libunwind reads some words byte by byte. */
static unw_word_t symbol_of(decoding *d, sample_term term)
{
    size_t index = 0;
    while (index < d->count && !are_equal(&d->terms[index], &term))
        index++;
    if (index == d->count && index < MAX_TERMS)
        d->terms[d->count++] = term;
    return SYMBOL | (unw_word_t)index << INDEX_SHIFT | ZERO_OFFSET;
}

static sample_term term_of(const decoding *d, unw_word_t symbol)
{
    unw_word_t index = (symbol ^ SYMBOL) >> INDEX_SHIFT;
    int64_t offset = (int64_t)(symbol % (2 * ZERO_OFFSET) - ZERO_OFFSET);
    if (index >= d->count || offset != (int32_t)offset)
        return (sample_term){.base = SAMPLE_UNKNOWN};
    sample_term term = d->terms[index];
    term.offset[term.loads] = (int32_t)offset;
    return term;
}

static bool is_readable(decoding *d, uintptr_t address)
{
    uintptr_t page = address / PAGE_BYTES + 1, *known = &d->readable[page % KNOWN_PAGES];
    if (*known != page && d->query->is_readable(address))
        *known = page;
    return *known == page;
}

static bool copy(decoding *d, void *to, uintptr_t address, size_t size)
{
    return is_readable(d, address) && is_readable(d, address + size - 1) &&
           memcpy(to, (const void *)address, size);
}

static int access_memory(unw_addr_space_t unused, unw_word_t address, unw_word_t *value, int write,
                         void *data)
{
    (void)unused;
    if (write)
        return -UNW_EINVAL;
    if (!(address & SYMBOL)) {
        if (!copy(data, value, address, sizeof *value))
            return -UNW_EINVAL;
        *value = sample_hide_signings(&((decoding *)data)->signings, address, *value);
        return 0;
    }
    sample_term term = term_of(data, address);
    if (term.loads++ == SAMPLE_MAX_LOADS)
        term = (sample_term){.base = SAMPLE_UNKNOWN};
    *value = symbol_of(data, term);
    return 0;
}

static int access_register(unw_addr_space_t unused, unw_regnum_t number, unw_word_t *value,
                           int write, void *data)
{
    (void)unused;
    decoding *d = data;
    uint8_t base = 0;
    while (base < SAMPLE_REGISTERS && REGISTERS[base] != number)
        base++;
    *value = base == SAMPLE_PC ? d->query->address : symbol_of(d, (sample_term){.base = base});
    return write ? -UNW_EREADONLYREG : 0;
}

static int find_function(unw_addr_space_t as, unw_word_t address, unw_proc_info_t *info,
                         int with_rules, void *data)
{
    /* Version 1, and the encodings that all linkers write: 4 bytes for each field. */
    static const uint8_t USUAL[] = {1, 0x1B, 0x03, 0x3B};
    enum { ENTRY_BYTES = 8 };
    decoding *d = data;
    const sample_cfi_query *q = d->query;
    struct {
        uint8_t form[4];
        uint32_t frames, count;
    } header;
    if (address < q->start || address >= q->end || !copy(d, &header, q->index, sizeof header) ||
        memcmp(header.form, USUAL, sizeof USUAL) != 0)
        return -UNW_EINVAL;
    unw_dyn_info_t table = {.start_ip = q->start,
                            .end_ip = q->end,
                            .format = UNW_INFO_FORMAT_REMOTE_TABLE,
                            .u.rti = {.segbase = q->index,
                                      .table_len = header.count * (ENTRY_BYTES / sizeof address),
                                      .table_data = q->index + sizeof header}};
    if (UNW_OBJ(dwarf_search_unwind_table)(as, address, &table, info, with_rules, data) != 0)
        return -UNW_EINVAL; /* after UNW_ENOINFO libunwind would guess */
#ifdef __aarch64__
    if (d->function != info->start_ip)
        sample_find_signings(q, info->start_ip, &d->signings);
#endif
    d->function = info->start_ip;
    d->function_end = info->end_ip;
    return 0;
}

static void release_function(unw_addr_space_t as, unw_proc_info_t *info, void *data)
{
    (void)as, (void)info, (void)data;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is libunwind's
static int find_generated_code(unw_addr_space_t as, unw_word_t *list, void *data)
{
    (void)as, (void)list, (void)data;
    return -UNW_ENOINFO;
}

static void find_rule(const sample_cfi_query *query, sample_rule *rule)
{
    decoding d = {.query = query};
    unw_cursor_t cursor;
    int step = unw_init_remote(&cursor, space, &d) == 0 ? unw_step(&cursor) : -1;
    *rule = (sample_rule){SAMPLE_NO_RULE, (uint32_t)(d.function_end - d.function), d.function};
    if (step < 0 || d.function == 0)
        return;
    for (int i = 0; step > 0 && i < SAMPLE_REGISTERS; i++) {
        unw_word_t value = 0;
        unw_get_reg(&cursor, i == SAMPLE_PC ? UNW_REG_IP : REGISTERS[i], &value);
        rule->caller[i] = term_of(&d, value);
    }
    /* Only the kernel stores a stack pointer right above the stack pointer. */
    sample_term sp = rule->caller[SAMPLE_SP], pc = rule->caller[SAMPLE_PC];
    bool is_signal = sp.loads == 1 && pc.loads == 1 && sp.base == SAMPLE_SP;
    rule->kind = step == 0 ? SAMPLE_OUTERMOST : is_signal ? SAMPLE_SIGNALLED : SAMPLE_CALLED;
}

__attribute__((visibility("default"))) sample_cfi_function *treering_unwind_start(void)
{
    unw_accessors_t accessors = {.find_proc_info = find_function,
                                 .put_unwind_info = release_function,
                                 .get_dyn_info_list_addr = find_generated_code,
                                 .access_mem = access_memory,
                                 .access_reg = access_register};
    space = unw_create_addr_space(&accessors, 0);
    return space && unw_set_caching_policy(space, UNW_CACHE_NONE) == 0 ? find_rule : NULL;
}
