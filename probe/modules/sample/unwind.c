#include "modules/sample/unwind.h"

#include <stdlib.h>

#include "modules/sample/memory.h"

enum {
    MAX_STEPS = 4000,        /* for one sample, which bounds its cost */
    SEARCH_BYTES = 64 << 10, /* BLAS kernels keep buffers of up to 32 KiB in their frames */
    BOTTOM_BYTES = 256,      /* the entry points of the loader and of the program differ a little */
    LONGEST_FUNCTION = 128 << 10,
};

typedef struct {
    sample_stack *stack;
    uintptr_t page; /* the last one that was found readable */
    size_t steps;
    bool is_guessing, is_unknown;
} walk;

typedef struct {
    sample_registers registers;
    const sample_code *code;
} frame;

static inline bool load(walk *w, uintptr_t address, uintptr_t *value)
{
    uintptr_t page = address / SAMPLE_PAGE_BYTES;
    if (address % sizeof *value != 0 || (page != w->page && !sample_is_readable(address)))
        return false;
    w->page = page;
    *value = *(const uintptr_t *)address;
    return true;
}

/* 0 if it is not known. `from` gets the address of the last load. */
static inline uintptr_t evaluate(walk *w, const sample_term *term, const sample_registers *known,
                                 uintptr_t *from)
{
    if (term->base == SAMPLE_UNKNOWN)
        return 0;
    uintptr_t value = known->at[term->base] + term->offset[0];
    for (int i = 1; i <= term->loads; i++) {
        *from = value;
        if (!load(w, value, &value))
            return 0;
        value += term->offset[i];
    }
    return value;
}

static inline void add_frame(sample_stack *stack, const sample_code *code)
{
    bool repeats = stack->count > 0 && stack->frames[stack->count - 1] == code;
    if (!repeats && !code->is_probe && code->rule.kind != SAMPLE_OUTERMOST &&
        code->rule.kind != SAMPLE_SIGNALLED)
        stack->frames[stack->count++] = code;
}

static inline void add_slot(sample_stack *stack, uintptr_t at, uintptr_t value)
{
    if (stack->slot_count < SAMPLE_MAX_SLOTS)
        stack->slots[stack->slot_count] = (sample_slot){(const uintptr_t *)at, value};
    stack->slot_count++;
}

static inline bool has_room(const walk *w)
{
    return w->steps < MAX_STEPS && w->stack->count < SAMPLE_MAX_FRAMES && !w->is_unknown;
}

/* Moves `f` to its caller, if the rule leads to a believable one. */
static inline bool step(walk *w, frame *f)
{
    const sample_rule *rule = &f->code->rule;
    sample_registers next;
    uintptr_t from[SAMPLE_REGISTERS] = {0};
    for (int i = 0; i < SAMPLE_REGISTERS; i++)
        next.at[i] = evaluate(w, &rule->caller[i], &f->registers, &from[i]);
    bool was_called = rule->kind == SAMPLE_CALLED;
    uintptr_t address = (next.at[SAMPLE_PC] & SAMPLE_ADDRESS_MASK) - was_called;
    if (next.at[SAMPLE_PC] == 0 || (was_called && next.at[SAMPLE_SP] < f->registers.at[SAMPLE_SP]))
        return false;
    const sample_code *code = address == f->code->address
                                  ? f->code
                                  : sample_code_at(address, w->is_guessing, &w->is_unknown);
    if (!code || (was_called && !code->ends_call && code->rule.kind != SAMPLE_SIGNALLED))
        return false;
    if (from[SAMPLE_PC])
        add_slot(w->stack, from[SAMPLE_PC], next.at[SAMPLE_PC]);
    *f = (frame){next, code};
    return true;
}

/* Adds `f` and its callers. If it returns false, `f` is the last one that was found. */
static bool follow(walk *w, frame *f)
{
    for (; has_room(w); w->steps++) {
        add_frame(w->stack, f->code);
        if (f->code->is_probe && f->registers.at[SAMPLE_SP] < w->stack->probe_frame)
            w->stack->probe_frame = f->registers.at[SAMPLE_SP];
        if (f->code->rule.kind == SAMPLE_OUTERMOST)
            return true;
        if (f->code->rule.kind == SAMPLE_NO_RULE || !step(w, f))
            break;
    }
    return false;
}

/* Whether the caller's instruction names the lost function. */
static bool names_callee(walk *w, const sample_code *caller, const sample_code *lost)
{
    if (caller->callee == 0 || lost->rule.function != 0)
        return caller->callee != 0 && caller->callee == lost->rule.function;
    const sample_code *start = lost->address - caller->callee < LONGEST_FUNCTION
                                   ? sample_code_at(caller->callee, true, &w->is_unknown)
                                   : NULL;
    return start && start->rule.function == 0;
}

/* The lost frame may still hold return addresses from earlier calls and signals. Most of those are
 * in libc, which calls no such code. */
static bool may_call_through_pointer(const sample_code *caller)
{
    return caller->callee == 0 && !caller->is_probe &&
           caller->image != sample_image_at((uintptr_t)abort);
}

/* Keeps the frames only if the rules lead all the way from `caller`. */
static bool try_caller(walk *w, frame caller, uintptr_t slot)
{
    sample_stack *stack = w->stack;
    size_t count = stack->count, slot_count = stack->slot_count;
    add_slot(stack, slot, caller.code->address + 1);
    if (follow(w, &caller) && caller.registers.at[SAMPLE_SP] + BOTTOM_BYTES >= stack->bottom)
        return true;
    stack->count = count;
    stack->slot_count = slot_count;
    return false;
}

/* Hand-written and generated code often has no rules, or wrong ones; OpenBLAS's kernels do. Its
 * caller is then the nearest return address on the stack from which the rules lead all the way.
 * That one's frame pointer is either unchanged, or was saved right below the address. */
static bool search(walk *w, const frame *lost, bool by_name)
{
    w->is_guessing = true;
    uintptr_t start = lost->registers.at[SAMPLE_SP], word = 0, below = 0;
    for (uintptr_t at = start; at < start + SEARCH_BYTES && has_room(w) && load(w, at, &word);
         at += sizeof word, below = word) {
        if (!sample_image_at(word - 1))
            continue;
        frame caller = {lost->registers, sample_code_at(word - 1, true, &w->is_unknown)};
        if (!caller.code || !caller.code->ends_call ||
            !(by_name ? names_callee(w, caller.code, lost->code)
                      : may_call_through_pointer(caller.code)))
            continue;
        caller.registers.at[SAMPLE_SP] = at + sizeof word;
        if (try_caller(w, caller, at))
            return true;
        caller.registers.at[SAMPLE_FP] = below;
        if (below > at && try_caller(w, caller, at))
            return true;
    }
    return false;
}

bool sample_unwind(const sample_registers *registers, sample_stack *stack)
{
    walk w = {stack, .page = UINTPTR_MAX};
    frame f = {*registers, sample_code_at(registers->at[SAMPLE_PC], false, &w.is_unknown)};
    stack->count = stack->slot_count = 0;
    stack->probe_frame = UINTPTR_MAX;
    stack->is_whole = f.code && follow(&w, &f);
    if (stack->is_whole && stack->bottom == 0)
        stack->bottom = f.registers.at[SAMPLE_SP];
    if (f.code && !stack->is_whole && SAMPLE_CALLS_PUSH)
        stack->is_whole = search(&w, &f, true) || search(&w, &f, false);
    return f.code && !w.is_unknown;
}
