#include "formats/trace/open.h"

#if TR_HAVE_OTF2
#include "formats/trace/otf2_events.h"

static tr_ticks ticks(const tr_otf2_playing *a, OTF2_TimeStamp time)
{
    return (tr_ticks)(time - a->defs->origin);
}

static OTF2_CallbackCode lacks(tr_otf2_playing *a, const char *what)
{
    a->undefined = what;
    return OTF2_CALLBACK_INTERRUPT;
}

/* Events give ranks within their communicator; on an intercommunicator, within the other side. */
static uint32_t rank_in_world(const tr_otf2_playing *a, const tr_otf2_comm *comm, uint32_t rank)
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

static const tr_otf2_comm *find_comm(const tr_otf2_playing *a, OTF2_CommRef id)
{
    const tr_otf2_comm *comm = TR_OTF2_FIND(&a->defs->comms, tr_otf2_comm, id);
    return comm && comm->groups[0] ? comm : NULL;
}

/* EZTrace records MPI_PROC_NULL as the negative number that it is, in Open MPI -2 and in MPICH -1.
 * For a receive that can also be MPI_ANY_SOURCE; either way, nothing can be matched. */
static OTF2_CallbackCode play_message(tr_otf2_playing *a, tr_comm_event event)
{
    if (event.kind == TR_COMM_SEND && (int32_t)event.peer < 0)
        return OTF2_CALLBACK_SUCCESS;
    const tr_otf2_comm *comm = find_comm(a, event.communicator);
    event.peer = comm ? rank_in_world(a, comm, event.peer) : TR_NO_RANK;
    tr_play_comm(a->player, &event);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode play_request(tr_otf2_playing *a, tr_comm_kind kind, OTF2_TimeStamp time,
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

/* False for one that involves nobody else, or is on an intercommunicator. */
static bool describe_collective(const tr_otf2_playing *a, OTF2_CollectiveOp operation,
                                uint32_t root, tr_comm_event *event)
{
    const tr_otf2_comm *comm = find_comm(a, event->communicator);
    if (!comm || comm->groups[1] || comm->groups[0]->count < 2)
        return false;
    event->peer = rank_in_world(a, comm, root);
    event->pattern = pattern_of(operation);
    event->members = comm->groups[0]->count;
    event->place = tr_otf2_place(comm->groups[0], a->rank);
    return true;
}

static uint32_t count_members(const tr_otf2_playing *a, OTF2_CommRef id)
{
    const tr_otf2_comm *comm = find_comm(a, id);
    return comm ? comm->groups[0]->count : 0;
}

static OTF2_CallbackCode play_sync(tr_otf2_playing *a, OTF2_TimeStamp time, tr_sync_event event)
{
    event.time = ticks(a, time);
    tr_play_sync(a->player, event);
    return OTF2_CALLBACK_SUCCESS;
}

/* Plays the stack of a calling context, less its `dropped` innermost calls. The `fresh` innermost
 * ones have been entered since the last record, even if the same regions were open then. */
static OTF2_CallbackCode play_context(tr_otf2_playing *a, OTF2_TimeStamp time,
                                      OTF2_CallingContextRef id, size_t dropped, size_t fresh)
{
    g_array_set_size(a->stack, 0);
    while (id != OTF2_UNDEFINED_CALLING_CONTEXT) {
        const tr_otf2_context *context = TR_OTF2_FIND(&a->defs->contexts, tr_otf2_context, id);
        const tr_otf2_region *region =
            context ? TR_OTF2_FIND(&a->defs->regions, tr_otf2_region, context->region) : NULL;
        if (!region || a->stack->len >= a->defs->contexts.items->len)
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
    tr_otf2_playing *a = data;
    const tr_otf2_region *region = TR_OTF2_FIND(&a->defs->regions, tr_otf2_region, id);
    if (!region)
        return lacks(a, "region");
    tr_play_enter(a->player, ticks(a, time), region->region);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef id)
{
    tr_otf2_playing *a = data;
    const tr_otf2_region *region = TR_OTF2_FIND(&a->defs->regions, tr_otf2_region, id);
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
    tr_otf2_playing *a = data;
    tr_comm_event event = {TR_COMM_COLLECTIVE, ticks(a, time), .communicator = id,
                           .bytes = MAX(sent, received)};
    if (!describe_collective(a, operation, root, &event))
        return OTF2_CALLBACK_SUCCESS;
    if (operation < OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        tr_play_comm(a->player, &event);
    else if (operation == OTF2_COLLECTIVE_OP_CREATE_HANDLE)
        play_sync(
            a, time,
            (tr_sync_event){TR_SYNC_NEW_COMMUNICATOR, .object = id, .members = event.members});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_collective_start(EVENT, uint64_t request)
{
    return play_sync(data, time, (tr_sync_event){TR_SYNC_COLLECTIVE_START, .number = request});
}

static OTF2_CallbackCode on_collective_end(EVENT, OTF2_CollectiveOp operation, OTF2_CommRef id,
                                           uint32_t root, uint64_t sent, uint64_t received,
                                           uint64_t request)
{
    tr_comm_event event = {TR_COMM_COLLECTIVE, .communicator = id, .bytes = MAX(sent, received)};
    bool is_known = describe_collective(data, operation, root, &event);
    return play_sync(data, time,
                     (tr_sync_event){TR_SYNC_COLLECTIVE_END, .number = request,
                                     .collective = is_known ? &event : NULL});
}

static OTF2_CallbackCode on_window_collective(EVENT, OTF2_CollectiveOp operation,
                                              OTF2_RmaSyncLevel level, OTF2_RmaWinRef window,
                                              uint32_t root, uint64_t sent, uint64_t received)
{
    tr_otf2_playing *a = data;
    const OTF2_CommRef *comm = TR_OTF2_FIND(&a->defs->windows, OTF2_CommRef, window);
    tr_sync_event event = {TR_SYNC_FENCE, .object = window,
                           .members = comm ? count_members(a, *comm) : 0};
    if (operation == OTF2_COLLECTIVE_OP_CREATE_HANDLE ||
        operation == OTF2_COLLECTIVE_OP_CREATE_HANDLE_AND_ALLOCATE)
        event.kind = TR_SYNC_NEW_WINDOW;
    else if (operation == OTF2_COLLECTIVE_OP_DESTROY_HANDLE ||
             operation == OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE)
        event.kind = TR_SYNC_FREE_WINDOW;
    else if (operation != OTF2_COLLECTIVE_OP_BARRIER)
        return OTF2_CALLBACK_SUCCESS;
    return event.members < 2 ? OTF2_CALLBACK_SUCCESS : play_sync(a, time, event);
}

static OTF2_CallbackCode on_epoch(EVENT, OTF2_RmaSyncLevel level, OTF2_RmaWinRef window,
                                  OTF2_GroupRef id)
{
    tr_otf2_playing *a = data;
    const tr_otf2_group *group = TR_OTF2_FIND(&a->defs->groups, tr_otf2_group, id);
    for (size_t i = 0; group && group->type == OTF2_GROUP_TYPE_COMM_GROUP && i < group->count; i++)
        play_sync(
            a, time,
            (tr_sync_event){TR_SYNC_EPOCH, .object = window, .peer = (uint32_t)group->members[i]});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_lock_window(EVENT, OTF2_RmaWinRef window, uint32_t target,
                                        uint64_t lock, OTF2_LockType type)
{
    return play_sync(data, time,
                     (tr_sync_event){TR_SYNC_LOCK_WINDOW, .object = window, .peer = target,
                                     .is_exclusive = type == OTF2_LOCK_EXCLUSIVE});
}

static OTF2_CallbackCode on_unlock_window(EVENT, OTF2_RmaWinRef window, uint32_t target,
                                          uint64_t lock)
{
    return play_sync(data, time,
                     (tr_sync_event){TR_SYNC_UNLOCK_WINDOW, .object = window, .peer = target});
}

static OTF2_CallbackCode on_one_sided(EVENT, OTF2_RmaWinRef window, uint32_t peer, uint64_t bytes,
                                      uint64_t request)
{
    tr_player_counts(((tr_otf2_playing *)data)->player)->one_sided++;
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_atomic(EVENT, OTF2_RmaWinRef window, uint32_t peer,
                                   OTF2_RmaAtomicType type, uint64_t sent, uint64_t received,
                                   uint64_t request)
{
    return on_one_sided(location, time, position, data, attributes, window, peer, sent, request);
}

static OTF2_CallbackCode on_fork(EVENT, OTF2_Paradigm model, uint32_t threads)
{
    return play_sync(data, time, (tr_sync_event){TR_SYNC_FORK});
}

static OTF2_CallbackCode on_team_begin(EVENT, OTF2_CommRef team)
{
    return play_sync(
        data, time,
        (tr_sync_event){TR_SYNC_TEAM_BEGIN, .object = team, .members = count_members(data, team)});
}

static OTF2_CallbackCode on_team_end(EVENT, OTF2_CommRef team)
{
    return play_sync(data, time, (tr_sync_event){TR_SYNC_TEAM_END, .object = team});
}

static OTF2_CallbackCode on_task_switch(EVENT, OTF2_CommRef team, uint32_t creator,
                                        uint32_t generation)
{
    return play_sync(data, time, (tr_sync_event){TR_SYNC_TASK_SWITCH, .object = team});
}

/* Score-P numbers the locks of OpenMP and those of POSIX threads apart. */
static uint32_t lock_of(OTF2_Paradigm model, uint32_t lock)
{
    return model == OTF2_PARADIGM_OPENMP ? lock : ~lock;
}

static OTF2_CallbackCode on_acquire(EVENT, OTF2_Paradigm model, uint32_t lock, uint32_t order)
{
    return play_sync(
        data, time,
        (tr_sync_event){TR_SYNC_ACQUIRE_LOCK, .object = lock_of(model, lock), .number = order});
}

static OTF2_CallbackCode on_release(EVENT, OTF2_Paradigm model, uint32_t lock, uint32_t order)
{
    return play_sync(
        data, time,
        (tr_sync_event){TR_SYNC_RELEASE_LOCK, .object = lock_of(model, lock), .number = order});
}

static OTF2_CallbackCode on_recording(EVENT, OTF2_MeasurementMode mode)
{
    tr_otf2_playing *a = data;
    if (a->stops_at_limit && mode == OTF2_MEASUREMENT_OFF)
        tr_play_limit(a->player, ticks(a, time));
    else
        tr_play_recording(a->player, ticks(a, time), mode == OTF2_MEASUREMENT_ON);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_flush(EVENT, OTF2_TimeStamp stop)
{
    tr_play_flush(((tr_otf2_playing *)data)->player, ticks(data, time), ticks(data, stop));
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_metric(EVENT, OTF2_MetricRef id, uint8_t count, const OTF2_Type *types,
                                   const OTF2_MetricValue *values)
{
    tr_otf2_playing *a = data;
    const tr_otf2_metric *metric = TR_OTF2_FIND(&a->defs->metrics, tr_otf2_metric, id);
    metric = metric ? TR_OTF2_FIND(&a->defs->metrics, tr_otf2_metric, metric->like) : NULL;
    for (size_t i = 0; metric && i < MIN(count, metric->count); i++) {
        uint32_t counter = metric->counters[i];
        double value = types[i] == OTF2_TYPE_DOUBLE  ? values[i].floating_point
                       : types[i] == OTF2_TYPE_INT64 ? (double)values[i].signed_int
                                                     : (double)values[i].unsigned_int;
        if (counter != TR_NOT_INDEXED)
            tr_play_counter(a->player, ticks(a, time), counter,
                            value * g_array_index(a->defs->scales, double, counter));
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

// NOLINTEND(misc-unused-parameters)

OTF2_EvtReaderCallbacks *tr_otf2_new_callbacks(void)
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
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(on, on_collective_start);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(on, on_collective_end);
    OTF2_EvtReaderCallbacks_SetRmaCollectiveEndCallback(on, on_window_collective);
    OTF2_EvtReaderCallbacks_SetRmaGroupSyncCallback(on, on_epoch);
    OTF2_EvtReaderCallbacks_SetRmaRequestLockCallback(on, on_lock_window);
    OTF2_EvtReaderCallbacks_SetRmaAcquireLockCallback(on, on_lock_window);
    OTF2_EvtReaderCallbacks_SetRmaReleaseLockCallback(on, on_unlock_window);
    OTF2_EvtReaderCallbacks_SetRmaPutCallback(on, on_one_sided);
    OTF2_EvtReaderCallbacks_SetRmaGetCallback(on, on_one_sided);
    OTF2_EvtReaderCallbacks_SetRmaAtomicCallback(on, on_atomic);
    OTF2_EvtReaderCallbacks_SetThreadForkCallback(on, on_fork);
    OTF2_EvtReaderCallbacks_SetThreadTeamBeginCallback(on, on_team_begin);
    OTF2_EvtReaderCallbacks_SetThreadTeamEndCallback(on, on_team_end);
    OTF2_EvtReaderCallbacks_SetThreadTaskSwitchCallback(on, on_task_switch);
    OTF2_EvtReaderCallbacks_SetThreadAcquireLockCallback(on, on_acquire);
    OTF2_EvtReaderCallbacks_SetThreadReleaseLockCallback(on, on_release);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(on, on_flush);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(on, on_recording);
    OTF2_EvtReaderCallbacks_SetMetricCallback(on, on_metric);
    OTF2_EvtReaderCallbacks_SetCallingContextEnterCallback(on, on_context_enter);
    OTF2_EvtReaderCallbacks_SetCallingContextLeaveCallback(on, on_context_leave);
    OTF2_EvtReaderCallbacks_SetCallingContextSampleCallback(on, on_context_sample);
    return on;
}
#endif
