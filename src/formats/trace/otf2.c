/* OTF2 archives, through libotf2, one location at a time: the library's merging reader holds a
 * buffer and an open file for every location. */
#include "formats/source.h"
#include "formats/trace/format.h"

static bool is_anchor(tr_str head)
{
    return head.size > 7 && memcmp(head.at + 2, "OTF2", 5) == 0;
}

#if TR_HAVE_OTF2
#include <inttypes.h>

#include "formats/trace/otf2_defs.h"
#include "formats/trace/otf2_ends.h"

typedef struct {
    const tr_trace *trace;
    OTF2_Reader *reader;
    OTF2_EvtReaderCallbacks *callbacks;
    tr_otf2_defs defs;
    char *stem;             /* the anchor's path without its extension: the folder of the events */
    uint64_t chunk_bytes;   /* of the events */
    bool needs_definitions; /* a file of them for each location */
    tr_index introduced;    /* the locations whose own definitions have been read */
    GArray *stack;          /* of regions, from a calling context */

    tr_player *player;
    uint32_t rank;
    const char *undefined; /* what an event referred to in vain */
} archive;

static tr_ticks ticks(const archive *a, OTF2_TimeStamp time)
{
    return (tr_ticks)(time - a->defs.origin);
}

static OTF2_CallbackCode lacks(archive *a, const char *what)
{
    a->undefined = what;
    return OTF2_CALLBACK_INTERRUPT;
}

/* Events give ranks within their communicator; on an intercommunicator, within the other side. */
static uint32_t rank_in_world(const archive *a, const tr_otf2_comm *comm, uint32_t rank)
{
    const tr_otf2_group *group = comm->groups[0];
    if (comm->groups[1] && (group->type == OTF2_GROUP_TYPE_COMM_SELF
                                ? tr_otf2_place(comm->groups[1], a->rank) == TR_NOT_INDEXED
                                : tr_otf2_place(comm->groups[0], a->rank) != TR_NOT_INDEXED))
        group = comm->groups[1];
    if (group->type == OTF2_GROUP_TYPE_COMM_SELF)
        return comm->groups[1] ? TR_NO_RANK : a->rank;
    if (group->is_global)
        return rank < a->trace->ranks->len ? rank : TR_NO_RANK;
    return rank < group->count ? (uint32_t)group->members[rank] : TR_NO_RANK;
}

static const tr_otf2_comm *find_comm(const archive *a, OTF2_CommRef id)
{
    const tr_otf2_comm *comm = TR_OTF2_FIND(&a->defs.comms, tr_otf2_comm, id);
    return comm && comm->groups[0] ? comm : NULL;
}

/* EZTrace records MPI_PROC_NULL as the negative number that it is, in Open MPI -2 and in MPICH -1.
 * For a receive that can also be MPI_ANY_SOURCE; either way, nothing can be matched. */
static OTF2_CallbackCode play_message(archive *a, tr_comm_event event)
{
    if (event.kind == TR_COMM_SEND && (int32_t)event.peer < 0)
        return OTF2_CALLBACK_SUCCESS;
    const tr_otf2_comm *comm = find_comm(a, event.communicator);
    event.peer = comm ? rank_in_world(a, comm, event.peer) : TR_NO_RANK;
    tr_play_comm(a->player, &event);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode play_request(archive *a, tr_comm_kind kind, OTF2_TimeStamp time,
                                      uint64_t request)
{
    tr_play_comm(a->player, &(tr_comm_event){kind, ticks(a, time), TR_NO_RANK, .has_request = true,
                                             .request = request});
    return OTF2_CALLBACK_SUCCESS;
}

static tr_collective_pattern pattern_of(OTF2_CollectiveOp operation)
{
    switch (operation) {
    case OTF2_COLLECTIVE_OP_BARRIER:
        return TR_PATTERN_BARRIER;
    case OTF2_COLLECTIVE_OP_ALLREDUCE:
    case OTF2_COLLECTIVE_OP_ALLGATHER:
    case OTF2_COLLECTIVE_OP_ALLGATHERV:
    case OTF2_COLLECTIVE_OP_ALLTOALL:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER:
    case OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK:
        return TR_PATTERN_ALL_TO_ALL;
    case OTF2_COLLECTIVE_OP_BCAST:
    case OTF2_COLLECTIVE_OP_SCATTER:
    case OTF2_COLLECTIVE_OP_SCATTERV:
        return TR_PATTERN_FROM_ROOT;
    case OTF2_COLLECTIVE_OP_REDUCE:
    case OTF2_COLLECTIVE_OP_GATHER:
    case OTF2_COLLECTIVE_OP_GATHERV:
        return TR_PATTERN_TO_ROOT;
    case OTF2_COLLECTIVE_OP_SCAN:
    case OTF2_COLLECTIVE_OP_EXSCAN:
        return TR_PATTERN_PREFIX;
    default:
        return TR_PATTERN_LOOSE;
    }
}

/* Plays the stack of a calling context, less its `dropped` innermost calls. The `fresh` innermost
 * ones have been entered since the last record, even if the same regions were open then. */
static OTF2_CallbackCode play_context(archive *a, OTF2_TimeStamp time, OTF2_CallingContextRef id,
                                      size_t dropped, size_t fresh)
{
    g_array_set_size(a->stack, 0);
    while (id != OTF2_UNDEFINED_CALLING_CONTEXT) {
        const tr_otf2_context *context = TR_OTF2_FIND(&a->defs.contexts, tr_otf2_context, id);
        const tr_otf2_region *region =
            context ? TR_OTF2_FIND(&a->defs.regions, tr_otf2_region, context->region) : NULL;
        if (!region || a->stack->len >= a->defs.contexts.items->len)
            return lacks(a, "calling context");
        g_array_append_val(a->stack, region->region);
        id = context->parent;
    }
    uint32_t *regions = (uint32_t *)(void *)a->stack->data;
    size_t depth = a->stack->len;
    for (size_t i = 0; i < depth / 2; i++) {
        uint32_t inner = regions[i];
        regions[i] = regions[depth - 1 - i];
        regions[depth - 1 - i] = inner;
    }
    tr_play_stack(a->player, ticks(a, time), regions, depth - MIN(dropped, depth),
                  depth - MIN(fresh, depth));
    return OTF2_CALLBACK_SUCCESS;
}

/* libotf2 fixes the callbacks' parameters, and most are of no use here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
#define EVENT                                                                                      \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *data,                 \
        OTF2_AttributeList *attributes

static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef id)
{
    archive *a = data;
    const tr_otf2_region *region = TR_OTF2_FIND(&a->defs.regions, tr_otf2_region, id);
    if (!region)
        return lacks(a, "region");
    tr_play_enter(a->player, ticks(a, time), region->region);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef id)
{
    archive *a = data;
    const tr_otf2_region *region = TR_OTF2_FIND(&a->defs.regions, tr_otf2_region, id);
    if (!region)
        return lacks(a, "region");
    tr_play_leave(a->player, ticks(a, time), region->region);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                 uint64_t bytes)
{
    return play_message(data,
                        (tr_comm_event){TR_COMM_SEND, ticks(data, time), peer, comm, tag, bytes});
}

static OTF2_CallbackCode on_isend(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                  uint64_t bytes, uint64_t request)
{
    return play_message(data, (tr_comm_event){TR_COMM_SEND, ticks(data, time), peer, comm, tag,
                                              bytes, true, request});
}

static OTF2_CallbackCode on_receive(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                    uint64_t bytes)
{
    return play_message(
        data, (tr_comm_event){TR_COMM_RECEIVE, ticks(data, time), peer, comm, tag, bytes});
}

static OTF2_CallbackCode on_ireceive(EVENT, uint32_t peer, OTF2_CommRef comm, uint32_t tag,
                                     uint64_t bytes, uint64_t request)
{
    return play_message(data, (tr_comm_event){TR_COMM_RECEIVE, ticks(data, time), peer, comm, tag,
                                              bytes, true, request});
}

static OTF2_CallbackCode on_send_done(EVENT, uint64_t request)
{
    return play_request(data, TR_COMM_SEND_DONE, time, request);
}

static OTF2_CallbackCode on_post(EVENT, uint64_t request)
{
    return play_request(data, TR_COMM_POST, time, request);
}

static OTF2_CallbackCode on_cancel(EVENT, uint64_t request)
{
    return play_request(data, TR_COMM_CANCEL, time, request);
}

static OTF2_CallbackCode on_collective(EVENT, OTF2_CollectiveOp operation, OTF2_CommRef id,
                                       uint32_t root, uint64_t sent, uint64_t received)
{
    archive *a = data;
    const tr_otf2_comm *comm = find_comm(a, id);
    /* Making and freeing communicators is recorded on the old one by some and on the new by others.
     */
    if (!comm || comm->groups[1] || comm->groups[0]->count < 2 ||
        operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        return OTF2_CALLBACK_SUCCESS;
    tr_play_comm(a->player, &(tr_comm_event){
                                TR_COMM_COLLECTIVE, ticks(a, time), rank_in_world(a, comm, root),
                                id, .bytes = MAX(sent, received), .pattern = pattern_of(operation),
                                .members = comm->groups[0]->count,
                                .place = tr_otf2_place(comm->groups[0], a->rank)});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_unanalysed(EVENT, uint64_t request)
{
    tr_player_counts(((archive *)data)->player)->unanalysed++;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_one_sided(EVENT, OTF2_RmaWinRef window, uint32_t peer, uint64_t bytes,
                                      uint64_t request)
{
    return on_unanalysed(location, time, position, data, attributes, request);
}

static OTF2_CallbackCode on_atomic(EVENT, OTF2_RmaWinRef window, uint32_t peer,
                                   OTF2_RmaAtomicType type, uint64_t sent, uint64_t received,
                                   uint64_t request)
{
    return on_unanalysed(location, time, position, data, attributes, request);
}

static OTF2_CallbackCode on_recording(EVENT, OTF2_MeasurementMode mode)
{
    tr_play_recording(((archive *)data)->player, ticks(data, time), mode == OTF2_MEASUREMENT_ON);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric(EVENT, OTF2_MetricRef id, uint8_t count, const OTF2_Type *types,
                                   const OTF2_MetricValue *values)
{
    archive *a = data;
    const tr_otf2_metric *metric = TR_OTF2_FIND(&a->defs.metrics, tr_otf2_metric, id);
    metric = metric ? TR_OTF2_FIND(&a->defs.metrics, tr_otf2_metric, metric->like) : NULL;
    for (size_t i = 0; metric && i < MIN(count, metric->count); i++) {
        uint32_t counter = metric->counters[i];
        double value = types[i] == OTF2_TYPE_DOUBLE  ? values[i].floating_point
                       : types[i] == OTF2_TYPE_INT64 ? (double)values[i].signed_int
                                                     : (double)values[i].unsigned_int;
        if (counter != TR_NOT_INDEXED)
            tr_play_counter(a->player, ticks(a, time), counter,
                            value * g_array_index(a->defs.scales, double, counter));
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_context_enter(EVENT, OTF2_CallingContextRef id, uint32_t unwound)
{
    return play_context(data, time, id, 0, MAX(unwound, 2) - 1);
}

static OTF2_CallbackCode on_context_leave(EVENT, OTF2_CallingContextRef id)
{
    return play_context(data, time, id, 1, 0);
}

static OTF2_CallbackCode on_context_sample(EVENT, OTF2_CallingContextRef id, uint32_t unwound,
                                           OTF2_InterruptGeneratorRef generator)
{
    return play_context(data, time, id, 0, MAX(unwound, 1) - 1);
}

/* The library would print its own account of every failure. */
static OTF2_ErrorCode keep_quiet(void *data, const char *file, uint64_t line, const char *function,
                                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    return code;
}

// NOLINTEND(misc-unused-parameters)

static OTF2_EvtReaderCallbacks *new_callbacks(void)
{
    OTF2_EvtReaderCallbacks *on = OTF2_EvtReaderCallbacks_New();
    OTF2_EvtReaderCallbacks_SetEnterCallback(on, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(on, on_leave);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(on, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(on, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(on, on_send_done);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(on, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(on, on_post);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(on, on_ireceive);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(on, on_cancel);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(on, on_collective);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(on, on_unanalysed);
    OTF2_EvtReaderCallbacks_SetRmaPutCallback(on, on_one_sided);
    OTF2_EvtReaderCallbacks_SetRmaGetCallback(on, on_one_sided);
    OTF2_EvtReaderCallbacks_SetRmaAtomicCallback(on, on_atomic);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(on, on_recording);
    OTF2_EvtReaderCallbacks_SetMetricCallback(on, on_metric);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(on, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(on, on_context_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(on, on_context_sample);
    return on;
}

/* A location's own definitions hold its mapping tables and clock offsets, which the library then
 * applies by itself. It takes them only once. Other tools may write none, but Score-P's events
 * are wrong without them. */
static bool introduce(archive *a, OTF2_LocationRef location, GError **error)
{
    if (tr_index_find(&a->introduced, location) != TR_NOT_INDEXED)
        return true;
    g_autofree char *path = g_strdup_printf("%s/%" PRIu64 ".def", a->stem, location);
    tr_otf2_ending ending = tr_otf2_read_ending(path, 0);
    if (!ending.exists && a->needs_definitions)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the file is missing", path);
    OTF2_DefReader *in =
        ending.is_whole || !ending.exists ? OTF2_Reader_GetDefReader(a->reader, location) : NULL;
    uint64_t count = 0;
    bool ok = in ? OTF2_Reader_ReadAllLocalDefinitions(a->reader, in, &count) == OTF2_SUCCESS
                 : !ending.exists;
    if (in)
        OTF2_Reader_CloseDefReader(a->reader, in);
    if (ok)
        tr_index_add(&a->introduced, location);
    return ok || tr_fail(error, TR_ERROR_INPUT, "%s: the definitions are cut off or damaged", path);
}

static bool read_events(archive *a, OTF2_LocationRef location, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%" PRIu64 ".evt", a->stem, location);
    tr_otf2_ending ending = tr_otf2_read_ending(path, a->chunk_bytes);
    OTF2_EvtReader *in = OTF2_Reader_GetEvtReader(a->reader, location);
    if (!in)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the file is %s", path,
                       ending.exists ? "cut off or damaged" : "missing");
    uint64_t count = 0;
    a->undefined = NULL;
    OTF2_Reader_RegisterEvtCallbacks(a->reader, in, a->callbacks, a);
    /* Asking for one more shows that there is none. Archives that use SIONlib have no such file. */
    uint64_t most = ending.exists ? ending.events + ending.is_whole : UINT64_MAX;
    bool ok =
        (most == 0 || OTF2_Reader_ReadLocalEvents(a->reader, in, most, &count) == OTF2_SUCCESS) &&
        count < most && (ending.is_whole || !ending.exists);
    OTF2_EvtReader_GetPos(in, &count);
    OTF2_Reader_CloseEvtReader(a->reader, in);
    if (a->undefined)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: event %" PRIu64 " names a %s that is not defined", path, count,
                       a->undefined);
    return ok || tr_fail(error, TR_ERROR_INPUT,
                         "%s: the file is cut off or damaged after event %" PRIu64, path, count);
}

static bool play(void *reader, const tr_track_info *track, tr_player *player, GError **error)
{
    archive *a = reader;
    GError *cause = NULL;
    a->player = player;
    a->rank = track->rank;
    return (introduce(a, track->key, &cause) && read_events(a, track->key, &cause)) ||
           tr_play_cut(player, cause, error);
}

static void close_archive(void *reader)
{
    archive *a = reader;
    if (a->reader)
        OTF2_Reader_Close(a->reader);
    OTF2_EvtReaderCallbacks_Delete(a->callbacks);
    tr_otf2_defs_clear(&a->defs);
    tr_index_clear(&a->introduced);
    g_array_unref(a->stack);
    g_free(a->stem);
    g_free(a);
}

static void describe(tr_trace *trace, OTF2_Reader *reader)
{
    g_autofree char *creator = NULL;
    OTF2_Reader_GetCreator(reader, &creator);
    if (creator && *creator)
        tr_metadata_add(&trace->metadata, "creator", creator, false);
    /* EZTrace does not name itself. */
    trace->clocks = creator && g_str_has_prefix(creator, "Score-P") ? TR_CLOCKS_SYNCHRONISED
                    : g_hash_table_contains(trace->region_index, "EZTrace finalize")
                        ? TR_CLOCKS_SEPARATE
                        : TR_CLOCKS_UNKNOWN;
    trace->has_messages = true;
}

static bool open_otf2(tr_trace *trace, const GPtrArray *files, GError **error)
{
    static gsize is_quiet;
    if (g_once_init_enter(&is_quiet)) {
        OTF2_Error_RegisterCallback(keep_quiet, NULL);
        g_once_init_leave(&is_quiet, true);
    }
    const char *path = files->pdata[0];
    if (!g_str_has_suffix(path, ".otf2"))
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: an archive's anchor has to be unpacked, and named *.otf2", path);
    g_autoptr(tr_stream) anchor = tr_stream_open(path, NULL, error);
    if (!anchor)
        return false;
    archive *a = trace->reader = g_new(archive, 1);
    *a = (archive){.trace = trace,
                   .reader = is_anchor(tr_stream_head(anchor)) ? OTF2_Reader_Open(path) : NULL,
                   .callbacks = new_callbacks(),
                   .stem = g_strndup(path, strlen(path) - strlen(".otf2")),
                   .stack = g_array_new(false, false, sizeof(uint32_t))};
    trace->play = play;
    trace->close = close_archive;
    if (!a->reader || OTF2_Reader_SetSerialCollectiveCallbacks(a->reader) != OTF2_SUCCESS)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: the anchor is cut off, damaged, or too new for libotf2 " OTF2_VERSION,
                       path);
    OTF2_Reader_GetChunkSize(a->reader, &a->chunk_bytes, &(uint64_t){0});
    g_autofree char *definitions = g_strconcat(a->stem, ".def", NULL);
    if (!tr_otf2_read_ending(definitions, 0).is_whole ||
        tr_otf2_read_defs(&a->defs, a->reader, trace) != OTF2_SUCCESS)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the definitions are missing, cut off or damaged",
                       definitions);
    if (trace->ticks_per_s == 0)
        return tr_fail(error, TR_ERROR_INPUT, "%s: the clock's resolution is not given",
                       definitions);
    describe(trace, a->reader);
    OTF2_FileSubstrate substrate = OTF2_SUBSTRATE_UNDEFINED;
    OTF2_Reader_GetFileSubstrate(a->reader, &substrate);
    a->needs_definitions =
        trace->clocks == TR_CLOCKS_SYNCHRONISED && substrate == OTF2_SUBSTRATE_POSIX;
    return (OTF2_Reader_OpenDefFiles(a->reader) == OTF2_SUCCESS &&
            OTF2_Reader_OpenEvtFiles(a->reader) == OTF2_SUCCESS) ||
           tr_fail(error, TR_ERROR_INPUT, "%s: the files of the events cannot be opened", a->stem);
}
#else
static bool open_otf2(tr_trace *trace, const GPtrArray *files G_GNUC_UNUSED, GError **error)
{
    return tr_fail(error, TR_ERROR_INPUT, "%s: this treering was built without libotf2",
                   trace->path);
}
#endif

static bool sniff_otf2(const char *path, tr_str head)
{
    return tr_path_has_extension(path, ".otf2") || is_anchor(head);
}

const tr_reader tr_reader_otf2 = {.name = "otf2", .sniff = sniff_otf2, .open_trace = open_otf2};
