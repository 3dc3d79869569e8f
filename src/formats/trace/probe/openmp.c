#include <glib.h>

#if TR_HAVE_OTF2
#include "formats/trace/probe/openmp.h"

/* The first are the kinds of TR_RECORD_WAIT. */
enum {
    BARRIER,
    IMPLICIT_BARRIER,
    TASKWAIT,
    CRITICAL,
    ORDERED,
    LOCK,
    NEST_LOCK,
    COPYPRIVATE,
    PARALLEL,
    TASK,
    CONSTRUCTS
};

/* A list of threads, as its last one and the list before. Teams with the same threads share one. */
typedef struct {
    uint32_t before, thread, size;
} roster;

/* One run of a parallel region, from its fork to its join. */
typedef struct {
    uint32_t opener, roster;
    OTF2_CommRef comm;
    tr_node caller;
    GArray *regions; /* that the opener was in */
} team;

typedef struct {
    uint64_t address;
    uint32_t id, order, depth;
} held_lock;

struct tr_openmp {
    tr_archive *archive;
    tr_stack *stacks;
    const tr_site_table *sites;
    OTF2_RegionRef regions[CONSTRUCTS]; /* each plus one, or 0 */

    tr_index team_numbers, roster_numbers, comm_numbers, lock_ids;
    GArray *team_rosters, *rosters, *comms, *acquisitions; /* by those four numbers */
    GHashTable *teams;                                     /* that are running, by number */
    GPtrArray *held;                                       /* by thread: a GArray of held_lock */
};

static const OTF2_RegionRef *region_of(tr_openmp *o, int construct, OTF2_RegionRef *region)
{
    static const struct {
        const char *name;
        OTF2_RegionRole role;
    } ALL[CONSTRUCTS] = {{"!$omp barrier", OTF2_REGION_ROLE_BARRIER},
                         {"!$omp implicit barrier", OTF2_REGION_ROLE_IMPLICIT_BARRIER},
                         {"!$omp taskwait", OTF2_REGION_ROLE_TASK_WAIT},
                         {"!$omp critical", OTF2_REGION_ROLE_CRITICAL},
                         {"!$omp ordered", OTF2_REGION_ROLE_ORDERED},
                         {"omp_set_lock", OTF2_REGION_ROLE_WRAPPER},
                         {"omp_set_nest_lock", OTF2_REGION_ROLE_WRAPPER},
                         {"!$omp copyprivate", OTF2_REGION_ROLE_IMPLICIT_BARRIER},
                         {"!$omp parallel", OTF2_REGION_ROLE_PARALLEL},
                         {"!$omp task", OTF2_REGION_ROLE_TASK}};
    if (o->regions[construct] == 0)
        o->regions[construct] =
            1 + tr_archive_region(o->archive, ALL[construct].name, ALL[construct].role,
                                  OTF2_PARADIGM_OPENMP, NULL);
    *region = o->regions[construct] - 1;
    return region;
}

static void open_construct(tr_openmp *o, tr_stack *s, uint64_t time_ns, tr_scope scope,
                           int construct)
{
    tr_stack_open(s, time_ns, scope, region_of(o, construct, &(OTF2_RegionRef){0}), 1);
}

/* Teams */

static const roster *roster_at(const tr_openmp *o, uint32_t number)
{
    return number == TR_NOT_INDEXED ? NULL : &g_array_index(o->rosters, roster, number);
}

static void add_member(tr_openmp *o, uint64_t team_id, uint32_t thread)
{
    uint32_t number = tr_index_add(&o->team_numbers, team_id);
    if (number == o->team_rosters->len)
        g_array_append_vals(o->team_rosters, &(uint32_t){TR_NOT_INDEXED}, 1);
    uint32_t *own = &g_array_index(o->team_rosters, uint32_t, number);
    const roster *before = roster_at(o, *own);
    if (before && before->thread == thread)
        return;
    roster longer = {*own, thread, before ? before->size + 1 : 1};
    *own = tr_index_add(&o->roster_numbers, tr_pair_key(*own, thread));
    if (*own == o->rosters->len)
        g_array_append_val(o->rosters, longer);
}

/* A team's first record has to name all its members, so they are looked for beforehand. */
static void find_members(tr_openmp *o, const tr_raw_events *events)
{
    for (uint32_t thread = 0; thread < events->threads->len; thread++) {
        tr_raw_cursor cursor = {events->threads->pdata[thread]};
        for (tr_raw_record record; tr_raw_next(&cursor, &record);)
            if (record.kind == TR_RECORD_MEMBER)
                add_member(o, record.fields[0], thread);
    }
}

/* The thread that opens the region comes first, and the others in the order of their numbers. */
static OTF2_CommRef comm_of(tr_openmp *o, const team *t)
{
    uint32_t number = tr_index_add(&o->comm_numbers, tr_pair_key(t->roster, t->opener));
    if (number < o->comms->len)
        return g_array_index(o->comms, OTF2_CommRef, number);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(uint64_t));
    for (const roster *r = roster_at(o, t->roster); r; r = roster_at(o, r->before))
        if (r->thread != t->opener)
            g_array_prepend_val(members, o->stacks[r->thread].out->number);
    g_array_prepend_val(members, o->stacks[t->opener].out->number);
    OTF2_GroupRef group = tr_archive_group(o->archive, OTF2_PARADIGM_OPENMP,
                                           (const uint64_t *)(void *)members->data, members->len);
    OTF2_CommRef comm = tr_archive_comm(
        o->archive,
        &(tr_comm_identity){.groups = {group, OTF2_UNDEFINED_GROUP}, .parent = OTF2_UNDEFINED_COMM},
        "thread team");
    g_array_append_val(o->comms, comm);
    return comm;
}

static void free_team(void *data)
{
    g_array_unref(((team *)data)->regions);
    g_free(data);
}

static tr_node caller_of(const tr_openmp *o, const tr_stack *s, uint64_t id)
{
    const tr_traced_site *site = tr_site_table_find(o->sites, id);
    return site ? site->at.caller : tr_stack_innermost(s)->inside;
}

static void fork_team(tr_openmp *o, uint32_t thread, uint64_t id, uint64_t site, uint64_t time_ns)
{
    tr_stack *s = &o->stacks[thread];
    uint32_t number = tr_index_find(&o->team_numbers, id);
    if (number == TR_NOT_INDEXED)
        return;
    team t = {thread, g_array_index(o->team_rosters, uint32_t, number),
              .caller = caller_of(o, s, site)};
    t.comm = comm_of(o, &t);
    tr_stack_open(s, time_ns, (tr_scope){TR_SCOPE_FORK, id, t.caller, t.caller}, NULL, 0);
    TR_WRITE(s->out, ThreadFork, time_ns, OTF2_PARADIGM_OPENMP, roster_at(o, t.roster)->size);
    t.regions = g_array_copy(s->open);
    g_hash_table_insert(o->teams, GSIZE_TO_POINTER(id), g_memdup2(&t, sizeof t));
}

static void enter_team(tr_openmp *o, uint32_t thread, uint64_t id, uint64_t time_ns)
{
    tr_stack *s = &o->stacks[thread];
    const team *t = g_hash_table_lookup(o->teams, GSIZE_TO_POINTER(id));
    if (!t)
        return;
    if (thread != t->opener && s->scopes->len == 1)
        tr_stack_open(s, time_ns, (tr_scope){TR_SCOPE_BORROWED, id, TR_NO_NODE, t->caller},
                      (const OTF2_RegionRef *)(void *)t->regions->data, t->regions->len);
    open_construct(o, s, time_ns, (tr_scope){TR_SCOPE_TEAM, id, t->caller, t->caller, t->comm},
                   PARALLEL);
}

static void leave_team(tr_stack *s, uint64_t id, uint64_t time_ns)
{
    for (guint place = 1; place < s->scopes->len; place++) {
        const tr_scope *scope = tr_stack_scope(s, place);
        if (scope->id == id && scope->kind >= TR_SCOPE_FORK && scope->kind <= TR_SCOPE_TEAM)
            tr_stack_close(s, time_ns, place);
    }
}

/* A worker does not learn that the last barrier is over before it gets its next work. */
static void join_team(tr_openmp *o, uint64_t id, uint64_t time_ns)
{
    const team *t = g_hash_table_lookup(o->teams, GSIZE_TO_POINTER(id));
    if (!t)
        return;
    for (const roster *r = roster_at(o, t->roster); r; r = roster_at(o, r->before))
        leave_team(&o->stacks[r->thread], id, time_ns);
    leave_team(&o->stacks[t->opener], id, time_ns);
    g_hash_table_remove(o->teams, GSIZE_TO_POINTER(id));
}

/* The place of the innermost scope of this kind within the innermost team, or 0. */
static guint find_scope(const tr_stack *s, tr_scope_kind kind)
{
    guint place = s->scopes->len - 1;
    while (place > 0 && tr_stack_scope(s, place)->kind != kind)
        place = tr_stack_scope(s, place)->kind == TR_SCOPE_TEAM ? 0 : place - 1;
    return place;
}

/* Waits and locks. With LLVM's runtime below GCC's functions, each comes twice, one in the other.
 */

static void begin_wait(tr_openmp *o, tr_stack *s, uint64_t kind, uint64_t site, uint64_t time_ns)
{
    bool is_barrier = kind == BARRIER || kind == IMPLICIT_BARRIER;
    if (kind > COPYPRIVATE || tr_stack_innermost(s)->kind == TR_SCOPE_WAIT ||
        (is_barrier && find_scope(s, TR_SCOPE_TEAM) == 0))
        return;
    tr_node caller = caller_of(o, s, site);
    open_construct(o, s, time_ns, (tr_scope){TR_SCOPE_WAIT, 0, caller, caller}, (int)kind);
}

static held_lock *find_held(GArray *held, uint64_t address)
{
    for (guint i = held->len; i-- > 0;)
        if (g_array_index(held, held_lock, i).address == address)
            return &g_array_index(held, held_lock, i);
    return NULL;
}

static void acquire(tr_openmp *o, uint32_t thread, uint64_t address, uint64_t time_ns)
{
    held_lock *again = find_held(o->held->pdata[thread], address);
    if (again) {
        again->depth++;
        return;
    }
    held_lock lock = {address, tr_index_add(&o->lock_ids, address), .depth = 1};
    g_array_set_size(o->acquisitions, o->lock_ids.count);
    lock.order = ++g_array_index(o->acquisitions, uint32_t, lock.id);
    g_array_append_val(o->held->pdata[thread], lock);
    TR_WRITE(o->stacks[thread].out, ThreadAcquireLock, time_ns, OTF2_PARADIGM_OPENMP, lock.id,
             lock.order);
}

static void release(tr_openmp *o, uint32_t thread, uint64_t address, uint64_t time_ns)
{
    GArray *held = o->held->pdata[thread];
    held_lock *lock = find_held(held, address);
    if (!lock || --lock->depth > 0)
        return;
    tr_stack *s = &o->stacks[thread];
    tr_stack_arrive(s, time_ns, s->gap_start);
    TR_WRITE(s->out, ThreadReleaseLock, time_ns, OTF2_PARADIGM_OPENMP, lock->id, lock->order);
    g_array_remove_index(held, (guint)(lock - (held_lock *)(void *)held->data));
}

static void end_wait(tr_openmp *o, uint32_t thread, uint64_t lock, uint64_t time_ns)
{
    tr_stack *s = &o->stacks[thread];
    if (tr_stack_innermost(s)->kind != TR_SCOPE_WAIT)
        return;
    if (lock != 0)
        acquire(o, thread, lock, time_ns);
    tr_stack_close(s, time_ns, s->scopes->len - 1);
}

void tr_openmp_play(tr_openmp *o, uint32_t thread, const tr_raw_record *event, uint64_t time_ns)
{
    tr_stack *s = &o->stacks[thread];
    const uint64_t *f = event->fields;
    tr_node here = tr_stack_innermost(s)->inside;
    if (event->kind == TR_RECORD_FORK)
        fork_team(o, thread, f[0], f[1], time_ns);
    else if (event->kind == TR_RECORD_MEMBER)
        enter_team(o, thread, f[0], time_ns);
    else if (event->kind == TR_RECORD_JOIN)
        join_team(o, f[0], time_ns);
    else if (event->kind == TR_RECORD_WAIT)
        begin_wait(o, s, f[0], f[1], time_ns);
    else if (event->kind == TR_RECORD_WAIT_END)
        end_wait(o, thread, f[0], time_ns);
    else if (event->kind == TR_RECORD_RELEASE)
        release(o, thread, f[0], time_ns);
    else if (event->kind == TR_RECORD_TASK)
        open_construct(o, s, time_ns, (tr_scope){TR_SCOPE_TASK, 0, here, here}, TASK);
    else if (event->kind == TR_RECORD_TASK_END && find_scope(s, TR_SCOPE_TASK) > 0)
        tr_stack_close(s, time_ns, find_scope(s, TR_SCOPE_TASK));
}

tr_openmp *tr_openmp_new(tr_archive *archive, const tr_raw_events *events, tr_stack *stacks,
                         const tr_site_table *sites)
{
    tr_openmp *o = g_new(tr_openmp, 1);
    *o = (tr_openmp){archive,
                     stacks,
                     sites,
                     .team_rosters = g_array_new(false, false, sizeof(uint32_t)),
                     .rosters = g_array_new(false, false, sizeof(roster)),
                     .comms = g_array_new(false, false, sizeof(OTF2_CommRef)),
                     .acquisitions = g_array_new(false, true, sizeof(uint32_t)),
                     .teams = g_hash_table_new_full(NULL, NULL, NULL, free_team),
                     .held = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    while (o->held->len < events->threads->len)
        g_ptr_array_add(o->held, g_array_new(false, false, sizeof(held_lock)));
    find_members(o, events);
    return o;
}

void tr_openmp_free(tr_openmp *o)
{
    tr_index *indexes[] = {&o->team_numbers, &o->roster_numbers, &o->comm_numbers, &o->lock_ids};
    GArray *arrays[] = {o->team_rosters, o->rosters, o->comms, o->acquisitions};
    for (size_t i = 0; i < G_N_ELEMENTS(indexes); i++) {
        tr_index_clear(indexes[i]);
        g_array_unref(arrays[i]);
    }
    g_hash_table_unref(o->teams);
    g_ptr_array_unref(o->held);
    g_free(o);
}
#endif
