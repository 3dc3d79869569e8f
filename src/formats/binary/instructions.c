/* Capstone's groups do not tell arithmetic from moves, so an instruction is judged by its text. */
#include "formats/binary/instructions.h"

#if TR_HAVE_CAPSTONE
#include <capstone.h>
#include <dlfcn.h>
#include <elf.h>

#define CAPSTONE_FUNCTIONS(X) X(open) X(close) X(malloc) X(free) X(disasm_iter)

/* Patterns for a mnemonic. */
typedef struct {
    const char *scalar, *vector, *branch;
} patterns;

#define X86_ARITHMETIC                                                                             \
    "v?(h?add|h?sub|addsub|mul|div|r?sqrt\\d*|rcp\\d*|min|max|dp|round|rndscale|fn?m(add|sub)+"    \
    "\\d*)"
static const patterns X86 = {
    "^(" X86_ARITHMETIC "s[sdh]|fi?(add|subr?|mul|divr?|sqrt)p?)$",
    "^(" X86_ARITHMETIC "p[sdh]|v?p(h?add|h?sub|mul|madd|min|max|avg|sad|dp)\\w+)$", "^j"};

#define ARM_ARITHMETIC                                                                             \
    "f(add|sub|n?mul|div|sqrt|n?ml[as]|n?madd|n?msub|min|max|abd|recp|rsqrt|cmla)"
static const patterns ARM = {"^" ARM_ARITHMETIC, "^(" ARM_ARITHMETIC "|[su]?(add|sub|mul|ml[as]))",
                             "^(b|b\\..*|[ct]bn?z)$"};

struct tr_decoder {
#define DECLARE(name) __typeof__(cs_##name) *(name);
    CAPSTONE_FUNCTIONS(DECLARE)
    csh handle;
    cs_insn *text;
    bool is_x86;
    GRegex *scalar, *vector, *branch;
};

static bool load_capstone(tr_decoder *d, G_GNUC_UNUSED GError **error)
{
#ifdef TR_LINKS_CAPSTONE
#define LOAD(name) d->name = cs_##name;
#else
#define LOAD(name) d->name = dlsym(library, "cs_" #name);
    void *library = dlopen("libcapstone.so." G_STRINGIFY(CS_API_MAJOR), RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return tr_fail(error, TR_ERROR_USAGE, "Capstone is missing: %s", dlerror());
#endif
    CAPSTONE_FUNCTIONS(LOAD)
    return true;
}

tr_decoder *tr_decoder_new(int machine, GError **error)
{
    if (machine != EM_X86_64 && machine != EM_AARCH64) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "only x86-64 and AArch64 are known");
        return NULL;
    }
    tr_decoder d = {.is_x86 = machine == EM_X86_64};
    if (!load_capstone(&d, error))
        return NULL;
    /* The second architecture, which changed its name in Capstone 6. */
    const cs_arch aarch64 = (cs_arch)(CS_ARCH_ARM + 1);
    if (d.open(d.is_x86 ? CS_ARCH_X86 : aarch64, d.is_x86 ? CS_MODE_64 : 0, &d.handle) != 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "Capstone was built without this processor");
        return NULL;
    }
    const patterns *p = d.is_x86 ? &X86 : &ARM;
    d.text = d.malloc(d.handle);
    d.scalar = g_regex_new(p->scalar, G_REGEX_RAW, 0, NULL);
    d.vector = g_regex_new(p->vector, G_REGEX_RAW, 0, NULL);
    d.branch = g_regex_new(p->branch, G_REGEX_RAW, 0, NULL);
    return g_memdup2(&d, sizeof d);
}

void tr_decoder_free(tr_decoder *decoder)
{
    decoder->free(decoder->text, 1);
    decoder->close(&decoder->handle);
    g_regex_unref(decoder->scalar);
    g_regex_unref(decoder->vector);
    g_regex_unref(decoder->branch);
    g_free(decoder);
}

/* By the registers. TR_MIX_SCALAR if there is no vector among them. */
static tr_instruction_kind width_of(const char *operands, bool is_x86)
{
    if (!is_x86)
        return *operands == 'z'   ? TR_MIX_VECTOR_SCALABLE
               : *operands == 'v' ? TR_MIX_VECTOR_128
                                  : TR_MIX_SCALAR;
    return strstr(operands, "zmm")   ? TR_MIX_VECTOR_512
           : strstr(operands, "ymm") ? TR_MIX_VECTOR_256
           : strstr(operands, "xmm") ? TR_MIX_VECTOR_128
                                     : TR_MIX_SCALAR;
}

static bool accesses_memory(const char *mnemonic, const char *operands, bool is_x86)
{
    if (!is_x86)
        return g_str_has_prefix(mnemonic, "ld") || g_str_has_prefix(mnemonic, "st");
    if (g_str_equal(mnemonic, "push") || g_str_equal(mnemonic, "pop"))
        return true;
    return strchr(operands, '[') && !g_str_equal(mnemonic, "lea") && !g_str_equal(mnemonic, "nop");
}

static tr_instruction classify(const tr_decoder *d, const cs_insn *text)
{
    tr_instruction instruction = {text->size, 1U << TR_MIX_DECODED};
    tr_instruction_kind width = width_of(text->op_str, d->is_x86);
    if (width != TR_MIX_SCALAR && g_regex_match(d->vector, text->mnemonic, 0, NULL))
        instruction.kinds |= 1U << width;
    else if (g_regex_match(d->scalar, text->mnemonic, 0, NULL))
        instruction.kinds |= 1U << TR_MIX_SCALAR;
    if (accesses_memory(text->mnemonic, text->op_str, d->is_x86))
        instruction.kinds |= 1U << TR_MIX_MEMORY;
    const char *last = d->is_x86 ? text->op_str : strrchr(text->op_str, '#');
    instruction.is_branch = last && g_regex_match(d->branch, text->mnemonic, 0, NULL);
    if (instruction.is_branch) {
        char *end = NULL;
        instruction.target = g_ascii_strtoull(last + !d->is_x86, &end, 0);
        instruction.is_branch = *end == '\0';
    }
    return instruction;
}

/* Capstone 4 lacks much of AVX-512. The size of such an instruction follows from its form: a prefix
 * of four bytes, the opcode, ModRM, perhaps SIB, a displacement and an immediate. 0 for others. */
static size_t evex_size(const uint8_t *code, size_t size)
{
    enum { PREFIX = 0x62, LONGEST = 12 };
    if (size < LONGEST || code[0] != PREFIX)
        return 0;
    unsigned map = code[1] & 7, opcode = code[4], mod = code[5] >> 6, base = code[5] & 7;
    bool has_sib = mod != 3 && base == 4;
    bool is_absolute = mod == 0 && (has_sib ? code[6] & 7 : base) == 5;
    bool has_immediate =
        map == 3 || (map == 1 && ((opcode >= 0x70 && opcode <= 0x73) || opcode == 0xC2 ||
                                  (opcode >= 0xC4 && opcode <= 0xC6)));
    return 6 + has_sib + (mod == 2 || is_absolute ? 4 : mod == 1) + has_immediate;
}

bool tr_decode(tr_decoder *decoder, tr_str *code, uint64_t address, tr_instruction *instruction)
{
    const uint8_t *at = (const uint8_t *)code->at;
    size_t size = code->size;
    if (size > 0 && decoder->disasm_iter(decoder->handle, &at, &size, &address, decoder->text))
        *instruction = classify(decoder, decoder->text);
    else if (decoder->is_x86)
        *instruction = (tr_instruction){evex_size((const uint8_t *)code->at, code->size)};
    else
        *instruction = (tr_instruction){code->size >= 4 ? 4 : 0};
    code->at += instruction->size_bytes;
    code->size -= instruction->size_bytes;
    return instruction->size_bytes > 0;
}

#else /* There is no decoder to pass to the other functions. */

tr_decoder *tr_decoder_new(int machine G_GNUC_UNUSED, GError **error)
{
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "this treering was built without Capstone");
    return NULL;
}

void tr_decoder_free(tr_decoder *decoder G_GNUC_UNUSED)
{
}

bool tr_decode(tr_decoder *decoder G_GNUC_UNUSED, tr_str *code G_GNUC_UNUSED,
               uint64_t address G_GNUC_UNUSED, tr_instruction *instruction G_GNUC_UNUSED)
{
    return false;
}

#endif
