/* Gives weak references the value that they would have had without the probe. */
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "modules/mpi/library.h"

typedef struct {
    const mpi_library *library;
    uintptr_t address;
} request;

typedef struct {
    uintptr_t base;
    const Elf64_Dyn *dynamic;
    uintptr_t read_only_start, read_only_end; /* the pages that were protected after loading */
    bool holds_address;
} module;

static uintptr_t page_of(uintptr_t address)
{
    return address - address % (uintptr_t)getpagesize();
}

static module describe(const struct dl_phdr_info *info, uintptr_t address)
{
    module found = {.base = info->dlpi_addr};
    for (const Elf64_Phdr *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++) {
        uintptr_t start = found.base + part->p_vaddr, end = start + part->p_memsz;
        if (part->p_type == PT_DYNAMIC) {
            found.dynamic = (const Elf64_Dyn *)start;
        } else if (part->p_type == PT_GNU_RELRO) {
            found.read_only_start = page_of(start);
            found.read_only_end = page_of(end);
        } else if (part->p_type == PT_LOAD && address >= start && address < end) {
            found.holds_address = true;
        }
    }
    return found;
}

static uintptr_t value_of(const module *m, Elf64_Sxword tag)
{
    for (const Elf64_Dyn *entry = m->dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* On most processors the loader has added the module's base to these entries already. */
static const void *table_of(const module *m, Elf64_Sxword tag)
{
    uintptr_t address = value_of(m, tag);
    return (const void *)(address != 0 && address < m->base ? m->base + address : address);
}

static void unbind(const module *m, uintptr_t *slot)
{
    if (!mpi_is_in_probe((const void *)*slot))
        return;
    uintptr_t page = page_of((uintptr_t)slot);
    bool is_protected = page >= m->read_only_start && page < m->read_only_end;
    if (is_protected && mprotect((void *)page, 1, PROT_READ | PROT_WRITE) != 0)
        return;
    *slot = 0;
    if (is_protected)
        mprotect((void *)page, 1, PROT_READ);
}

static int unbind_in_module(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    const request *asked = data;
    module m = describe(info, asked->address);
    if ((asked->address != 0 && !m.holds_address) || value_of(&m, DT_FLAGS) & DF_TEXTREL)
        return 0;
    const Elf64_Rela *relocations = table_of(&m, DT_RELA);
    const Elf64_Sym *symbols = table_of(&m, DT_SYMTAB);
    const char *names = table_of(&m, DT_STRTAB);
    size_t count = value_of(&m, DT_RELASZ) / sizeof *relocations;
    for (size_t i = value_of(&m, DT_RELACOUNT); i < count; i++) { /* those before have no symbol */
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF)
            continue;
        const char *name = names + symbol->st_name;
        int place = strncmp(name + (*name == 'P'), "MPI_", 4) == 0 ? mpi_function_place(name) : -1;
        if (place >= 0 && !asked->library->functions[place])
            unbind(&m, (uintptr_t *)(m.base + relocations[i].r_offset));
    }
    return 0;
}

void mpi_unbind_missing(const mpi_library *library, const void *address)
{
    dl_iterate_phdr(unbind_in_module, &(request){library, (uintptr_t)address});
}
