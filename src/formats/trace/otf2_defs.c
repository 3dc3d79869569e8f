#include "formats/trace/open.h"

#if TR_HAVE_OTF2
#include "formats/trace/otf2_defs.h"

#include <math.h>

/* libotf2 fixes the callbacks' parameters, and most are of no use here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

typedef struct {
    OTF2_LocationGroupRef creator;
    uint32_t rank;
} process;

typedef struct {
    OTF2_LocationRef id;
    OTF2_StringRef name;
    OTF2_LocationType type;
    OTF2_LocationGroupRef process;
    uint32_t rank;
    bool is_main; /* MPI names it as the rank */
} location;

typedef struct {
    OTF2_StringRef name;
    bool accumulates;
    double scale;
} member;

typedef struct {
    tr_otf2_defs *defs;
    tr_trace *trace;
    GStringChunk *texts;
    tr_otf2_table strings, processes, locations, members;
} parser;

static tr_otf2_table new_table(size_t size)
{
    return (tr_otf2_table){.items = g_array_new(false, false, (guint)size)};
}

static void clear_table(tr_otf2_table *table)
{
    tr_index_clear(&table->index);
    g_clear_pointer(&table->items, g_array_unref);
}

/* Of two definitions with one id, the first counts. */
static OTF2_CallbackCode define(tr_otf2_table *table, uint64_t id, const void *item)
{
    if (tr_index_add(&table->index, id) == table->items->len)
        g_array_append_vals(table->items, item, 1);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_clock(void *data, uint64_t resolution, uint64_t offset, uint64_t length,
                                  uint64_t date)
{
    parser *p = data;
    p->trace->ticks_per_s = (double)resolution;
    p->defs->origin = offset;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    parser *p = data;
    const char *copy = g_string_chunk_insert(p->texts, text);
    return define(&p->strings, id, &copy);
}

static OTF2_CallbackCode on_process(void *data, OTF2_LocationGroupRef id, OTF2_StringRef name,
                                    OTF2_LocationGroupType type, OTF2_SystemTreeNodeRef node,
                                    OTF2_LocationGroupRef creator)
{
    bool is_device = type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR;
    return define(&((parser *)data)->processes, id,
                  &(process){is_device ? creator : OTF2_UNDEFINED_LOCATION_GROUP, TR_NO_RANK});
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t events,
                                     OTF2_LocationGroupRef group)
{
    return type == OTF2_LOCATION_TYPE_METRIC
               ? OTF2_CALLBACK_SUCCESS
               : define(&((parser *)data)->locations, id,
                        &(location){id, name, type, group, TR_NO_RANK});
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef canonical, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line,
                                   uint32_t last_line)
{
    bool is_barrier = role == OTF2_REGION_ROLE_BARRIER || role == OTF2_REGION_ROLE_IMPLICIT_BARRIER;
    /* Score-P's own "PARALLEL" region has MPI's paradigm, and holds the whole program. */
    bool is_mpi = paradigm == OTF2_PARADIGM_MPI && role != OTF2_REGION_ROLE_ARTIFICIAL;
    tr_region_kind kind = is_mpi ? TR_REGION_MPI : is_barrier ? TR_REGION_IDLE : TR_REGION_WORK;
    return define(&((parser *)data)->defs->regions, id, &(tr_otf2_region){name, kind});
}

/* EZTrace gives the list of all ranks the same id as the group of MPI_COMM_WORLD. */
static OTF2_CallbackCode on_group(void *data, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t count, const uint64_t *members)
{
    tr_otf2_table *groups = &((parser *)data)->defs->groups;
    uint64_t key = tr_pair_key(type == OTF2_GROUP_TYPE_COMM_LOCATIONS, id);
    if (type < OTF2_GROUP_TYPE_COMM_LOCATIONS || TR_OTF2_FIND(groups, tr_otf2_group, key))
        return OTF2_CALLBACK_SUCCESS;
    return define(groups, key,
                  &(tr_otf2_group){type, paradigm, flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS, count,
                                   g_memdup2(members, count * sizeof *members)});
}

static OTF2_CallbackCode on_comm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                 OTF2_GroupRef group, OTF2_CommRef parent, OTF2_CommFlag flags)
{
    return define(&((parser *)data)->defs->comms, id,
                  &(tr_otf2_comm){{group, OTF2_UNDEFINED_GROUP}});
}

static OTF2_CallbackCode on_intercomm(void *data, OTF2_CommRef id, OTF2_StringRef name,
                                      OTF2_GroupRef a, OTF2_GroupRef b, OTF2_CommRef common,
                                      OTF2_CommFlag flags)
{
    return define(&((parser *)data)->defs->comms, id, &(tr_otf2_comm){{a, b}});
}

static OTF2_CallbackCode on_window(void *data, OTF2_RmaWinRef id, OTF2_StringRef name,
                                   OTF2_CommRef comm, OTF2_RmaWinFlag flags)
{
    return define(&((parser *)data)->defs->windows, id, &comm);
}

static OTF2_CallbackCode on_context(void *data, OTF2_CallingContextRef id, OTF2_RegionRef region,
                                    OTF2_SourceCodeLocationRef place, OTF2_CallingContextRef parent)
{
    return define(&((parser *)data)->defs->contexts, id, &(tr_otf2_context){region, parent});
}

static OTF2_CallbackCode on_member(void *data, OTF2_MetricMemberRef id, OTF2_StringRef name,
                                   OTF2_StringRef description, OTF2_MetricType type,
                                   OTF2_MetricMode mode, OTF2_Type value_type, OTF2_Base base,
                                   int64_t exponent, OTF2_StringRef unit)
{
    return define(&((parser *)data)->members, id,
                  &(member){name, mode == OTF2_METRIC_ACCUMULATED_START,
                            pow(base == OTF2_BASE_BINARY ? 2 : 10, (double)exponent)});
}

static OTF2_CallbackCode on_class(void *data, OTF2_MetricRef id, uint8_t count,
                                  const OTF2_MetricMemberRef *members,
                                  OTF2_MetricOccurrence occurrence, OTF2_RecorderKind recorder)
{
    tr_otf2_table *metrics = &((parser *)data)->defs->metrics;
    if (TR_OTF2_FIND(metrics, tr_otf2_metric, id))
        return OTF2_CALLBACK_SUCCESS;
    return define(metrics, id,
                  &(tr_otf2_metric){id, occurrence == OTF2_METRIC_SYNCHRONOUS_STRICT, count,
                                    g_memdup2(members, count * sizeof *members)});
}

static OTF2_CallbackCode on_instance(void *data, OTF2_MetricRef id, OTF2_MetricRef class,
                                     OTF2_LocationRef recorder, OTF2_MetricScope scope,
                                     uint64_t scope_id)
{
    return define(&((parser *)data)->defs->metrics, id, &(tr_otf2_metric){.like = class});
}

// NOLINTEND(misc-unused-parameters)

static const char *text_of(const parser *p, OTF2_StringRef id, const char *otherwise)
{
    const char **text = TR_OTF2_FIND(&p->strings, const char *, id);
    return text ? *text : otherwise;
}

/* A GPU's context belongs to the process that made it. */
static process *process_of(parser *p, const location *l)
{
    define(&p->processes, l->process, &(process){OTF2_UNDEFINED_LOCATION_GROUP, TR_NO_RANK});
    process *own = TR_OTF2_FIND(&p->processes, process, l->process);
    process *creator = TR_OTF2_FIND(&p->processes, process, own->creator);
    return creator ? creator : own;
}

static const tr_otf2_group *locations_of(const tr_otf2_defs *defs, OTF2_Paradigm paradigm)
{
    for (size_t i = 0; i < defs->groups.items->len; i++) {
        const tr_otf2_group *group = &g_array_index(defs->groups.items, tr_otf2_group, i);
        if (group->type == OTF2_GROUP_TYPE_COMM_LOCATIONS && group->paradigm == paradigm)
            return group;
    }
    return NULL;
}

/* The rank is the place in MPI's list of locations. Processes that are not in it follow. */
static void number_ranks(parser *p, const tr_otf2_group *world)
{
    uint32_t next = 0;
    for (uint32_t i = 0; world && i < world->count; i++) {
        location *l = TR_OTF2_FIND(&p->locations, location, world->members[i]);
        if (l && !l->is_main) {
            l->is_main = true;
            process_of(p, l)->rank = l->rank = next++;
        }
    }
    for (size_t i = 0; i < p->locations.items->len; i++) {
        location *l = &g_array_index(p->locations.items, location, i);
        process *owner = process_of(p, l);
        if (owner->rank == TR_NO_RANK)
            owner->rank = next++;
        l->rank = l->is_main ? l->rank : owner->rank;
    }
}

static int by_rank(const void *left, const void *right)
{
    const location *a = left, *b = right;
    return a->rank != b->rank         ? (a->rank < b->rank ? -1 : 1)
           : a->is_main != b->is_main ? b->is_main - a->is_main
           : a->type != b->type       ? a->type - b->type
                                      : (a->id > b->id) - (a->id < b->id);
}

/* Score-P names a stream "CUDA[1:7]" or "HIP[1:0]", after its GPU and its own number. */
static uint32_t device_in(const char *name)
{
    const char *bracket = strchr(name, '[');
    return bracket ? (uint32_t)g_ascii_strtoull(bracket + 1, NULL, 10) : 0;
}

static void add_tracks(const parser *p)
{
    g_autoptr(GArray) sorted = g_array_copy(p->locations.items);
    g_array_sort(sorted, by_rank);
    for (size_t i = 0; i < sorted->len; i++) {
        const location *l = &g_array_index(sorted, location, i);
        tr_trace_add_track(
            p->trace, l->rank,
            (tr_track_info){.name = text_of(p, l->name, ""),
                            .device = device_in(text_of(p, l->name, "")),
                            .is_device = l->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM,
                            .key = l->id});
    }
}

static void resolve_communicators(const parser *p, const tr_otf2_group *world)
{
    tr_otf2_defs *defs = p->defs;
    for (size_t i = 0; i < defs->groups.items->len; i++) {
        tr_otf2_group *group = &g_array_index(defs->groups.items, tr_otf2_group, i);
        for (size_t m = 0; group->type == OTF2_GROUP_TYPE_COMM_GROUP && m < group->count; m++) {
            const location *l =
                world && group->members[m] < world->count
                    ? TR_OTF2_FIND(&p->locations, location, world->members[group->members[m]])
                    : NULL;
            group->members[m] = l ? l->rank : TR_NO_RANK;
        }
    }
    for (size_t i = 0; i < defs->comms.items->len; i++) {
        tr_otf2_comm *comm = &g_array_index(defs->comms.items, tr_otf2_comm, i);
        for (size_t side = 0; side < 2; side++)
            comm->groups[side] = TR_OTF2_FIND(&defs->groups, tr_otf2_group, comm->group_ids[side]);
    }
}

static void resolve_counters(const parser *p)
{
    g_auto(tr_index) counters = {0};
    for (size_t i = 0; i < p->defs->metrics.items->len; i++) {
        const tr_otf2_metric *metric = &g_array_index(p->defs->metrics.items, tr_otf2_metric, i);
        for (uint32_t *id = metric->counters; id && id < metric->counters + metric->count; id++) {
            const member *m = TR_OTF2_FIND(&p->members, member, *id);
            *id = m && m->accumulates && metric->is_synchronous ? tr_index_add(&counters, *id)
                                                                : TR_NOT_INDEXED;
            if (m && *id == p->trace->counters->len) {
                g_ptr_array_add(p->trace->counters, g_strdup(text_of(p, m->name, "counter")));
                g_array_append_val(p->defs->scales, m->scale);
            }
        }
    }
}

static void resolve(parser *p)
{
    for (size_t i = 0; i < p->defs->regions.items->len; i++) {
        tr_otf2_region *r = &g_array_index(p->defs->regions.items, tr_otf2_region, i);
        const char *name = text_of(p, r->name, "(unnamed)");
        /* EZTrace gives all regions the role of a function. */
        bool is_barrier = g_str_has_prefix(name, "OpenMP ") && g_str_has_suffix(name, " barrier");
        r->region = tr_trace_add_region(p->trace, name, is_barrier ? TR_REGION_IDLE : r->kind);
    }
    tr_trace_add_region(p->trace, TR_FLUSH_REGION, TR_REGION_WORK);
    const tr_otf2_group *world = locations_of(p->defs, OTF2_PARADIGM_MPI);
    number_ranks(p, world);
    add_tracks(p);
    resolve_communicators(p, world);
    resolve_counters(p);
}

static OTF2_ErrorCode read_all(parser *p, OTF2_Reader *reader)
{
    OTF2_GlobalDefReader *in = OTF2_Reader_GetGlobalDefReader(reader);
    if (!in)
        return OTF2_ERROR_FILE_CAN_NOT_OPEN;
    OTF2_GlobalDefReaderCallbacks *on = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(on, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(on, on_string);
    OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback(on, on_process);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(on, on_location);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(on, on_region);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(on, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(on, on_comm);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(on, on_intercomm);
    OTF2_GlobalDefReaderCallbacks_SetRmaWinCallback(on, on_window);
    OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback(on, on_context);
    OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback(on, on_member);
    OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback(on, on_class);
    OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback(on, on_instance);
    OTF2_Reader_RegisterGlobalDefCallbacks(reader, in, on, p);
    OTF2_GlobalDefReaderCallbacks_Delete(on);
    uint64_t count = 0;
    OTF2_ErrorCode status = OTF2_Reader_ReadAllGlobalDefinitions(reader, in, &count);
    OTF2_Reader_CloseGlobalDefReader(reader, in);
    return status;
}

OTF2_ErrorCode tr_otf2_read_defs(tr_otf2_defs *defs, OTF2_Reader *reader, tr_trace *trace)
{
    *defs = (tr_otf2_defs){.regions = new_table(sizeof(tr_otf2_region)),
                           .groups = new_table(sizeof(tr_otf2_group)),
                           .comms = new_table(sizeof(tr_otf2_comm)),
                           .contexts = new_table(sizeof(tr_otf2_context)),
                           .metrics = new_table(sizeof(tr_otf2_metric)),
                           .windows = new_table(sizeof(OTF2_CommRef)),
                           .scales = g_array_new(false, false, sizeof(double))};
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    parser p = {defs,
                trace,
                texts,
                .strings = new_table(sizeof(char *)),
                .processes = new_table(sizeof(process)),
                .locations = new_table(sizeof(location)),
                .members = new_table(sizeof(member))};
    trace->ticks_per_s = 0;
    OTF2_ErrorCode status = read_all(&p, reader);
    if (status == OTF2_SUCCESS)
        resolve(&p);
    clear_table(&p.strings);
    clear_table(&p.processes);
    clear_table(&p.locations);
    clear_table(&p.members);
    return status;
}

void tr_otf2_defs_clear(tr_otf2_defs *defs)
{
    if (!defs->scales)
        return;
    for (size_t i = 0; i < defs->groups.items->len; i++) {
        tr_otf2_group *group = &g_array_index(defs->groups.items, tr_otf2_group, i);
        g_free(group->members);
        tr_index_clear(&group->places);
    }
    for (size_t i = 0; i < defs->metrics.items->len; i++)
        g_free(g_array_index(defs->metrics.items, tr_otf2_metric, i).counters);
    clear_table(&defs->regions);
    clear_table(&defs->groups);
    clear_table(&defs->comms);
    clear_table(&defs->windows);
    clear_table(&defs->contexts);
    clear_table(&defs->metrics);
    g_array_unref(defs->scales);
}

uint32_t tr_otf2_place(tr_otf2_group *group, uint32_t rank)
{
    if (rank < group->count && group->members[rank] == rank)
        return rank;
    if (group->places.count == 0)
        for (uint32_t i = 0; i < group->count; i++)
            tr_index_add(&group->places, group->members[i]);
    return tr_index_find(&group->places, rank);
}
#endif

bool tr_trace_has_otf2(void)
{
    return TR_HAVE_OTF2;
}
