#include <glib.h>

#if TR_HAVE_OTF2
#include "formats/trace/probe/messages.h"

#include "base/index.h"

/* The fields of TR_RECORD_SEND, _RECEIVE and _COLLECTIVE, and the forms of
 * probe/modules/mpi/events.h. */
enum { COMM, PEER, TAG, BYTES, FORM, HANDLE, RECEIVED, OPERATION = PEER, ROOT = TAG };
enum { BLOCKING, IMMEDIATE, PERSISTENT, WITH_SEND };

typedef struct {
    tr_raw_record made; /* the detail that made it */
    tr_communicator comm;
    const tr_location_writer *maker;
    uint64_t id; /* 0 while it is not active */
} request;

/* A handle may stand for several requests at a time. MPIs give the same one for all sends that are
 * complete at once, and a thread may get one that another has finished, but not yet recorded. */
struct tr_messages {
    tr_communicators *communicators;
    tr_index handles;
    GArray *queues; /* of GQueue, by those: its requests, the oldest first */
};

static void clear_queue(void *queue)
{
    g_queue_clear_full(queue, g_free);
}

tr_messages *tr_messages_new(tr_archive *archive, const tr_traced_process *process)
{
    tr_messages m = {tr_communicators_new(archive, process),
                     .queues = g_array_new(false, true, sizeof(GQueue))};
    g_array_set_clear_func(m.queues, clear_queue);
    return g_memdup2(&m, sizeof m);
}

void tr_messages_free(tr_messages *m)
{
    tr_communicators_free(m->communicators);
    tr_index_clear(&m->handles);
    g_array_unref(m->queues);
    g_free(m);
}

static GQueue *queue_of(tr_messages *m, uint64_t handle)
{
    uint32_t number = tr_index_add(&m->handles, handle);
    if (number == m->queues->len)
        g_array_set_size(m->queues, number + 1);
    return &g_array_index(m->queues, GQueue, number);
}

/* The oldest that this thread has made, or else the oldest. */
static GList *find_request(const GQueue *queue, const tr_location_writer *out)
{
    enum { MAX_STEPS = 16 };
    GList *link = queue->head;
    for (int step = 0; link && step < MAX_STEPS; link = link->next, step++)
        if (((const request *)link->data)->maker == out)
            return link;
    return queue->head;
}

static uint32_t root_of(const request *r)
{
    uint64_t root = r->made.fields[ROOT];
    bool is_between_groups =
        r->comm.groups[1] != OTF2_UNDEFINED_GROUP &&
        (root == OTF2_COLLECTIVE_ROOT_SELF || root == OTF2_COLLECTIVE_ROOT_THIS_GROUP);
    return root < r->comm.peers || is_between_groups ? (uint32_t)root : OTF2_COLLECTIVE_ROOT_NONE;
}

static void play_blocking(tr_location_writer *out, const request *r, uint64_t end_ns)
{
    const uint64_t *f = r->made.fields;
    if (r->made.kind == TR_RECORD_SEND) {
        TR_WRITE(out, MpiSend, TR_AT_ENTER, (uint32_t)f[PEER], r->comm.id, (uint32_t)f[TAG],
                 f[BYTES]);
    } else if (r->made.kind == TR_RECORD_RECEIVE) {
        TR_WRITE(out, MpiRecv, end_ns, (uint32_t)f[PEER], r->comm.id, (uint32_t)f[TAG], f[BYTES]);
    } else {
        TR_WRITE(out, MpiCollectiveBegin, TR_AT_ENTER);
        TR_WRITE(out, MpiCollectiveEnd, end_ns, (OTF2_CollectiveOp)f[OPERATION], r->comm.id,
                 root_of(r), f[BYTES], f[RECEIVED]);
    }
}

/* Another thread may finish the request, so the id has to be the only one in its rank. */
static void start(tr_location_writer *out, request *r)
{
    const uint64_t *f = r->made.fields;
    r->id = ++out->requests * TR_PROBE_MAX_THREADS + out->number % TR_PROBE_MAX_THREADS;
    if (r->made.kind == TR_RECORD_SEND)
        TR_WRITE(out, MpiIsend, TR_AT_ENTER, (uint32_t)f[PEER], r->comm.id, (uint32_t)f[TAG],
                 f[BYTES], r->id);
    else if (r->made.kind == TR_RECORD_RECEIVE)
        TR_WRITE(out, MpiIrecvRequest, TR_AT_ENTER, r->id);
    else
        TR_WRITE(out, NonBlockingCollectiveRequest, TR_AT_ENTER, r->id);
}

static void finish(tr_location_writer *out, const request *r, const uint64_t *status,
                   uint64_t end_ns)
{
    enum { IS_CANCELLED = BYTES + 1 };
    const uint64_t *f = r->made.fields, *message = f[FORM] == WITH_SEND ? f : status;
    if (r->made.kind == TR_RECORD_COLLECTIVE)
        TR_WRITE(out, NonBlockingCollectiveComplete, end_ns, (OTF2_CollectiveOp)f[OPERATION],
                 r->comm.id, root_of(r), f[BYTES], f[RECEIVED], r->id);
    else if (status[IS_CANCELLED] && f[FORM] != WITH_SEND)
        TR_WRITE(out, MpiRequestCancelled, end_ns, r->id);
    else if (r->made.kind == TR_RECORD_SEND)
        TR_WRITE(out, MpiIsendComplete, end_ns, r->id);
    else if (message[PEER] < r->comm.peers)
        TR_WRITE(out, MpiIrecv, end_ns, (uint32_t)message[PEER], r->comm.id, (uint32_t)message[TAG],
                 message[BYTES], r->id);
}

static bool play_on_comm(tr_messages *m, tr_location_writer *out, const tr_raw_record *detail,
                         uint64_t end_ns)
{
    const uint64_t *f = detail->fields;
    const tr_communicator *comm = tr_communicators_find(m->communicators, f[COMM]);
    if (!comm ||
        (detail->kind == TR_RECORD_COLLECTIVE ? f[OPERATION] >= OTF2_COLLECTIVE_OP_CREATE_HANDLE
                                              : f[PEER] >= comm->peers))
        return false;
    request r = {*detail, *comm, out};
    if (detail->kind == TR_RECORD_FOUND) {
        OTF2_AttributeList_RemoveAllAttributes(out->attributes);
        OTF2_AttributeList_AddUint32(out->attributes, TR_ATTRIBUTE_PEER, (uint32_t)f[PEER]);
        OTF2_AttributeList_AddCommRef(out->attributes, TR_ATTRIBUTE_COMM, comm->id);
        OTF2_AttributeList_AddUint32(out->attributes, TR_ATTRIBUTE_TAG, (uint32_t)f[TAG]);
    } else if (f[FORM] == BLOCKING) {
        play_blocking(out, &r, end_ns);
    } else {
        if (f[FORM] != PERSISTENT)
            start(out, &r);
        g_queue_push_tail(queue_of(m, f[HANDLE]), g_memdup2(&r, sizeof r));
    }
    return true;
}

/* Requests that carry no message of their own, such as a file's, are not known. */
static void play_on_request(tr_messages *m, tr_location_writer *out, const tr_raw_record *detail,
                            uint64_t end_ns)
{
    GQueue *queue = queue_of(m, detail->fields[0]);
    GList *link = find_request(queue, out);
    if (!link)
        return;
    request *r = link->data;
    if (detail->kind == TR_RECORD_START) {
        start(out, r);
        return;
    }
    bool is_done = detail->kind == TR_RECORD_DONE;
    if (r->id != 0 &&
        (is_done || (detail->kind == TR_RECORD_FREE && r->made.kind == TR_RECORD_SEND)))
        finish(out, r, detail->fields, end_ns);
    if (is_done && r->made.fields[FORM] == PERSISTENT) {
        r->id = 0;
        return;
    }
    g_queue_delete_link(queue, link);
    if (detail->kind == TR_RECORD_RENAME)
        g_queue_push_tail(queue_of(m, detail->fields[1]), r);
    else
        g_free(r);
}

bool tr_messages_play(tr_messages *m, tr_location_writer *out, const tr_raw_record *detail,
                      uint64_t end_ns)
{
    if (detail->kind >= TR_RECORD_RANKS)
        return tr_communicators_play(m->communicators, out, detail, end_ns);
    if (detail->kind >= TR_RECORD_START) {
        play_on_request(m, out, detail, end_ns);
    } else if (detail->kind == TR_RECORD_BYTES) {
        OTF2_AttributeList_RemoveAllAttributes(out->attributes);
        OTF2_AttributeList_AddUint64(out->attributes, TR_ATTRIBUTE_BYTES, detail->fields[0]);
    } else {
        return play_on_comm(m, out, detail, end_ns);
    }
    return true;
}
#endif
