#include <glib.h>

#if TR_HAVE_OTF2
#include "formats/trace/probe/communicators.h"

#include "base/index.h"

/* As in probe/modules/mpi/events.h. */
enum { WORLD, SELF, COPY, SPLIT, BY_MEMBERS, IMMEDIATE_COPY };
enum { FREE, FENCE, POST, START, COMPLETE, WAIT, LOCK_EXCLUSIVE, LOCK_SHARED, UNLOCK };
enum { PUT, GET, ACCUMULATE, FETCH, COMPARE };

typedef struct {
    OTF2_RmaWinRef id;
    uint32_t peers;
    bool allocates;
    OTF2_GroupRef origins, targets; /* of the latest MPI_Win_post and MPI_Win_start */
} window;

struct tr_communicators {
    tr_archive *archive;
    const tr_traced_process *process;
    tr_index comm_handles, window_handles, kinds;
    GArray *comms, *windows, *kind_counts; /* by those three numbers */
    GArray *ranks;                         /* of uint64_t, for the next detail */
    bool has_strangers;                    /* among them */
};

tr_communicators *tr_communicators_new(tr_archive *archive, const tr_traced_process *process)
{
    tr_communicators all = {archive,
                            process,
                            .comms = g_array_new(false, true, sizeof(tr_communicator)),
                            .windows = g_array_new(false, true, sizeof(window)),
                            .kind_counts = g_array_new(false, true, sizeof(uint32_t)),
                            .ranks = g_array_new(false, false, sizeof(uint64_t))};
    return g_memdup2(&all, sizeof all);
}

void tr_communicators_free(tr_communicators *all)
{
    tr_index_clear(&all->comm_handles);
    tr_index_clear(&all->window_handles);
    tr_index_clear(&all->kinds);
    g_array_unref(all->comms);
    g_array_unref(all->windows);
    g_array_unref(all->kind_counts);
    g_array_unref(all->ranks);
    g_free(all);
}

const tr_communicator *tr_communicators_find(const tr_communicators *all, uint64_t handle)
{
    uint32_t number = tr_index_find(&all->comm_handles, handle);
    const tr_communicator *comm =
        number == TR_NOT_INDEXED ? NULL : &g_array_index(all->comms, tr_communicator, number);
    return comm && comm->peers > 0 ? comm : NULL;
}

/* How many of this kind the process has made before. */
static uint32_t take_ordinal(tr_communicators *all, uint64_t kind)
{
    uint32_t number = tr_index_add(&all->kinds, kind);
    g_array_set_size(all->kind_counts, all->kinds.count);
    return g_array_index(all->kind_counts, uint32_t, number)++;
}

static void add_ranks(tr_communicators *all, uint32_t first, uint32_t step, uint64_t count)
{
    uint32_t size = all->process->mpi_size;
    for (uint32_t i = 0; i < count && !all->has_strangers; i++) {
        uint64_t rank = (uint32_t)(first + i * step);
        all->has_strangers = rank >= size || all->ranks->len == size;
        g_array_append_val(all->ranks, rank);
    }
}

static OTF2_GroupRef group_of(const tr_communicators *all, guint first, guint end)
{
    const uint64_t *ranks = first < end ? &g_array_index(all->ranks, uint64_t, first) : NULL;
    return tr_archive_group(all->archive, OTF2_PARADIGM_MPI, ranks, end - first);
}

/* Without its id. The two sides of an intercommunicator put their groups in the same order. */
static tr_communicator of_ranks(const tr_communicators *all, uint64_t local_size)
{
    guint count = all->ranks->len;
    if (all->has_strangers || local_size == 0 || local_size > count)
        return (tr_communicator){0};
    OTF2_GroupRef local = group_of(all, 0, (guint)local_size);
    if (local_size == count)
        return (tr_communicator){.groups = {local, OTF2_UNDEFINED_GROUP}, .peers = count};
    OTF2_GroupRef remote = group_of(all, (guint)local_size, count);
    return (tr_communicator){.groups = {MIN(local, remote), MAX(local, remote)},
                             .peers = count - (uint32_t)local_size};
}

static tr_communicator describe(tr_communicators *all, uint64_t origin,
                                const tr_communicator *parent, uint64_t local_size)
{
    if (all->process->mpi_size == 0 || all->process->has_twin)
        return (tr_communicator){0};
    if (origin == SELF)
        return (tr_communicator){
            .groups = {tr_archive_self_group(all->archive), OTF2_UNDEFINED_GROUP}, .peers = 1};
    if (origin == COPY || origin == IMMEDIATE_COPY)
        return parent ? *parent : (tr_communicator){0};
    if (origin == WORLD)
        add_ranks(all, 0, 1, local_size = all->process->mpi_size);
    return of_ranks(all, local_size);
}

static void add_comm(tr_communicators *all, tr_location_writer *out, const uint64_t *f,
                     uint64_t end_ns)
{
    enum { HANDLE, ORIGIN, PARENT, LOCAL_SIZE, TAG };
    const tr_communicator *parent =
        f[ORIGIN] >= COPY ? tr_communicators_find(all, f[PARENT]) : NULL;
    if (parent && (f[ORIGIN] == COPY || f[ORIGIN] == SPLIT)) {
        TR_WRITE(out, MpiCollectiveBegin, TR_AT_ENTER);
        TR_WRITE(out, MpiCollectiveEnd, end_ns, OTF2_COLLECTIVE_OP_CREATE_HANDLE, parent->id,
                 OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
    }
    tr_communicator comm = describe(all, f[ORIGIN], parent, f[LOCAL_SIZE]);
    if (comm.peers > 0) {
        tr_comm_identity identity = {all->process->header.job_id,
                                     {comm.groups[0], comm.groups[1]},
                                     parent ? parent->id : OTF2_UNDEFINED_COMM,
                                     (uint32_t)f[ORIGIN],
                                     (uint32_t)f[TAG]};
        uint64_t kind = tr_scramble(tr_pair_key(comm.groups[0], comm.groups[1]));
        kind = tr_scramble(kind + tr_pair_key(identity.parent, identity.tag)) + identity.way;
        identity.ordinal = take_ordinal(all, kind);
        comm.id = tr_archive_comm(all->archive, &identity,
                                  f[ORIGIN] == WORLD  ? "MPI_COMM_WORLD"
                                  : f[ORIGIN] == SELF ? "MPI_COMM_SELF"
                                                      : "");
    }
    uint32_t number = tr_index_add(&all->comm_handles, f[HANDLE]);
    g_array_set_size(all->comms, all->comm_handles.count);
    g_array_index(all->comms, tr_communicator, number) = comm;
}

/* Windows */

static void end_collective(tr_location_writer *out, const window *w, OTF2_CollectiveOp operation,
                           uint64_t end_ns)
{
    TR_WRITE(out, RmaCollectiveEnd, end_ns, operation,
             OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY, w->id,
             OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
}

static void add_window(tr_communicators *all, tr_location_writer *out, const uint64_t *f,
                       uint64_t end_ns)
{
    enum { HANDLE, COMM, ALLOCATES };
    const tr_communicator *comm = tr_communicators_find(all, f[COMM]);
    window w = {0};
    if (comm && comm->groups[1] == OTF2_UNDEFINED_GROUP) {
        w = (window){tr_archive_window(all->archive, comm->id, take_ordinal(all, comm->id)),
                     comm->peers, f[ALLOCATES], OTF2_UNDEFINED_GROUP, OTF2_UNDEFINED_GROUP};
        TR_WRITE(out, RmaCollectiveBegin, TR_AT_ENTER);
        TR_WRITE(out, RmaWinCreate, end_ns, w.id);
        end_collective(out, &w,
                       w.allocates ? OTF2_COLLECTIVE_OP_CREATE_HANDLE_AND_ALLOCATE
                                   : OTF2_COLLECTIVE_OP_CREATE_HANDLE,
                       end_ns);
    }
    uint32_t number = tr_index_add(&all->window_handles, f[HANDLE]);
    g_array_set_size(all->windows, all->window_handles.count);
    g_array_index(all->windows, window, number) = w;
}

static void play_group_epoch(const tr_communicators *all, tr_location_writer *out, window *w,
                             uint64_t epoch, uint64_t end_ns)
{
    OTF2_GroupRef *group = epoch == POST || epoch == WAIT ? &w->origins : &w->targets;
    bool opens = epoch == POST || epoch == START;
    if (opens)
        *group = all->has_strangers ? OTF2_UNDEFINED_GROUP : group_of(all, 0, all->ranks->len);
    if (*group != OTF2_UNDEFINED_GROUP)
        TR_WRITE(out, RmaGroupSync, end_ns,
                 opens ? OTF2_RMA_SYNC_LEVEL_NONE
                       : OTF2_RMA_SYNC_LEVEL_PROCESS | OTF2_RMA_SYNC_LEVEL_MEMORY,
                 w->id, *group);
}

static void play_epoch(const tr_communicators *all, tr_location_writer *out, window *w,
                       uint64_t epoch, uint64_t rank, uint64_t end_ns)
{
    uint32_t target = rank < w->peers ? (uint32_t)rank : OTF2_UNDEFINED_UINT32;
    if (epoch == FREE || epoch == FENCE)
        TR_WRITE(out, RmaCollectiveBegin, TR_AT_ENTER);
    if (epoch == FENCE) {
        end_collective(out, w, OTF2_COLLECTIVE_OP_BARRIER, end_ns);
    } else if (epoch == FREE) {
        TR_WRITE(out, RmaWinDestroy, end_ns, w->id);
        end_collective(out, w,
                       w->allocates ? OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE
                                    : OTF2_COLLECTIVE_OP_DESTROY_HANDLE,
                       end_ns);
    } else if (epoch <= WAIT) {
        play_group_epoch(all, out, w, epoch, end_ns);
    } else if (epoch == UNLOCK) {
        TR_WRITE(out, RmaReleaseLock, end_ns, w->id, target, 0);
    } else {
        TR_WRITE(out, RmaRequestLock, TR_AT_ENTER, w->id, target, 0,
                 epoch == LOCK_SHARED ? OTF2_LOCK_SHARED : OTF2_LOCK_EXCLUSIVE);
    }
}

static void play_transfer(tr_location_writer *out, const window *w, const uint64_t *f,
                          uint64_t end_ns)
{
    enum { HANDLE, KIND, TARGET, SENT, RECEIVED };
    if (f[TARGET] >= w->peers)
        return;
    uint32_t target = (uint32_t)f[TARGET];
    uint64_t id = ++out->requests;
    if (f[KIND] == PUT)
        TR_WRITE(out, RmaPut, TR_AT_ENTER, w->id, target, f[SENT], id);
    else if (f[KIND] == GET)
        TR_WRITE(out, RmaGet, TR_AT_ENTER, w->id, target, f[RECEIVED], id);
    else
        TR_WRITE(out, RmaAtomic, TR_AT_ENTER, w->id, target,
                 f[KIND] == ACCUMULATE ? OTF2_RMA_ATOMIC_TYPE_ACCUMULATE
                 : f[KIND] == FETCH    ? OTF2_RMA_ATOMIC_TYPE_FETCH_AND_ACCUMULATE
                                       : OTF2_RMA_ATOMIC_TYPE_COMPARE_AND_SWAP,
                 f[SENT], f[RECEIVED], id);
    TR_WRITE(out, RmaOpCompleteBlocking, end_ns, w->id, id);
}

static bool play_on_window(tr_communicators *all, tr_location_writer *out,
                           const tr_raw_record *detail, uint64_t end_ns)
{
    uint32_t number = tr_index_find(&all->window_handles, detail->fields[0]);
    window *w = number == TR_NOT_INDEXED ? NULL : &g_array_index(all->windows, window, number);
    if (!w || w->peers == 0)
        return false;
    if (detail->kind == TR_RECORD_EPOCH)
        play_epoch(all, out, w, detail->fields[1], detail->fields[2], end_ns);
    else if (detail->kind == TR_RECORD_TRANSFER)
        play_transfer(out, w, detail->fields, end_ns);
    return true;
}

bool tr_communicators_play(tr_communicators *all, tr_location_writer *out,
                           const tr_raw_record *detail, uint64_t end_ns)
{
    const uint64_t *f = detail->fields;
    if (detail->kind == TR_RECORD_RANKS) {
        add_ranks(all, (uint32_t)f[0], (uint32_t)f[1], f[2]);
        return true;
    }
    bool is_known = true;
    if (detail->kind == TR_RECORD_COMM)
        add_comm(all, out, f, end_ns);
    else if (detail->kind == TR_RECORD_WINDOW)
        add_window(all, out, f, end_ns);
    else
        is_known = play_on_window(all, out, detail, end_ns);
    g_array_set_size(all->ranks, 0);
    all->has_strangers = false;
    return is_known;
}
#endif
