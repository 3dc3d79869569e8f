#include <glib.h>

#if TR_HAVE_OTF2
#include "formats/trace/probe/stack.h"

enum {
    REGION_RECORD_BYTES = 4,
    SHORTEST_GAP_NS = 2000, /* that is given to a sample from another gap */
};

void tr_stack_init(tr_stack *s, tr_location_writer *out, tr_region_table *regions,
                   uint64_t start_ns)
{
    *s = (tr_stack){out,
                    regions,
                    .scopes = g_array_new(false, false, sizeof(tr_scope)),
                    .open = g_array_new(false, false, sizeof(OTF2_RegionRef)),
                    .nodes = g_array_new(false, false, sizeof(tr_node)),
                    .path = g_array_new(false, false, sizeof(tr_node)),
                    .gap_ns = start_ns,
                    .gap_start = TR_NO_NODE,
                    .gap_samples = g_array_new(false, false, sizeof(tr_node))};
    g_array_append_vals(s->scopes, &(tr_scope){.caller = TR_NO_NODE, .inside = TR_NO_NODE}, 1);
}

void tr_stack_clear(tr_stack *s)
{
    GArray *arrays[] = {s->scopes, s->open, s->nodes, s->path, s->gap_samples};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    tr_index_clear(&s->gap_kinds);
}

static void enter(tr_stack *s, uint64_t time_ns, OTF2_RegionRef region, tr_node node)
{
    TR_WRITE_SIZED(REGION_RECORD_BYTES, s->out, Enter, time_ns, region);
    g_array_append_val(s->open, region);
    g_array_append_val(s->nodes, node);
}

static void leave_down_to(tr_stack *s, uint64_t time_ns, guint depth)
{
    for (guint i = s->open->len; i-- > depth;)
        TR_WRITE_SIZED(REGION_RECORD_BYTES, s->out, Leave, time_ns,
                       g_array_index(s->open, OTF2_RegionRef, i));
    g_array_set_size(s->open, depth);
    g_array_set_size(s->nodes, depth);
}

/* Puts the thread into `node`. What that shares with the innermost scope is open already. */
static void move(tr_stack *s, uint64_t time_ns, tr_node node)
{
    const tr_scope *scope = tr_stack_innermost(s);
    const tr_tree *tree = s->regions->paths->tree;
    const tr_node *open = (const tr_node *)(void *)s->nodes->data;
    guint depth = s->nodes->len;
    if (node == (depth > scope->depth ? open[depth - 1] : scope->inside))
        return;
    g_array_set_size(s->path, 0);
    for (tr_node shared = tr_tree_common_ancestor(tree, node, scope->inside); node != shared;
         node = tree->parent[node])
        g_array_append_val(s->path, node);
    const tr_node *path = (const tr_node *)(void *)s->path->data;
    guint left = s->path->len, kept = scope->depth;
    for (; left > 0 && kept < depth && open[kept] == path[left - 1]; left--)
        kept++;
    leave_down_to(s, time_ns, kept);
    while (left-- > 0)
        enter(s, time_ns, tr_region_of_node(s->regions, path[left]), path[left]);
}

/* Inside a call or a wait, the stack is that of the library. */
static bool takes_samples(const tr_stack *s)
{
    tr_scope_kind kind = tr_stack_innermost(s)->kind;
    return kind != TR_SCOPE_CALL && kind != TR_SCOPE_WAIT && kind != TR_SCOPE_FORK;
}

void tr_stack_sample(tr_stack *s, uint64_t time_ns, tr_node node)
{
    if (!takes_samples(s))
        return;
    move(s, s->samples++ == 0 ? s->gap_ns : s->sample_ns / 2 + time_ns / 2, node);
    s->sample = node;
    s->sample_ns = time_ns;
}

static void end_gap(tr_stack *s, uint64_t time_ns, tr_node end)
{
    if (s->samples > 1 || !takes_samples(s))
        return;
    uint64_t length_ns = time_ns > s->gap_ns ? time_ns - s->gap_ns : 0;
    uint64_t key = tr_scramble(tr_pair_key(s->gap_start, end)) + g_bit_storage(length_ns);
    if (s->samples == 1) {
        uint32_t kind = tr_index_add(&s->gap_kinds, key);
        g_array_set_size(s->gap_samples, s->gap_kinds.count);
        g_array_index(s->gap_samples, tr_node, kind) = s->sample;
        return;
    }
    uint32_t kind =
        length_ns < SHORTEST_GAP_NS ? TR_NOT_INDEXED : tr_index_find(&s->gap_kinds, key);
    move(s, s->gap_ns,
         kind == TR_NOT_INDEXED
             ? tr_tree_common_ancestor(s->regions->paths->tree, s->gap_start, end)
             : g_array_index(s->gap_samples, tr_node, kind));
}

static void start_gap(tr_stack *s, uint64_t time_ns, tr_node node)
{
    s->gap_ns = time_ns;
    s->gap_start = node;
    s->samples = 0;
}

void tr_stack_arrive(tr_stack *s, uint64_t time_ns, tr_node node)
{
    end_gap(s, time_ns, node);
    move(s, time_ns, node);
    start_gap(s, time_ns, node);
}

void tr_stack_open(tr_stack *s, uint64_t time_ns, tr_scope scope, const OTF2_RegionRef *regions,
                   size_t count)
{
    tr_stack_arrive(s, time_ns, scope.caller);
    scope.outer_depth = s->open->len;
    if (scope.kind == TR_SCOPE_TEAM)
        TR_WRITE(s->out, ThreadTeamBegin, time_ns, scope.team);
    for (size_t i = 0; i < count; i++)
        enter(s, time_ns, regions[i], TR_NO_NODE);
    scope.depth = s->open->len;
    g_array_append_val(s->scopes, scope);
    start_gap(s, time_ns, scope.inside);
}

void tr_stack_close(tr_stack *s, uint64_t time_ns, guint place)
{
    end_gap(s, time_ns, tr_stack_innermost(s)->inside);
    while (s->scopes->len > place || tr_stack_innermost(s)->is_over) {
        tr_scope scope = *tr_stack_innermost(s);
        leave_down_to(s, time_ns, scope.outer_depth);
        start_gap(s, time_ns, scope.caller);
        if (scope.kind == TR_SCOPE_THREAD)
            break;
        if (scope.kind == TR_SCOPE_TEAM)
            TR_WRITE(s->out, ThreadTeamEnd, time_ns, scope.team);
        else if (scope.kind == TR_SCOPE_FORK)
            TR_WRITE(s->out, ThreadJoin, time_ns, OTF2_PARADIGM_OPENMP);
        g_array_set_size(s->scopes, s->scopes->len - 1);
    }
}
#endif
