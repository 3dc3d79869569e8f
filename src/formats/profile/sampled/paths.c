#include "formats/profile/sampled/paths.h"

#include "base/regex.h"
#include "base/text.h"
#include "data/profile/activity.h"

/* Where a raw node is, once its names are known. */
typedef struct {
    uint32_t scope, place;
    tr_node stack; /* in `stacks` */
    tr_node node;  /* in `tree` */

    tr_owner inside;   /* the owner of the last frames */
    const char *entry; /* of OpenMP's or MPI's frames, the first; NULL if it has no name */
    bool has_entered;  /* the thread has got from its entry point to code that counts */
    bool awaits_main;
    bool is_idle; /* a worker outside the program's code */

    /* Of a scope. */
    tr_node base;   /* the stack that this thread's own stacks continue */
    tr_node anchor; /* the stack of the function that it hangs below */

    uint32_t team;  /* the outermost parallel region that its thread has open; or TR_NO_RAW_NODE */
    double total_s; /* of its thread, in and below it */
} position;

typedef struct {
    tr_paths *paths;
    const tr_sample_section *section;
    const tr_raw_node *raw;
    position *at;
    GArray *values, *spots;
    GError *error;
    GHashTable *team_nodes; /* by team: the set of nodes at which its opener spent time */
} resolver;

tr_paths tr_paths_new(void)
{
    return (tr_paths){tr_places_new(), tr_tree_new(), tr_tree_new(), g_hash_table_new(NULL, NULL)};
}

void tr_paths_clear(tr_paths *paths)
{
    tr_places_free(paths->places);
    tr_tree_free(paths->tree);
    tr_tree_free(paths->stacks);
    g_hash_table_unref(paths->regions);
}

static tr_node child_of(resolver *r, tr_tree *tree, tr_node parent, const char *name)
{
    return tr_tree_child(tree, parent, tr_str_of(name), r->error ? NULL : &r->error);
}

static bool is_named(const tr_tree *tree, tr_node node, const char *name)
{
    return node != TR_NO_NODE && g_str_equal(tree->name[node], name);
}

static size_t length_of(const tr_tree *tree, tr_node node)
{
    return node == TR_NO_NODE ? 0 : tree->depth[node] + 1;
}

/* First pass: the stacks of functions. */

static void push_function(resolver *r, position *p, const char *name, tr_origin origin)
{
    tr_tree *stacks = r->paths->stacks;
    if (!*name || is_named(stacks, p->stack, name))
        return;
    size_t count = stacks->count;
    p->stack = child_of(r, stacks, p->stack, name);
    if (stacks->count > count)
        tr_tree_set_origin(stacks, p->stack, origin);
}

/* MPI is opaque. Out of the other libraries, only a call of the program's own code shows. */
static bool is_hidden(tr_owner inside, tr_owner owner)
{
    return owner == TR_OWNER_NOBODY || inside == TR_OWNER_MPI ||
           (owner == inside && owner != TR_OWNER_PROGRAM) ||
           (inside == TR_OWNER_OPENMP && owner == TR_OWNER_SYSTEM);
}

/* `caller` may be NULL. A function of the system is called what its caller calls it, with and
 * without the system's debug packages. */
static void enter_frame(resolver *r, position *p, const tr_place *place, const tr_place *caller)
{
    const char *name = place->frames[0].function;
    if (is_hidden(p->inside, place->owner))
        return;
    if (place->owner == TR_OWNER_OPENMP || place->owner == TR_OWNER_MPI) {
        p->inside = place->owner;
        p->entry = place->has_symbol ? name : NULL;
        return;
    }
    if (!p->has_entered && place->owner == TR_OWNER_SYSTEM) {
        p->awaits_main = g_str_equal(name, "__libc_start_main") ||
                         (p->awaits_main && !g_str_equal(name, "exit"));
        return;
    }
    if (p->awaits_main && !place->has_symbol && place->function > 0)
        name = "main";
    const char *imported = place->owner == TR_OWNER_SYSTEM && caller && caller->binary
                               ? tr_binary_import_at(caller->binary, caller->address)
                               : NULL;
    name = imported ? imported : name;
    p->inside = place->owner;
    p->has_entered = true;
    p->awaits_main = p->is_idle = false;
    for (size_t i = 0; i < place->frame_count; i++)
        push_function(r, p, i == 0 ? name : place->frames[i].function,
                      (tr_origin){place->module, place->frames[i].file});
}

static void find_stack(resolver *r, uint32_t index)
{
    const tr_raw_node *raw = &r->raw[index];
    position *p = &r->at[index];
    *p = raw->parent == TR_NO_RAW_NODE ? (position){.stack = TR_NO_NODE} : r->at[raw->parent];
    if (raw->kind >= TR_RAW_THREAD) {
        bool starts_thread = raw->kind == TR_RAW_THREAD || raw->kind == TR_RAW_WORKER;
        p->base = raw->kind == TR_RAW_THREAD ? TR_NO_NODE
                  : starts_thread            ? p->stack
                                             : r->at[p->scope].base;
        p->is_idle =
            starts_thread ? raw->kind == TR_RAW_WORKER || p->inside == TR_OWNER_OPENMP : p->is_idle;
        p->scope = index;
        return;
    }
    if (raw->parent == p->scope)
        *p = (position){.scope = p->scope, .stack = p->base, .is_idle = p->is_idle};
    if (raw->kind == TR_RAW_LOST) {
        push_function(r, p, TR_UNKNOWN_CALLERS, (tr_origin){0});
        p->has_entered = true;
        return;
    }
    tr_places *places = r->paths->places;
    const tr_place *caller =
        r->raw[raw->parent].kind == TR_RAW_FRAME ? tr_places_at(places, p->place) : NULL;
    p->place = tr_places_add(places, raw);
    enter_frame(r, p, tr_places_at(places, p->place), caller);
}

/* Second pass: the nodes. */

/* The node for `stack`, given that for `known`, which is one of its ancestors. What a stack shares
 * with its scope's anchor is above the scope already. */
static tr_node extend(resolver *r, const position *scope, tr_node known, tr_node node,
                      tr_node stack)
{
    const tr_tree *stacks = r->paths->stacks;
    for (size_t length = length_of(stacks, known); length < length_of(stacks, stack); length++) {
        tr_node next = stack;
        while (stacks->depth[next] > length)
            next = stacks->parent[next];
        bool is_above =
            node == scope->node && tr_tree_common_ancestor(stacks, next, scope->anchor) == next;
        if (!is_above && !is_named(r->paths->tree, node, stacks->name[next]))
            node = tr_tree_adopt(r->paths->tree, node, stacks, next, r->error ? NULL : &r->error);
    }
    return node;
}

static void place_region(resolver *r, const tr_raw_node *raw, position *p)
{
    const tr_tree *stacks = r->paths->stacks;
    tr_node outer = r->at[r->at[raw->parent].scope].node;
    uint32_t end = tr_sample_section_find(r->section, raw->end_id);
    if (end != TR_NO_RAW_NODE)
        p->anchor = tr_tree_common_ancestor(stacks, p->stack, r->at[end].stack);
    for (size_t steps = length_of(stacks, p->stack) - length_of(stacks, p->anchor);
         steps > 0 && p->node != outer && p->node != TR_NO_NODE; steps--)
        p->node = r->paths->tree->parent[p->node];
    if (p->node == outer || !is_named(r->paths->tree, p->node, raw->name))
        p->node = child_of(r, r->paths->tree, p->node, raw->name);
    g_hash_table_add(r->paths->regions, GUINT_TO_POINTER(p->node));
}

/* A thread that outlives its creator's function, as a pool's does, belongs to the outermost one. */
static void place_thread(resolver *r, uint32_t index, position *p)
{
    const tr_tree *tree = r->paths->tree;
    uint32_t end = tr_sample_section_find(r->section, r->raw[index].end_id);
    bool is_placed = end != TR_NO_RAW_NODE && (end < index || r->raw[end].thread == 0);
    tr_node shared =
        is_placed ? tr_tree_common_ancestor(tree, p->node, r->at[end].node) : TR_NO_NODE;
    while (p->node != shared && tree->parent[p->node] != TR_NO_NODE)
        p->node = tree->parent[p->node];
    p->anchor = TR_NO_NODE;
}

static void find_node(resolver *r, uint32_t index)
{
    const tr_raw_node *raw = &r->raw[index];
    position *p = r->at + index;
    p->anchor = p->stack;
    p->node = TR_NO_NODE;
    p->team = TR_NO_RAW_NODE;
    if (raw->parent == TR_NO_RAW_NODE)
        return;
    const position *parent = &r->at[raw->parent];
    p->node = parent->node;
    p->team = r->raw[raw->parent].thread == raw->thread ? parent->team : TR_NO_RAW_NODE;
    if (raw->kind == TR_RAW_TEAM && p->team == TR_NO_RAW_NODE)
        p->team = index;
    if (raw->kind == TR_RAW_REGION)
        place_region(r, raw, p);
    else if (raw->kind == TR_RAW_THREAD && raw->thread != 0)
        place_thread(r, index, p);
    else if (raw->kind < TR_RAW_THREAD)
        p->node = extend(r, &r->at[p->scope],
                         raw->parent == p->scope ? parent->base : parent->stack, p->node, p->stack);
}

/* Third pass: the values. */

static void add_value(resolver *r, tr_node node, uint32_t thread, int metric, double value)
{
    if (value > 0 && node != TR_NO_NODE)
        g_array_append_vals(
            r->values, &(tr_sampled_value){node, (uint16_t)thread, (uint16_t)metric, value}, 1);
}

static void add_time(resolver *r, tr_node node, const tr_raw_node *raw, const position *p,
                     double seconds)
{
    add_value(r, node, raw->thread, TR_SAMPLED_TIME, seconds);
    if (p->team == TR_NO_RAW_NODE || node == TR_NO_NODE)
        return;
    GHashTable *nodes = g_hash_table_lookup(r->team_nodes, GUINT_TO_POINTER(p->team));
    if (!nodes)
        g_hash_table_insert(r->team_nodes, GUINT_TO_POINTER(p->team),
                            nodes = g_hash_table_new(NULL, NULL));
    g_hash_table_add(nodes, GUINT_TO_POINTER(node));
}

/* "PMPI_Comm_rank", "ompi_comm_rank_f" and "mpi_comm_rank" are all MPI_Comm_rank. */
static const char *mpi_name(const char *entry)
{
    static GRegex *cache;
    const GRegex *regex =
        tr_regex_once(&cache, "^[po]?mpi_(\\w+?)(_f|_f08|_f08ts)?$", G_REGEX_CASELESS);
    g_autoptr(GMatchInfo) match = NULL;
    if (!entry || !g_regex_match(regex, entry, 0, &match))
        return TR_INSIDE_MPI;
    g_autofree char *stem = g_match_info_fetch(match, 1);
    g_autofree char *name = g_strdup_printf("MPI_%c%s", g_ascii_toupper(*stem), stem + 1);
    return g_intern_string(name);
}

/* The name of a last region for what the thread does here, or NULL if it runs the node's own code.
 */
static const char *leaf_of(const resolver *r, const tr_raw_node *raw, const position *p)
{
    static GRegex *hands_out_work;
    if (raw->kind == TR_RAW_CALL && (p->inside != TR_OWNER_OPENMP || strchr(raw->name, ' ') ||
                                     g_str_has_prefix(raw->name, "MPI_")))
        return raw->name;
    if (raw->kind >= TR_RAW_THREAD && raw->kind != TR_RAW_CALL)
        return NULL;
    if (p->inside == TR_OWNER_MPI)
        return mpi_name(p->entry);
    if (p->inside != TR_OWNER_OPENMP)
        return raw->kind == TR_RAW_FRAME && tr_places_at(r->paths->places, p->place)->spins
                   ? TR_SPINNING
                   : NULL;
    return p->entry &&
                   tr_text_matches(&hands_out_work,
                                   "^(omp_(get|in)_|GOMP_(loop_.*_(start|next)|task|taskloop)$|"
                                   "__kmpc_(dispatch|for_static|global_thread|omp_task(_alloc)?$))",
                                   p->entry)
               ? p->entry
               : TR_WAITING_FOR_THREADS;
}

static void add_values(resolver *r, const tr_raw_node *raw, position *p)
{
    if (p->is_idle || (raw->running_s + raw->absent_s + raw->calls == 0 && raw->counts[0] == 0))
        return;
    p->total_s += raw->running_s + raw->absent_s;
    tr_tree *tree = r->paths->tree;
    const char *leaf = leaf_of(r, raw, p);
    tr_node node = leaf ? child_of(r, tree, p->node, leaf) : p->node;
    if (node == TR_NO_NODE && raw->running_s > 0)
        node = child_of(r, tree, TR_NO_NODE, TR_START_AND_EXIT);
    add_time(r, node, raw, p, raw->running_s + (leaf ? raw->absent_s : 0));
    if (!leaf && raw->absent_s > 0) {
        const char *name = raw->kind == TR_RAW_TEAM ? TR_WAITING_FOR_THREADS : TR_NOT_RUNNING;
        add_time(r, child_of(r, tree, node, name), raw, p, raw->absent_s);
    }
    if (raw->kind == TR_RAW_REGION || (leaf && leaf == raw->name)) {
        const double sums[] = {raw->calls, raw->bytes, raw->flops, raw->traffic_bytes};
        for (int i = 0; i < (int)G_N_ELEMENTS(sums); i++)
            add_value(r, node, raw->thread, TR_SAMPLED_CALLS + i, sums[i]);
    }
    for (int i = 0; i < TR_SAMPLE_COUNTERS; i++)
        add_value(r, node, raw->thread, TR_SAMPLED_FIRST_COUNTER + i, raw->counts[i]);
    if (raw->kind == TR_RAW_FRAME && !leaf && raw->running_s > 0 && p->stack != TR_NO_NODE)
        g_array_append_vals(r->spots, &(tr_sampled_spot){p->place, p->stack, (float)raw->running_s},
                            1);
}

/* Where only the opener of a parallel region spent time in it, a worker gets 0. Otherwise that time
 * would pass for a serial part, for which the worker is taken to wait (data/profile/ranks.h). */
static void add_workers_zeros(resolver *r, const tr_raw_node *worker)
{
    GHashTable *nodes = g_hash_table_lookup(r->team_nodes, GUINT_TO_POINTER(worker->parent));
    g_autoptr(GList) list = nodes ? g_hash_table_get_keys(nodes) : NULL;
    for (const GList *node = list; node; node = node->next) {
        tr_sampled_value zero = {GPOINTER_TO_UINT(node->data), (uint16_t)worker->thread,
                                 TR_SAMPLED_TIME};
        g_array_append_val(r->values, zero);
    }
}

/* A worker cannot tell when a parallel region ends, but the thread that opened it can. For the rest
 * of that one's time in the region, the worker was waiting. */
static void add_workers_waits(resolver *r, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        uint32_t parent = r->raw[i].parent;
        if (parent != TR_NO_RAW_NODE && r->raw[parent].thread == r->raw[i].thread)
            r->at[parent].total_s += r->at[i].total_s;
    }
    for (size_t i = 0; i < count; i++) {
        if (r->raw[i].kind != TR_RAW_WORKER)
            continue;
        add_workers_zeros(r, &r->raw[i]);
        const position *team = &r->at[r->raw[i].parent];
        if (team->total_s > r->at[i].total_s)
            add_value(r, child_of(r, r->paths->tree, team->node, TR_WAITING_FOR_THREADS),
                      r->raw[i].thread, TR_SAMPLED_TIME, team->total_s - r->at[i].total_s);
    }
}

static void find_nodes(resolver *r, size_t count)
{
    for (uint32_t i = 0; i < count && !r->error; i++)
        find_stack(r, i);
    for (int others = 0; others < 2; others++) /* the first thread's go first */
        for (uint32_t i = 0; i < count && !r->error; i++)
            if ((r->raw[i].thread != 0) == others)
                find_node(r, i);
}

static tr_sampled_site site_of(resolver *r, const tr_raw_node *raw, const position *p)
{
    tr_tree *tree = r->paths->tree;
    if (raw->kind == TR_RAW_REGION)
        return (tr_sampled_site){p->node == TR_NO_NODE ? p->node : tree->parent[p->node], p->node};
    const char *leaf = leaf_of(r, raw, p);
    bool is_idle = raw->kind == TR_RAW_CALL ? leaf != raw->name : p->is_idle;
    return (tr_sampled_site){p->node, leaf ? child_of(r, tree, p->node, leaf) : p->node, is_idle};
}

tr_sampled_site *tr_paths_locate(tr_paths *paths, const tr_sample_section *section, GError **error)
{
    size_t count = 0;
    const tr_raw_node *raw = tr_sample_section_nodes(section, &count);
    g_autofree position *positions = g_new0(position, count + 1);
    g_autofree tr_sampled_site *sites = g_new0(tr_sampled_site, count + 1);
    resolver r = {paths, section, raw, positions};
    find_nodes(&r, count);
    for (size_t i = 0; i < count && !r.error; i++)
        sites[i] = site_of(&r, &raw[i], &positions[i]);
    if (r.error)
        g_propagate_error(error, r.error);
    return r.error ? NULL : g_steal_pointer(&sites);
}

bool tr_paths_add(tr_paths *paths, const tr_sample_section *section, GArray *values, GArray *spots,
                  GError **error)
{
    size_t count = 0;
    const tr_raw_node *raw = tr_sample_section_nodes(section, &count);
    g_autofree position *positions = g_new0(position, count + 1);
    g_autoptr(GHashTable) team_nodes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    resolver r = {paths, section, raw, positions, values, spots, .team_nodes = team_nodes};
    find_nodes(&r, count);
    for (uint32_t i = 0; i < count && !r.error; i++)
        add_values(&r, &r.raw[i], &positions[i]);
    if (!r.error)
        add_workers_waits(&r, count);
    if (r.error)
        g_propagate_error(error, r.error);
    return !r.error;
}
