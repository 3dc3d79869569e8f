#include "formats/binary/binary.h"

#if TR_HAVE_LIBDW
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "formats/binary/imports.h"
#include "formats/binary/inlines.h"
#include "formats/binary/names.h"
#include "formats/binary/spans.h"

typedef struct {
    tr_span span;
    const char *symbol;
    bool is_global;
} function_symbol;

typedef struct {
    tr_span span;
    Elf_Scn *section;
    bool is_stubs;
} code_section;

struct tr_binary {
    Dwfl *session;
    Dwfl_Module *module;
    int machine;
    GArray *symbols, *sections;
    /* NULL until they are needed. */
    tr_inlines *inlines;
    GArray *imports;
};

/* The link's checksum is of the whole file, so the build id is the quicker test. */
static bool is_debug_file(int fd, Dwfl_Module *module, GElf_Word checksum)
{
    const unsigned char *wanted = NULL;
    const void *found = NULL;
    int size = dwfl_module_build_id(module, &wanted, &(GElf_Addr){0});
    size_t file_size = 0;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    const unsigned char *content = elf ? (const void *)elf_rawfile(elf, &file_size) : NULL;
    bool fits = content && (size > 0 ? dwelf_elf_gnu_build_id(elf, &found) == size &&
                                           memcmp(found, wanted, size) == 0
                                     : crc32_z(0, content, file_size) == checksum);
    elf_end(elf);
    return fits;
}

/* Where gdb looks. libdw's own search would go on to ask the servers in DEBUGINFOD_URLS. */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                           const char *path, const char *link, GElf_Word checksum, char **found)
{
    int fd = dwfl_build_id_find_debuginfo(module, data, name, base, path, link, checksum, found);
    if (fd >= 0 || !link || !path)
        return fd;
    g_autofree char *folder = g_path_get_dirname(path);
    const char *places[][2] = {{folder, ""}, {folder, ".debug"}, {"/usr/lib/debug", folder}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *candidate = g_build_filename(places[i][0], places[i][1], link, NULL);
        fd = g_str_equal(candidate, path) ? -1 : open(candidate, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (fd >= 0 && is_debug_file(fd, module, checksum)) {
            *found = strdup(candidate);
            return fd;
        }
        if (fd >= 0)
            close(fd);
    }
    return -1;
}

static bool has_build_id(Dwfl_Module *module, const char *wanted)
{
    const unsigned char *bytes = NULL;
    int size = dwfl_module_build_id(module, &bytes, &(GElf_Addr){0});
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return g_str_equal(text->str, wanted);
}

/* Of several names for one function, the one that programs call comes first. */
static int by_address_and_merit(const void *left, const void *right)
{
    const function_symbol *a = left, *b = right;
    size_t marks_a = strspn(a->symbol, "_"), marks_b = strspn(b->symbol, "_");
    size_t size_a = strcspn(a->symbol, "@"), size_b = strcspn(b->symbol, "@");
    return a->span.start != b->span.start ? tr_span_compare(a, b)
           : a->is_global != b->is_global ? b->is_global - a->is_global
           : marks_a != marks_b           ? (marks_a < marks_b ? -1 : 1)
           : size_a != size_b             ? (size_a < size_b ? -1 : 1)
                                          : strcmp(a->symbol, b->symbol);
}

static void read_symbols(tr_binary *binary)
{
    GArray *symbols = binary->symbols;
    for (int i = dwfl_module_getsymtab(binary->module); i-- > 0;) {
        GElf_Sym entry;
        GElf_Addr start = 0;
        const char *name =
            dwfl_module_getsym_info(binary->module, i, &entry, &start, NULL, NULL, NULL);
        if (!name || GELF_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_shndx == SHN_UNDEF)
            continue;
        function_symbol symbol = {
            {start, start + MAX(entry.st_size, 1)}, name, GELF_ST_BIND(entry.st_info) != STB_LOCAL};
        g_array_append_val(symbols, symbol);
    }
    g_array_sort(symbols, by_address_and_merit);
    function_symbol *all = (void *)symbols->data;
    guint kept = 0;
    for (guint i = 0; i < symbols->len; i++)
        if (kept == 0 || all[i].span.start != all[kept - 1].span.start)
            all[kept++] = all[i];
    g_array_set_size(symbols, kept);
}

static void read_sections(tr_binary *binary)
{
    Elf *elf = dwfl_module_getelf(binary->module, &(GElf_Addr){0});
    GElf_Ehdr header;
    size_t names = 0;
    if (!gelf_getehdr(elf, &header) || elf_getshdrstrndx(elf, &names) != 0)
        return;
    binary->machine = header.e_machine;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr entry;
        if (!gelf_getshdr(section, &entry) || !(entry.sh_flags & SHF_EXECINSTR))
            continue;
        const char *name = elf_strptr(elf, names, entry.sh_name);
        code_section code = {{entry.sh_addr, entry.sh_addr + entry.sh_size},
                             section,
                             name && g_str_has_prefix(name, ".plt")};
        g_array_append_val(binary->sections, code);
    }
    g_array_sort(binary->sections, tr_span_compare);
}

tr_binary *tr_binary_open(const char *path, const char *build_id, GError **error)
{
    static const Dwfl_Callbacks CALLBACKS = {.find_debuginfo = find_debug_file};
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "%s is not there", path);
        return NULL;
    }
    g_autoptr(tr_binary) binary = g_new0(tr_binary, 1);
    binary->symbols = g_array_new(false, false, sizeof(function_symbol));
    binary->sections = g_array_new(false, false, sizeof(code_section));
    binary->session = dwfl_begin(&CALLBACKS);
    binary->module = dwfl_report_elf(binary->session, path, path, -1, 0, true);
    if (!binary->module) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "%s: %s", path, dwfl_errmsg(-1));
        return NULL;
    }
    dwfl_report_end(binary->session, NULL, NULL);
    if (build_id && !has_build_id(binary->module, build_id)) {
        g_set_error(error, TR_ERROR, TR_ERROR_INPUT, "%s has changed since it ran", path);
        return NULL;
    }
    read_symbols(binary);
    read_sections(binary);
    return g_steal_pointer(&binary);
}

void tr_binary_free(tr_binary *binary)
{
    g_clear_pointer(&binary->inlines, tr_inlines_free);
    g_clear_pointer(&binary->imports, g_array_unref);
    g_array_unref(binary->symbols);
    g_array_unref(binary->sections);
    dwfl_end(binary->session);
    g_free(binary);
}

/* Assembly often gives its symbols no size. Then only the unwinding rules tell how far they reach.
 */
void tr_binary_frames(tr_binary *binary, uint64_t address, uint64_t start, bool wants_lines,
                      GArray *frames)
{
    const function_symbol *symbol = tr_span_find(binary->symbols, address);
    if (!symbol && start > 0)
        symbol = tr_span_find(binary->symbols, start);
    g_autofree char *name = symbol ? tr_function_name(symbol->symbol) : NULL;
    g_array_append_vals(frames, &(tr_frame){g_intern_string(name)}, 1);
    if (!wants_lines)
        return;
    if (!binary->inlines) {
        Dwarf_Addr bias = 0;
        Dwarf *dwarf = dwfl_module_getdwarf(binary->module, &bias);
        binary->inlines = tr_inlines_new(dwarf, bias);
    }
    tr_inlines_add_frames(binary->inlines, address, frames);
}

uint64_t tr_binary_address_at(const tr_binary *binary, uint64_t offset)
{
    Elf *elf = dwfl_module_getelf(binary->module, &(GElf_Addr){0});
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return offset - segment.p_offset + segment.p_vaddr;
    return 0;
}

bool tr_binary_is_stub(const tr_binary *binary, uint64_t address)
{
    const code_section *code = tr_span_find(binary->sections, address);
    return code && code->is_stubs;
}

tr_str tr_binary_code(const tr_binary *binary, uint64_t start, size_t size_bytes)
{
    const code_section *code = tr_span_find(binary->sections, start);
    const Elf_Data *data = code ? elf_rawdata(code->section, NULL) : NULL;
    size_t offset = code ? start - code->span.start : 0;
    if (!data || !data->d_buf || offset >= data->d_size)
        return tr_str_of("");
    return (tr_str){(const char *)data->d_buf + offset, MIN(size_bytes, data->d_size - offset)};
}

const char *tr_binary_import_at(tr_binary *binary, uint64_t address)
{
    if (!binary->imports)
        binary->imports = tr_read_imports(dwfl_module_getelf(binary->module, &(GElf_Addr){0}));
    const tr_import *import = tr_span_find(binary->imports, tr_slot_of_call(binary, address + 1));
    g_autofree char *name = import ? tr_function_name(import->symbol) : NULL;
    return g_intern_string(name);
}

int tr_binary_machine(const tr_binary *binary)
{
    return binary->machine;
}

#else /* No binary can be opened, so none is passed to the other functions. */

tr_binary *tr_binary_open(const char *path G_GNUC_UNUSED, const char *build_id G_GNUC_UNUSED,
                          GError **error)
{
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "this treering was built without libdw");
    return NULL;
}

void tr_binary_free(tr_binary *binary G_GNUC_UNUSED)
{
}

void tr_binary_frames(tr_binary *binary G_GNUC_UNUSED, uint64_t address G_GNUC_UNUSED,
                      uint64_t start G_GNUC_UNUSED, bool wants_lines G_GNUC_UNUSED,
                      GArray *frames G_GNUC_UNUSED)
{
}

uint64_t tr_binary_address_at(const tr_binary *binary G_GNUC_UNUSED, uint64_t offset G_GNUC_UNUSED)
{
    return 0;
}

bool tr_binary_is_stub(const tr_binary *binary G_GNUC_UNUSED, uint64_t address G_GNUC_UNUSED)
{
    return false;
}

tr_str tr_binary_code(const tr_binary *binary G_GNUC_UNUSED, uint64_t start G_GNUC_UNUSED,
                      size_t size_bytes G_GNUC_UNUSED)
{
    return tr_str_of("");
}

const char *tr_binary_import_at(tr_binary *binary G_GNUC_UNUSED, uint64_t address G_GNUC_UNUSED)
{
    return NULL;
}

int tr_binary_machine(const tr_binary *binary G_GNUC_UNUSED)
{
    return 0;
}

#endif
