#include "modules/sample/nodes.h"

#include <inttypes.h>

#include "modules/sample/memory.h"

enum { BUCKET_BITS = 14, LONGEST_REST_NS = 50000000 };

static sample_node *_Atomic *buckets;
static atomic_uint_least64_t crowded_out;
static atomic_bool has_opened;
static size_t named_count;

void sample_nodes_start(void)
{
    sample_arena_clear(&sample_node_arena);
    sample_arena_clear(&sample_thread_arena);
    buckets = sample_allocate(&sample_thread_arena, sizeof *buckets << BUCKET_BITS);
    crowded_out = 0;
    has_opened = false;
    named_count = 0;
    sample_images_forget_names();
}

static sample_node *add_node(sample_node *parent, int thread, sample_kind kind, const void *key)
{
    sample_scope *scope =
        kind >= SAMPLE_THREAD ? sample_allocate(&sample_thread_arena, sizeof *scope) : NULL;
    sample_node *node =
        scope || kind < SAMPLE_THREAD ? sample_allocate(&sample_node_arena, sizeof *node) : NULL;
    if (!node) {
        crowded_out++;
        return NULL;
    }
    if (scope)
        scope->node = node;
    if (kind > SAMPLE_THREAD)
        has_opened = true;
    node->parent = parent;
    node->key = key;
    node->scope = scope;
    node->thread = (uint16_t)thread;
    node->kind = (uint8_t)kind;
    return node;
}

sample_node *sample_child(sample_node *parent, int thread, sample_kind kind, const void *key)
{
    uint64_t hash = (uintptr_t)parent * 31 + (uintptr_t)key + (unsigned)thread;
    sample_node *_Atomic *bucket = &buckets[sample_hash(hash, BUCKET_BITS)];
    sample_node *node = *bucket;
    for (; node; node = node->next)
        if (node->parent == parent && node->key == key && node->thread == thread &&
            node->kind == kind)
            return node;
    if (!(node = add_node(parent, thread, kind, key)))
        return NULL;
    node->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &node->next, node))
        continue;
    return node;
}

sample_node *sample_add_stack(sample_node *top, const sample_stack *stack)
{
    sample_node *node = top,
                *next = stack->is_whole ? top : sample_child(top, top->thread, SAMPLE_LOST, NULL);
    for (size_t i = stack->count; next && i-- > 0;) {
        node = next;
        next = sample_child(node, top->thread, SAMPLE_FRAME, stack->frames[i]);
    }
    return next ? next : node;
}

static size_t depth_below(const sample_node *node, const sample_node *top)
{
    size_t depth = 0;
    for (; node != top; node = node->parent)
        depth++;
    return depth;
}

static bool share_function(const sample_node *a, const sample_node *b)
{
    const sample_code *one = a->key, *other = b->key;
    return a->kind == SAMPLE_FRAME && b->kind == SAMPLE_FRAME && a->parent == b->parent &&
           one->rule.function == other->rule.function;
}

/* A frame of the innermost function that both samples were in. */
static sample_node *common_caller(sample_node *top, sample_node *before, sample_node *after)
{
    size_t depth_before = depth_below(before, top), depth_after = depth_below(after, top);
    for (; depth_before > depth_after; depth_before--)
        before = before->parent;
    for (; depth_after > depth_before; depth_after--)
        after = after->parent;
    while (before != after && !share_function(before, after)) {
        before = before->parent;
        after = after->parent;
    }
    return after;
}

/* A thread is preempted where it runs, which is as likely the last sample's place as this one's.
 * Where it blocked, outside all wrappers, is some function that was running before and after. In a
 * parallel region it blocks at barriers, and that stays with the scope. */
void sample_claim(sample_scope *scope, sample_node *sample)
{
    sample_node *top = scope->node;
    sample->running_ns += scope->running_ns;
    uint64_t earlier_ns = scope->last_sample ? scope->preempted_ns / 2 : 0;
    if (earlier_ns > 0)
        scope->last_sample->absent_ns += earlier_ns;
    sample->absent_ns += scope->preempted_ns - earlier_ns;
    if (scope->blocked_ns > 0) {
        bool stays = top->kind == SAMPLE_TEAM || top->kind == SAMPLE_WORKER || !scope->last_place;
        (stays ? top : common_caller(top, scope->last_place, sample))->absent_ns +=
            scope->blocked_ns;
    }
    scope->running_ns = scope->preempted_ns = scope->blocked_ns = 0;
    scope->last_sample = scope->last_place = sample;
}

bool sample_nodes_have_opened(void)
{
    return has_opened;
}

uint32_t sample_node_id(const sample_node *node)
{
    return node ? (uint32_t)(node - (const sample_node *)(void *)sample_node_arena.start) + 1 : 0;
}

sample_node *sample_node_of(uint32_t id)
{
    return id > 0 ? (sample_node *)(void *)sample_node_arena.start + (id - 1) : NULL;
}

static void write_node(const sample_node *node)
{
    static const char *const WORDS[] = {
        [SAMPLE_FRAME] = "frame",   [SAMPLE_LOST] = "lost",    [SAMPLE_THREAD] = "thread",
        [SAMPLE_REGION] = "region", [SAMPLE_CALL] = "call",    [SAMPLE_WAIT] = "call",
        [SAMPLE_TEAM] = "team",     [SAMPLE_WORKER] = "worker"};
    const sample_scope *scope = node->scope;
    const sample_code *code = node->key;
    probe_print("%s %u %u %u %" PRIu64 " %" PRIu64, WORDS[node->kind], sample_node_id(node),
                sample_node_id(node->parent), node->thread, node->running_ns, node->absent_ns);
    if (node->kind == SAMPLE_FRAME) {
        uintptr_t function = code->rule.function ? code->rule.function - code->image->bias : 0;
        probe_print(" %u %" PRIuPTR " %" PRIuPTR " %u\n", code->image->id,
                    code->address - code->image->bias, function, code->rule.function_bytes);
    } else if (node->key) {
        probe_print(" %" PRIu64 " %" PRIu64 " %.0f %.0f %u ", scope->calls, scope->sums.bytes,
                    scope->sums.work.flops, scope->sums.work.traffic_bytes,
                    sample_node_id(scope->end));
        probe_print_last(node->key);
    } else if (node->kind == SAMPLE_THREAD) {
        probe_print(" %u\n", sample_node_id(scope->end));
    } else {
        probe_print("\n");
    }
    if (node->counts[0] > 0)
        probe_print("counts %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", node->counts[0],
                    node->counts[1], node->counts[2]);
}

/* No sample follows to claim the rest. A little of it belongs to the last place. */
static void hand_out_rest(sample_scope *scope)
{
    sample_node *top = scope->node, *heir = scope->last_place;
    if (scope->running_ns > LONGEST_REST_NS && !sample_is_call(scope))
        heir = sample_child(top, top->thread, SAMPLE_LOST, NULL);
    scope->last_place = NULL;
    sample_claim(scope, heir ? heir : top);
}

static sample_node *end_of_nodes(void)
{
    const sample_arena *arena = &sample_node_arena;
    size_t used = arena->used < arena->capacity ? arena->used : arena->capacity;
    return (sample_node *)(void *)arena->start + used / sizeof(sample_node);
}

void sample_nodes_write(void)
{
    sample_node *first = (void *)sample_node_arena.start;
    for (const sample_node *node = first, *end = end_of_nodes(); node < end; node++)
        if (node->kind >= SAMPLE_THREAD)
            hand_out_rest(node->scope);
    for (const sample_node *node = first, *end = end_of_nodes(); node < end; node++)
        if (node->kind != SAMPLE_UNFINISHED)
            write_node(node);
    probe_print("crowded %" PRIu64 "\n", (uint64_t)crowded_out);
}

void sample_nodes_write_names(bool is_last)
{
    const sample_node *first = (void *)sample_node_arena.start, *end = end_of_nodes();
    for (const sample_node *node = first + named_count; node < end; node++, named_count++) {
        sample_kind kind = node->kind;
        if (kind == SAMPLE_UNFINISHED && !is_last)
            return;
        if (kind == SAMPLE_FRAME)
            sample_image_write_name(((const sample_code *)node->key)->image);
        if (kind != SAMPLE_UNFINISHED)
            write_node(node);
    }
    for (const sample_node *node = first; is_last && node < end; node++)
        if (node->kind >= SAMPLE_THREAD && node->scope->end)
            probe_print("ended %u %u\n", sample_node_id(node), sample_node_id(node->scope->end));
}
