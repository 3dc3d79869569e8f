/* What the sampler knows of the processor: its registers, and its call instructions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

/** The registers that unwinding follows. Compilers address a frame from the stack pointer, from the
 *  frame pointer or, if they realign the stack, from a third register. */
enum {
    SAMPLE_PC,
    SAMPLE_SP,
    SAMPLE_FP,
    SAMPLE_BASE,
#ifdef __aarch64__
    SAMPLE_LINK,
#endif
    SAMPLE_REGISTERS
};

typedef struct {
    uintptr_t at[SAMPLE_REGISTERS];
} sample_registers;

/** The bytes that `sample_follows_call` reads before an address. */
enum { SAMPLE_LONGEST_CALL = 8 };

#if defined(__x86_64__)

#define SAMPLE_ADDRESS_MASK UINTPTR_MAX

/** A call leaves its return address just below the caller's frame. */
#define SAMPLE_CALLS_PUSH true

static inline sample_registers sample_registers_of(const ucontext_t *context)
{
    const greg_t *saved = context->uc_mcontext.gregs;
    return (sample_registers){{saved[REG_RIP], saved[REG_RSP], saved[REG_RBP], saved[REG_RBX]}};
}

static inline __attribute__((always_inline)) void sample_read_registers(sample_registers *out)
{
    __asm__ volatile("movq %%rsp, 8(%0); movq %%rbp, 16(%0); movq %%rbx, 24(%0);"
                     "leaq 0(%%rip), %%rax; movq %%rax, (%0)"
                     :
                     : "D"(out)
                     : "rax", "memory");
}

/** `callee` is 0 unless the instruction names its target. */
static inline bool sample_follows_call(const uint8_t *after, uintptr_t *callee)
{
    enum { DIRECT = 0xE8, INDIRECT = 0xFF, CALL_FIELD = 2 };
    *callee = 0;
    if (after[-5] == DIRECT) {
        int32_t distance;
        memcpy(&distance, after - 4, sizeof distance);
        *callee = (uintptr_t)after + distance;
        return true;
    }
    for (int length = 2; length < SAMPLE_LONGEST_CALL; length++)
        if (after[-length] == INDIRECT && (after[1 - length] >> 3 & 7) == CALL_FIELD)
            return true;
    return false;
}

/** Whether these 8 bytes start an entry of the procedure linkage table. */
static inline bool sample_is_stub(const uint8_t *code)
{
    code += memcmp(code, "\xF3\x0F\x1E\xFA", 4) == 0 ? 4 : 0; /* endbr64 */
    code += *code == 0xF2;                                    /* bnd */
    return code[0] == 0xFF && code[1] == 0x25;
}

#elif defined(__aarch64__)

/** The bits above may sign a return address. */
#define SAMPLE_ADDRESS_MASK (((uintptr_t)1 << 48) - 1)

#define SAMPLE_CALLS_PUSH false

static inline sample_registers sample_registers_of(const ucontext_t *context)
{
    const mcontext_t *saved = &context->uc_mcontext;
    return (sample_registers){
        {saved->pc, saved->sp, saved->regs[29], saved->regs[19], saved->regs[30]}};
}

static inline __attribute__((always_inline)) void sample_read_registers(sample_registers *out)
{
    __asm__ volatile("adr x9, .; mov x10, sp; stp x9, x10, [%0];"
                     "stp x29, x19, [%0, 16]; str x30, [%0, 32]"
                     :
                     : "r"(out)
                     : "x9", "x10", "memory");
}

static inline bool sample_follows_call(const uint8_t *after, uintptr_t *callee)
{
    uint32_t word;
    memcpy(&word, after - 4, sizeof word);
    *callee = 0;
    return (word & 0xFC000000) == 0x94000000 || (word & 0xFEFFF000) == 0xD63F0000; /* bl, blr */
}

static inline bool sample_is_stub(const uint8_t *code)
{
    (void)code;
    return false;
}

#endif
