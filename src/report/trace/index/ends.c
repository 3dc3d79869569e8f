#include "report/trace/index/ends.h"

#include "analysis/trace/comm_sample.h"

/* A request that stays open while this many others start is given up. */
enum { QUEUE_SIZE = 1 << 16, BALANCES = 1 << 18 };

struct tr_balances {
    struct {
        uint32_t surplus;
        bool is_shared;
    } slots[BALANCES];
};

typedef struct {
    tr_end end; /* of the kind TR_COMM_POST or TR_COMM_CANCEL while it has no message */
    uint64_t request;
    bool is_open;
} queued_end;

typedef struct {
    uint32_t count, track;
} channel;

struct tr_end_writer {
    const tr_trace *trace;
    tr_spool *spool;
    tr_window window;
    tr_balances *balances;

    /* Of the rank. */
    uint32_t rank;
    tr_index channel_index;
    GArray *channels;

    /* Of the track. Ends wait in a ring until they and all earlier ones are complete. */
    uint32_t track;
    tr_spans made;
    tr_ticks now;
    queued_end *queue;
    size_t head, tail;
    GHashTable *open; /* by their request */
};

tr_end_writer *tr_end_writer_new(const tr_trace *trace, tr_spool *spool, tr_window window)
{
    tr_end_writer *writer = g_new(tr_end_writer, 1);
    *writer = (tr_end_writer){trace,
                              spool,
                              window,
                              g_new0(tr_balances, 1),
                              .channels = g_array_new(false, false, sizeof(channel)),
                              .queue = g_new(queued_end, QUEUE_SIZE),
                              .open = g_hash_table_new(g_int64_hash, g_int64_equal)};
    return writer;
}

void tr_end_writer_free(tr_end_writer *writer)
{
    g_hash_table_unref(writer->open);
    g_free(writer->queue);
    tr_spans_clear(&writer->made);
    g_array_unref(writer->channels);
    tr_index_clear(&writer->channel_index);
    g_free(writer->balances);
    g_free(writer);
}

tr_balances *tr_end_writer_balances(tr_end_writer *writer)
{
    return g_steal_pointer(&writer->balances);
}

void tr_end_writer_begin(tr_end_writer *writer, size_t track)
{
    const tr_track_info *own = tr_trace_track(writer->trace, track);
    if (own->rank != writer->rank) {
        tr_index_clear(&writer->channel_index);
        g_array_set_size(writer->channels, 0);
    }
    writer->rank = own->rank;
    writer->track = (uint32_t)track;
    writer->now = -TR_FARTHEST_TICK;
    writer->head = writer->tail = 0;
}

static uint64_t channel_of(const tr_trace *trace, const tr_end *end, uint32_t rank)
{
    tr_comm_event event = {
        .kind = end->kind, .peer = end->peer, .communicator = end->communicator, .tag = end->tag};
    return trace->is_message_driven ? tr_scramble(tr_numbered_message(&event, rank))
                                    : tr_channel_of(&event, rank);
}

bool tr_end_id(const tr_trace *trace, const tr_balances *balances, const tr_end *end, uint32_t rank,
               uint64_t *id)
{
    uint64_t key = channel_of(trace, end, rank);
    *id = trace->is_message_driven ? key : key + end->number;
    return end->kind != TR_COMM_COLLECTIVE && !balances->slots[key % BALANCES].is_shared &&
           (balances->slots[key % BALANCES].surplus == 0 || trace->ends_early);
}

static uint32_t count_message(tr_end_writer *w, const tr_end *end)
{
    bool sends = end->kind == TR_COMM_SEND;
    uint64_t key = channel_of(w->trace, end, w->rank);
    uint32_t place = tr_index_add(&w->channel_index, key + sends);
    if (place == w->channels->len)
        g_array_append_vals(w->channels, &(channel){.track = w->track}, 1);
    channel *own = &g_array_index(w->channels, channel, place);
    w->balances->slots[key % BALANCES].surplus += sends ? 1 : UINT32_MAX;
    w->balances->slots[key % BALANCES].is_shared |= own->track != w->track;
    return own->count++;
}

static void write_first(tr_end_writer *w)
{
    queued_end *first = &w->queue[w->head++ % QUEUE_SIZE];
    if (first->is_open && g_hash_table_lookup(w->open, &first->request) == first)
        g_hash_table_remove(w->open, &first->request);
    tr_end *end = &first->end;
    if (end->kind == TR_COMM_POST || end->kind == TR_COMM_CANCEL)
        return;
    if (end->kind != TR_COMM_COLLECTIVE && !w->trace->is_message_driven)
        end->number = count_message(w, end);
    uint64_t numbers[] = {0,
                          end->kind,
                          (uint64_t)(end->when.from - end->first.enter),
                          end->first.region + 1U,
                          (uint64_t)(end->when.to - end->last.enter),
                          end->last.region + 1U,
                          end->peer + 1U,
                          end->communicator,
                          end->tag,
                          end->number,
                          end->bytes};
    if (end->when.from <= w->window.to && end->when.to >= w->window.from)
        tr_spans_add(&w->made, w->spool, end->when, numbers, G_N_ELEMENTS(numbers));
}

tr_end tr_unpack_end(tr_window when, const uint8_t *numbers)
{
    tr_end end = {(tr_comm_kind)tr_unpack_number(&numbers), when};
    end.first.enter = when.from - (tr_ticks)tr_unpack_number(&numbers);
    end.first.region = (uint32_t)tr_unpack_number(&numbers) - 1;
    end.last.enter = when.to - (tr_ticks)tr_unpack_number(&numbers);
    end.last.region = (uint32_t)tr_unpack_number(&numbers) - 1;
    end.peer = (uint32_t)tr_unpack_number(&numbers) - 1;
    end.communicator = (uint32_t)tr_unpack_number(&numbers);
    end.tag = (uint32_t)tr_unpack_number(&numbers);
    end.number = (uint32_t)tr_unpack_number(&numbers);
    end.bytes = tr_unpack_number(&numbers);
    return end;
}

static tr_end *start(tr_end_writer *w, tr_call_key call, const tr_comm_event *event, bool is_open)
{
    if (w->tail - w->head == QUEUE_SIZE)
        write_first(w);
    queued_end *last = &w->queue[w->tail++ % QUEUE_SIZE];
    *last = (queued_end){{TR_COMM_POST, {w->now, w->now}, call, call}, event->request, is_open};
    if (is_open)
        g_hash_table_replace(w->open, &last->request, last);
    return &last->end;
}

/* NULL if no such request is open. */
static tr_end *complete(tr_end_writer *w, tr_call_key call, const tr_comm_event *event)
{
    queued_end *found = event->has_request ? g_hash_table_lookup(w->open, &event->request) : NULL;
    if (!found || (event->kind != TR_COMM_CANCEL &&
                   (found->end.kind == TR_COMM_SEND) != (event->kind == TR_COMM_SEND_DONE)))
        return NULL;
    g_hash_table_remove(w->open, &event->request);
    found->is_open = false;
    found->end.when.to = w->now;
    found->end.last = call;
    return &found->end;
}

static void describe(tr_end *end, const tr_comm_event *event)
{
    end->kind = event->kind;
    end->peer = event->peer;
    end->communicator = event->communicator;
    end->tag = event->tag;
    end->number = event->kind == TR_COMM_COLLECTIVE ? event->members : event->fan_out;
    end->bytes = event->bytes;
}

void tr_end_writer_add(tr_end_writer *writer, const tr_visit *call, const tr_comm_event *event)
{
    writer->now = MAX(writer->now, MAX(event->time, call ? call->enter : event->time));
    tr_call_key key =
        call ? (tr_call_key){call->enter, call->region} : (tr_call_key){writer->now, TR_NO_REGION};
    if (event->kind == TR_COMM_SEND || event->kind == TR_COMM_POST) {
        describe(start(writer, key, event, event->has_request), event);
    } else if (event->kind == TR_COMM_COLLECTIVE) {
        describe(start(writer, key, event, false), event);
    } else if (event->kind == TR_COMM_RECEIVE) {
        tr_end *posted = complete(writer, key, event);
        describe(posted ? posted : start(writer, key, event, false), event);
    } else if (event->kind == TR_COMM_SEND_DONE || event->kind == TR_COMM_CANCEL) {
        tr_end *started = complete(writer, key, event);
        if (started && event->kind == TR_COMM_CANCEL)
            started->kind = TR_COMM_CANCEL;
    }
    while (writer->head < writer->tail && !writer->queue[writer->head % QUEUE_SIZE].is_open)
        write_first(writer);
    if (writer->head == writer->tail) /* so that only the start of the ring takes memory */
        writer->head = writer->tail = 0;
}

tr_spans tr_end_writer_finish(tr_end_writer *writer)
{
    while (writer->head < writer->tail)
        write_first(writer);
    tr_spans_finish(&writer->made, writer->spool);
    tr_spans made = writer->made;
    writer->made = (tr_spans){0};
    return made;
}
