#include "modules/sample/sites.h"

#include "modules/sample/memory.h"

struct sample_site {
    const sample_node *top;
    const char *name;
    uintptr_t stack_pointer;
    sample_node *node;
    size_t count;
    sample_slot slots[SAMPLE_MAX_SLOTS];
};

void sample_sites_start(sample_sites *sites)
{
    sample_registers registers;
    sample_read_registers(&registers);
    sites->stack.bottom = 0;
    sample_unwind(&registers, &sites->stack);
}

__attribute__((noinline)) sample_node *sample_stack_here(sample_sites *sites, sample_node *top)
{
    sample_registers registers;
    sample_read_registers(&registers);
    if (!sample_unwind(&registers, &sites->stack))
        sites->stack.slot_count = SIZE_MAX; /* next time it may work */
    return sample_add_stack(top, &sites->stack);
}

/* From the inside out, so each slot that is read lies in a frame that is known to be there. */
static inline bool is_on_stack(const sample_site *site)
{
    for (const sample_slot *slot = site->slots; slot < site->slots + site->count; slot++)
        if (*slot->at != slot->value)
            return false;
    return true;
}

static inline void move_to_front(sample_site **set, size_t place)
{
    sample_site *site = set[place];
    for (; place > 0; place--)
        set[place] = set[place - 1];
    set[0] = site;
}

/* Slots below `stack_pointer` are the unwinder's own. */
static void remember(sample_site **set, const sample_stack *stack, const sample_node *top,
                     sample_node *node, uintptr_t stack_pointer)
{
    sample_site **last = &set[SAMPLE_SITES_IN_SET - 1];
    if (!*last && !(*last = sample_allocate(&sample_thread_arena, sizeof **last)))
        return;
    sample_site *site = *last;
    site->top = top;
    site->name = node->key;
    site->stack_pointer = stack_pointer;
    site->node = node;
    site->count = 0;
    for (size_t i = 0; i < stack->slot_count; i++)
        if ((uintptr_t)stack->slots[i].at >= stack_pointer)
            site->slots[site->count++] = stack->slots[i];
    move_to_front(set, SAMPLE_SITES_IN_SET - 1);
}

__attribute__((noinline)) sample_node *sample_node_here(sample_sites *sites, sample_node *top,
                                                        sample_kind kind, const char *name)
{
    uintptr_t stack_pointer = (uintptr_t)__builtin_frame_address(0);
    uint64_t hash = (uintptr_t)top * 31 + (uintptr_t)name + stack_pointer * 17;
    sample_site **set = sites->sets[sample_hash(hash, SAMPLE_SITE_SET_BITS)];
    for (size_t i = 0; i < SAMPLE_SITES_IN_SET && set[i]; i++) {
        const sample_site *site = set[i];
        if (site->stack_pointer == stack_pointer && site->top == top && site->name == name &&
            is_on_stack(site)) {
            move_to_front(set, i);
            return site->node;
        }
    }
    sample_node *node = sample_child(sample_stack_here(sites, top), top->thread, kind, name);
    if (node && sites->stack.slot_count <= SAMPLE_MAX_SLOTS)
        remember(set, &sites->stack, top, node, stack_pointer);
    return node;
}
