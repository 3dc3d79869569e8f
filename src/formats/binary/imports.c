#if TR_HAVE_LIBDW
#include "formats/binary/imports.h"

enum { STUB_BYTES = 16 }; /* as far as a stub is read */

static void add_imports(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, GArray *imports)
{
    Elf_Scn *table = elf_getscn(elf, header->sh_link);
    Elf_Data *relocations = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
    GElf_Shdr names;
    GElf_Rela relocation;
    GElf_Sym symbol;
    if (!gelf_getshdr(table, &names))
        return;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        if (!gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) ||
            symbol.st_name == 0 || symbol.st_shndx != SHN_UNDEF)
            continue;
        tr_import import = {{relocation.r_offset, relocation.r_offset + 1},
                            elf_strptr(elf, names.sh_link, symbol.st_name)};
        if (import.symbol)
            g_array_append_val(imports, import);
    }
}

GArray *tr_read_imports(Elf *elf)
{
    GArray *imports = g_array_new(false, false, sizeof(tr_import));
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            (header.sh_flags & SHF_ALLOC))
            add_imports(elf, section, &header, imports);
    g_array_sort(imports, tr_span_compare);
    return imports;
}

static int32_t word_at(const char *bytes)
{
    int32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return GINT32_FROM_LE(word);
}

/* "call *slot", or "call stub" with "jmp *slot" there. */
static uint64_t slot_on_x86(const tr_binary *binary, uint64_t after)
{
    tr_str call = tr_binary_code(binary, after - 6, 6);
    if (call.size < 6)
        return 0;
    uint64_t target = after + word_at(call.at + 2);
    if (memcmp(call.at, "\xFF\x15", 2) == 0)
        return target;
    tr_str stub = tr_binary_code(binary, target, STUB_BYTES), rest = stub;
    tr_str_skip(&rest, "\xF3\x0F\x1E\xFA");              /* endbr64 */
    if (rest.size > 6 && tr_str_skip(&rest, "\x41\xBB")) /* mov $index, %r11d, from mold */
        rest = (tr_str){rest.at + 4, rest.size - 4};
    tr_str_skip(&rest, "\xF2"); /* bnd */
    if (call.at[1] != '\xE8' || !tr_str_skip(&rest, "\xFF\x25") || rest.size < 4)
        return 0;
    return target + (uint64_t)(rest.at + 4 - stub.at) + word_at(rest.at);
}

/* The lowest `bits` of `field`, with their sign. */
static int64_t signed_field(uint32_t field, int bits)
{
    return (int64_t)((uint64_t)field << (64 - bits)) >> (64 - bits);
}

/* "bl stub", with "adrp x16, page; ldr x17, [x16, offset]" there. */
static uint64_t slot_on_aarch64(const tr_binary *binary, uint64_t after)
{
    tr_str call = tr_binary_code(binary, after - 4, 4);
    if (call.size < 4 || (uint32_t)word_at(call.at) >> 26 != 0x25)
        return 0;
    uint64_t target = after - 4 + 4 * signed_field((uint32_t)word_at(call.at), 26);
    tr_str stub = tr_binary_code(binary, target, STUB_BYTES);
    target += tr_str_skip(&stub, "\x5F\x24\x03\xD5") ? 4 : 0; /* bti c */
    if (stub.size < 8)
        return 0;
    uint32_t adrp = (uint32_t)word_at(stub.at), ldr = (uint32_t)word_at(stub.at + 4);
    if ((adrp & 0x9F00001F) != 0x90000010 || (ldr & 0xFFC003FF) != 0xF9400211)
        return 0;
    int64_t pages = signed_field((adrp >> 5 << 2) | (adrp >> 29 & 3), 21);
    return (target / 4096 + pages) * 4096 + 8 * (ldr >> 10 & 0xFFF);
}

uint64_t tr_slot_of_call(const tr_binary *binary, uint64_t return_address)
{
    int machine = tr_binary_machine(binary);
    return machine == EM_X86_64    ? slot_on_x86(binary, return_address)
           : machine == EM_AARCH64 ? slot_on_aarch64(binary, return_address)
                                   : 0;
}
#endif
