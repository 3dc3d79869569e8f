#include "analysis/trace/recording.h"

#include "base/bounds.h"

typedef struct {
    uint32_t end; /* in the sends or the receives; TR_NOT_INDEXED once it is complete */
    bool is_send;
} request;

typedef struct {
    tr_comm_graph *graph;
    tr_recording *out;
    tr_index channels, operations;
    bool is_full;

    /* Of the rank. */
    uint32_t rank;
    tr_index request_ids, communicators;
    GArray *requests, *counts;

    /* Of the track. */
    uint32_t track;
    tr_track_steps *steps;
    tr_ticks reported_until; /* the end of the last stretch */
    uint32_t open_step;      /* of the MPI call that has not ended yet, or TR_NO_STEP */
    tr_visit idle; /* the idle call that no message has ended yet; region TR_NO_REGION if none */
} recorder;

static void on_begin(void *data, size_t track)
{
    recorder *r = data;
    const tr_track_info *own = tr_trace_track(r->graph->excerpt.trace, track);
    if (own->thread == 0) {
        tr_index_clear(&r->request_ids);
        tr_index_clear(&r->communicators);
        g_array_set_size(r->requests, 0);
        g_array_set_size(r->counts, 0);
    }
    r->rank = own->rank;
    r->track = (uint32_t)track;
    r->steps = &r->graph->track_steps[track];
    *r->steps = (tr_track_steps){r->graph->steps->len, .last_useful = INT64_MIN};
    r->reported_until = INT64_MIN;
    r->open_step = TR_NO_STEP;
    r->idle.region = TR_NO_REGION;
}

static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life G_GNUC_UNUSED)
{
    recorder *r = data;
    r->steps->end_step = r->graph->steps->len;
}

static tr_ticks within(const recorder *r, tr_ticks from, tr_ticks to)
{
    tr_window window = r->graph->excerpt.window;
    return MAX(tr_window_clamp(window, to) - tr_window_clamp(window, from), 0);
}

static void on_stretch(void *data, const tr_stretch *stretch)
{
    recorder *r = data;
    tr_ticks length = within(r, stretch->from, stretch->to);
    if (stretch->activity == TR_ACTIVITY_UNRECORDED) {
        r->steps->unrecorded += length;
    } else if (length > 0 && tr_is_useful(r->graph->survey, stretch)) {
        r->steps->useful += length;
        r->steps->last_useful = MIN(stretch->to, r->graph->excerpt.window.to);
    }
    r->reported_until = stretch->to;
}

static void add_unanalysed(recorder *r, const tr_visit *call)
{
    if (tr_excerpt_has_rank(&r->graph->excerpt, r->rank))
        tr_sums_add(&r->graph->unanalysed, call->path, call->region, 0,
                    within(r, call->enter, call->leave));
}

static void on_call(void *data, const tr_visit *call)
{
    recorder *r = data;
    const tr_trace *trace = r->graph->excerpt.trace;
    bool is_idle = tr_trace_region_at(trace, call->region)->kind == TR_REGION_IDLE;
    if (is_idle && trace->is_message_driven)
        r->idle = *call;
    else if (is_idle)
        add_unanalysed(r, call);
    if (!call->is_outermost_mpi)
        return;
    tr_call_role role = r->graph->survey->roles[call->region];
    if (r->open_step == TR_NO_STEP) {
        r->out->loses_receives[r->rank] |= role == TR_CALL_EXCHANGE;
        add_unanalysed(r, call);
        return;
    }
    tr_comm_step *step = &g_array_index(r->graph->steps, tr_comm_step, r->open_step);
    *step = (tr_comm_step){call->enter, call->leave, step->useful, call->path, r->track};
    r->out->traits->data[r->open_step] |= role == TR_CALL_TEST ? TR_STEP_TESTS : 0;
    r->open_step = TR_NO_STEP;
}

/* The step that an event belongs to. An event outside MPI gets a step that takes no time. The work
 * before it has not been reported as a stretch yet, so its useful time is added here. */
static uint32_t step_of(recorder *r, const tr_player *player, const tr_comm_event *event)
{
    if (r->open_step != TR_NO_STEP)
        return r->open_step;
    const tr_visit *call = tr_player_innermost(player);
    const tr_trace *trace = r->graph->excerpt.trace;
    tr_comm_step step = {event->time, event->time, r->steps->useful, call ? call->path : TR_NO_NODE,
                         r->track};
    if (tr_player_is_in_mpi(player)) {
        r->open_step = r->graph->steps->len;
    } else if (event->kind == TR_COMM_RECEIVE && r->idle.region != TR_NO_REGION) {
        step.enter = MIN(r->idle.enter, event->time);
        step.path = r->idle.path;
    } else {
        r->out->outside_calls += !trace->is_message_driven;
        if (call && tr_trace_region_at(trace, call->region)->kind == TR_REGION_WORK)
            step.useful += within(r, MAX(r->reported_until, call->enter), event->time);
    }
    r->idle.region = TR_NO_REGION;
    g_array_append_val(r->graph->steps, step);
    g_byte_array_append(r->out->traits, &(guint8){0}, 1);
    return r->graph->steps->len - 1;
}

static request *request_of(recorder *r, uint64_t id)
{
    uint32_t place = tr_index_add(&r->request_ids, id);
    if (place == r->requests->len)
        g_array_append_vals(r->requests, &(request){TR_NOT_INDEXED}, 1);
    return &g_array_index(r->requests, request, place);
}

static tr_message_end *start(recorder *r, const tr_comm_event *event, uint32_t step)
{
    bool is_send = event->kind == TR_COMM_SEND;
    GArray *ends = is_send ? r->out->sends : r->out->receives;
    if (event->has_request && event->kind != TR_COMM_RECEIVE)
        *request_of(r, event->request) = (request){ends->len, is_send};
    g_array_append_vals(
        ends, &(tr_message_end){TR_NOT_INDEXED, step, event->has_request ? TR_NO_STEP : step}, 1);
    return &g_array_index(ends, tr_message_end, ends->len - 1);
}

/* NULL if no such request is pending. */
static tr_message_end *complete(recorder *r, const tr_comm_event *event, uint32_t step)
{
    request *pending = event->has_request ? request_of(r, event->request) : NULL;
    if (!pending || pending->end == TR_NOT_INDEXED ||
        (event->kind != TR_COMM_CANCEL && pending->is_send != (event->kind == TR_COMM_SEND_DONE)))
        return NULL;
    tr_message_end *end = &g_array_index(pending->is_send ? r->out->sends : r->out->receives,
                                         tr_message_end, pending->end);
    pending->end = TR_NOT_INDEXED;
    end->finish = step;
    guint8 *traits = &r->out->traits->data[step];
    *traits |= *traits & TR_STEP_COMPLETES ? TR_STEP_COMPLETES_MORE : TR_STEP_COMPLETES;
    return end;
}

static uint32_t channel_of(recorder *r, const tr_comm_event *event)
{
    return tr_index_add(&r->channels, r->graph->excerpt.trace->is_message_driven
                                          ? tr_numbered_message(event, r->rank)
                                          : tr_channel_of(event, r->rank));
}

static void add_participant(recorder *r, const tr_comm_event *event, uint32_t step)
{
    uint32_t communicator = tr_index_add(&r->communicators, event->communicator);
    if (communicator == r->counts->len)
        g_array_set_size(r->counts, communicator + 1);
    uint64_t key =
        tr_pair_key(event->communicator, g_array_index(r->counts, uint32_t, communicator)++);
    g_array_append_vals(r->out->members,
                        &(tr_participant){tr_index_add(&r->operations, key), step, event->place,
                                          event->members, event->peer, (uint8_t)event->pattern,
                                          event->bytes > 0},
                        1);
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    recorder *r = data;
    r->is_full |=
        r->graph->steps->len >= TR_MAX_MATCHED_RECORDS ||
        r->out->sends->len + r->out->receives->len + r->out->members->len >= TR_MAX_MATCHED_RECORDS;
    if (r->is_full || (event->kind == TR_COMM_COLLECTIVE && event->pattern == TR_PATTERN_LOOSE))
        return;
    uint32_t step = step_of(r, player, event);
    tr_message_end *end = NULL;
    switch (event->kind) {
    case TR_COMM_SEND:
        start(r, event, step)->channel = channel_of(r, event);
        break;
    case TR_COMM_POST:
        start(r, event, step);
        break;
    case TR_COMM_RECEIVE:
        /* Some tools record MPI_ANY_SOURCE and MPI_ANY_TAG, and not what they matched. */
        r->out->loses_receives[r->rank] |= event->peer == TR_NO_RANK || event->tag == UINT32_MAX;
        end = complete(r, event, step);
        end = end ? end : start(r, event, step);
        *end = (tr_message_end){channel_of(r, event), end->start, step};
        break;
    case TR_COMM_SEND_DONE:
    case TR_COMM_CANCEL:
        end = complete(r, event, step);
        if (end && event->kind == TR_COMM_CANCEL)
            end->channel = TR_NOT_INDEXED;
        break;
    case TR_COMM_COLLECTIVE:
        add_participant(r, event, step);
    }
}

bool tr_record_steps(tr_recording *recording, tr_comm_graph *graph, GError **error)
{
    const tr_trace *trace = graph->excerpt.trace;
    *recording = (tr_recording){g_array_new(false, false, sizeof(tr_message_end)),
                                g_array_new(false, false, sizeof(tr_message_end)),
                                g_array_new(false, false, sizeof(tr_participant)),
                                g_byte_array_new(), g_new0(bool, trace->ranks->len)};
    g_autoptr(GArray) requests = g_array_new(false, false, sizeof(request)),
                      counts = g_array_new(false, true, sizeof(uint32_t));
    recorder r = {graph, recording, .requests = requests, .counts = counts};
    tr_excerpt uncut = graph->excerpt;
    uncut.ranks = NULL;
    uncut.window = TR_ALL_TIME;
    bool ok = tr_excerpt_play(
        &uncut, &(tr_listener){&r, true, on_begin, on_call, on_stretch, on_comm, .end = on_end},
        NULL, error);
    recording->channels = r.channels.count;
    recording->operations = r.operations.count;
    tr_index_clear(&r.channels);
    tr_index_clear(&r.operations);
    tr_index_clear(&r.request_ids);
    tr_index_clear(&r.communicators);
    return ok && (!r.is_full ||
                  tr_fail(error, TR_ERROR_INPUT,
                          "%s: more sends, receives and collective calls than the limit of %d",
                          trace->path, TR_MAX_MATCHED_RECORDS));
}

void tr_recording_clear(tr_recording *recording)
{
    g_array_unref(recording->sends);
    g_array_unref(recording->receives);
    g_array_unref(recording->members);
    g_byte_array_unref(recording->traits);
    g_free(recording->loses_receives);
}
