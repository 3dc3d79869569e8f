/* The records of MPI: messages, collectives and the epochs of windows. */
#include "analysis/trace/sums.h"
#include "analysis/waits/recorder.h"

/* What a key of the recorder's pending table stands for. */
typedef enum {
    SEND_REQUEST,
    RECEIVE_REQUEST,
    COLLECTIVE_REQUEST,
    COLLECTIVE_END,
    ACCESS,
    LOCK
} pending_kind;

/* The series of collectives, beside one for each kind of tr_sync_event. */
enum { BLOCKING = 100, POSTS, COMPLETIONS, FINALIZING };

/* MPIs send smaller messages at once, whatever their receiver does. */
enum { MIN_RENDEZVOUS_BYTES = 1024 };

/* Its index in the recorder's list, plus 1; 0 if it is not pending. */
static uint32_t *pending_of(tr_recorder *r, pending_kind kind, uint64_t id)
{
    uint32_t place = tr_index_add(&r->pending_keys, tr_series_of(kind, id));
    if (place == r->pending->len)
        g_array_set_size(r->pending, place + 1);
    return &g_array_index(r->pending, uint32_t, place);
}

/* The item that was pending, or NULL. */
static void *take_pending(tr_recorder *r, pending_kind kind, uint64_t id, GArray *list)
{
    uint32_t *pending = pending_of(r, kind, id), number = *pending;
    *pending = 0;
    return number > 0 ? list->data + (size_t)(number - 1) * g_array_get_element_size(list) : NULL;
}

static tr_pending_end *add_end(tr_recorder *r, uint32_t step, tr_wait_state state)
{
    tr_pending_end added = {
        {.start = {r->track, step}, .finish = TR_NO_STEP, .state = (uint8_t)state}, TR_NO_RANK};
    g_array_append_val(r->ends, added);
    return &g_array_index(r->ends, tr_pending_end, r->ends->len - 1);
}

static void note_completion(tr_recorder *r, tr_ticks time)
{
    r->call.first_completion = MIN(r->call.first_completion, time);
}

static void note_request_done(tr_recorder *r)
{
    r->call.traits |=
        r->call.traits & TR_STEP_COMPLETES ? TR_STEP_COMPLETES_MORE : TR_STEP_COMPLETES;
}

/* A message meets at its receiver. In Charm++ a send does not name that, so it meets at the sender.
 * One whose other end is unknown stays unmatched where it is. */
static void address(const tr_recorder *r, tr_pending_end *end, const tr_comm_event *event)
{
    bool is_numbered = r->graph->excerpt.trace->is_message_driven;
    bool goes_to_peer = (event->kind == TR_COMM_SEND) != is_numbered;
    end->end.channel =
        is_numbered ? tr_numbered_message(event, r->rank) : tr_channel_of(event, r->rank);
    end->meets_at = goes_to_peer && event->peer != TR_NO_RANK ? event->peer : r->rank;
    end->end.needs_progress = !is_numbered && event->bytes >= MIN_RENDEZVOUS_BYTES;
}

static void add_send(tr_recorder *r, const tr_comm_event *event, uint32_t step)
{
    tr_pending_end *end = add_end(r, step, TR_NO_WAIT);
    address(r, end, event);
    if (event->has_request)
        *pending_of(r, SEND_REQUEST, event->request) = r->ends->len;
    else
        end->end.finish = step;
}

static void add_receive(tr_recorder *r, const tr_comm_event *event, uint32_t step)
{
    /* Some tools record MPI_ANY_SOURCE and MPI_ANY_TAG, and not what they matched. */
    r->matcher->loses_receives[r->rank] |= event->peer == TR_NO_RANK || event->tag == UINT32_MAX;
    tr_pending_end *end =
        event->has_request ? take_pending(r, RECEIVE_REQUEST, event->request, r->ends) : NULL;
    if (end)
        note_request_done(r);
    else
        end = add_end(r, step, TR_LATE_SENDER);
    address(r, end, event);
    end->end.finish = step;
}

static void end_request(tr_recorder *r, const tr_comm_event *event, uint32_t step)
{
    tr_pending_end *end = take_pending(r, SEND_REQUEST, event->request, r->ends);
    if (!end && event->kind == TR_COMM_CANCEL)
        end = take_pending(r, RECEIVE_REQUEST, event->request, r->ends);
    if (!end)
        return;
    note_request_done(r);
    end->end.finish = step;
    if (event->kind == TR_COMM_CANCEL)
        end->meets_at = TR_NO_RANK;
}

static uint32_t group_of(const tr_recorder *r, uint32_t object, uint32_t members)
{
    return members == r->graph->excerpt.trace->ranks->len ? TR_GROUP_ALL : object;
}

static tr_participant *add_participant(tr_recorder *r, uint32_t step)
{
    g_array_append_vals(r->participants,
                        &(tr_participant){.start = {r->track, step}, .finish = TR_NO_STEP}, 1);
    return &g_array_index(r->participants, tr_participant, r->participants->len - 1);
}

static void end_collective(tr_recorder *r, tr_participant *own, unsigned series,
                           const tr_comm_event *event, uint32_t step)
{
    static const tr_wait_state STATES[] = {
        [TR_PATTERN_LOOSE] = TR_WAIT_AT_NXN,         [TR_PATTERN_BARRIER] = TR_WAIT_AT_BARRIER,
        [TR_PATTERN_ALL_TO_ALL] = TR_WAIT_AT_NXN,    [TR_PATTERN_FROM_ROOT] = TR_LATE_BROADCAST,
        [TR_PATTERN_TO_ROOT] = TR_LATE_CONTRIBUTION, [TR_PATTERN_PREFIX] = TR_EARLY_SCAN};
    tr_wait_state state = STATES[event->pattern];
    bool has_root = state == TR_LATE_BROADCAST || state == TR_LATE_CONTRIBUTION;
    *own = (tr_participant){tr_series_of(series, event->communicator),
                            .start = own->start,
                            .finish = step,
                            .place = event->place,
                            .members = event->members,
                            .pattern = (uint8_t)event->pattern,
                            .state = (uint8_t)state,
                            .is_root = has_root && event->peer == r->rank,
                            .has_data = event->bytes > 0,
                            .needs_progress = has_root && series == BLOCKING &&
                                              event->bytes >= MIN_RENDEZVOUS_BYTES};
    bool synchronises = state == TR_WAIT_AT_BARRIER || (state == TR_WAIT_AT_NXN && own->has_data);
    if (state == TR_WAIT_AT_BARRIER)
        r->call.traits |= TR_STEP_BARRIER;
    if (synchronises && series == BLOCKING)
        r->call.group = group_of(r, event->communicator, event->members);
}

/* In Charm++ the idle time before a message is handled is a step, which starts the receive. */
static void end_idleness(tr_recorder *r, const tr_player *player, const tr_comm_event *event)
{
    uint32_t idle =
        tr_steps_append(&r->writer, (tr_window){r->idle.enter, r->idle.leave}, r->idle.path, 0);
    tr_pending_end *end = add_end(r, idle, TR_LATE_SENDER);
    address(r, end, event);
    end->end.finish = tr_recorder_step(r, player, event->time);
}

void tr_record_comm(tr_recorder *r, const tr_player *player, const tr_comm_event *event)
{
    bool is_in_mpi = tr_player_is_in_mpi(player);
    r->matcher->counts.outside_calls += !is_in_mpi && !r->graph->excerpt.trace->is_message_driven;
    if (!is_in_mpi && event->kind == TR_COMM_RECEIVE && r->idle.region != TR_NO_REGION) {
        end_idleness(r, player, event);
        return;
    }
    uint32_t step = tr_recorder_step(r, player, event->time);
    tr_open_call outside = r->call;
    if (event->kind != TR_COMM_SEND && event->kind != TR_COMM_POST)
        note_completion(r, event->time);
    switch (event->kind) {
    case TR_COMM_SEND:
        add_send(r, event, step);
        break;
    case TR_COMM_POST:
        add_end(r, step, TR_LATE_SENDER);
        *pending_of(r, RECEIVE_REQUEST, event->request) = r->ends->len;
        break;
    case TR_COMM_RECEIVE:
        add_receive(r, event, step);
        break;
    case TR_COMM_SEND_DONE:
    case TR_COMM_CANCEL:
        end_request(r, event, step);
        break;
    case TR_COMM_COLLECTIVE:
        end_collective(r, add_participant(r, step), BLOCKING, event, step);
    }
    if (!is_in_mpi) /* the record says nothing of the next call */
        r->call = outside;
}

/* MPI lets each of these return before the others have entered it, where it can. */
static void add_loose_collective(tr_recorder *r, const tr_sync_event *event, tr_wait_state state,
                                 uint32_t step)
{
    *add_participant(r, step) = (tr_participant){tr_series_of(event->kind, event->object),
                                                 .start = {r->track, step},
                                                 .finish = step,
                                                 .members = event->members,
                                                 .pattern = TR_PATTERN_LOOSE,
                                                 .state = (uint8_t)state};
    note_completion(r, event->time);
    r->call.group = group_of(r, TR_GROUP_NONE, event->members);
}

void tr_record_finalize(tr_recorder *r, uint32_t step)
{
    *add_participant(r, step) =
        (tr_participant){tr_series_of(FINALIZING, 0), .start = {r->track, step}, .finish = step,
                         .pattern = TR_PATTERN_LOOSE, .state = TR_WAIT_AT_FINALIZE};
}

/* Threads are played one after another, so the end of a request may come before its start. */
static void start_request(tr_recorder *r, const tr_sync_event *event, uint32_t step)
{
    tr_participant *ended = take_pending(r, COLLECTIVE_END, event->number, r->participants);
    if (ended) {
        ended->start = (tr_step_ref){r->track, step};
        return;
    }
    add_participant(r, step);
    *pending_of(r, COLLECTIVE_REQUEST, event->number) = r->participants->len;
}

static void finish_request(tr_recorder *r, const tr_sync_event *event, uint32_t step)
{
    tr_participant *own = take_pending(r, COLLECTIVE_REQUEST, event->number, r->participants);
    if (!own) {
        own = add_participant(r, TR_NO_STEP);
        *pending_of(r, COLLECTIVE_END, event->number) = r->participants->len;
    }
    if (event->collective)
        end_collective(r, own, event->kind, event->collective, step);
    note_request_done(r);
    note_completion(r, event->time);
}

static tr_pending_end *add_epoch_end(tr_recorder *r, const tr_sync_event *event, unsigned series,
                                     tr_wait_state state, uint32_t step)
{
    bool sends = state == TR_NO_WAIT;
    tr_pending_end *end = add_end(r, step, state);
    uint64_t pair = sends ? tr_pair_key(r->rank, event->peer) : tr_pair_key(event->peer, r->rank);
    end->end.channel = tr_scramble(tr_series_of(series, event->object) + pair);
    end->end.finish = sends ? TR_NO_STEP : step;
    end->meets_at = sends ? event->peer : r->rank;
    return end;
}

static void add_epoch(tr_recorder *r, tr_call_role role, const tr_sync_event *event, uint32_t step)
{
    uint64_t id = tr_pair_key(event->object, event->peer);
    if (role == TR_CALL_WIN_POST) {
        add_epoch_end(r, event, POSTS, TR_NO_WAIT, step);
    } else if (role == TR_CALL_WIN_START) {
        add_epoch_end(r, event, POSTS, TR_LATE_POST, step);
        *pending_of(r, ACCESS, id) = r->ends->len;
        r->open_epochs++;
    } else if (role == TR_CALL_WIN_COMPLETE) {
        tr_pending_end *access = take_pending(r, ACCESS, id, r->ends);
        if (access)
            access->end.finish = step;
        r->open_epochs -= access && r->open_epochs > 0;
        add_epoch_end(r, event, COMPLETIONS, TR_NO_WAIT, step);
    } else if (role == TR_CALL_WIN_WAIT || role == TR_CALL_WIN_TEST) {
        add_epoch_end(r, event, COMPLETIONS, TR_EARLY_WAIT, step);
    }
    r->call.traits |= TR_STEP_ONE_SIDED;
}

static void add_window_lock(tr_recorder *r, const tr_sync_event *event, uint32_t step)
{
    uint64_t id = tr_pair_key(event->object, event->peer);
    r->call.traits |= TR_STEP_ONE_SIDED;
    if (event->kind == TR_SYNC_UNLOCK_WINDOW) {
        tr_lock_epoch *epoch = take_pending(r, LOCK, id, r->epochs);
        if (epoch)
            epoch->unlock = (tr_step_ref){r->track, step};
        r->open_epochs -= epoch && r->open_epochs > 0;
    } else if (*pending_of(r, LOCK, id) == 0) { /* else it is granted, having been requested */
        tr_lock_epoch epoch = {event->object, event->peer, .unlock.step = TR_NO_STEP, .lock = step,
                               .is_exclusive = event->is_exclusive};
        g_array_append_val(r->epochs, epoch);
        *pending_of(r, LOCK, id) = r->epochs->len;
        r->open_epochs++;
    }
}

void tr_record_mpi_sync(tr_recorder *r, const tr_player *player, const tr_sync_event *event)
{
    uint32_t step = tr_recorder_step(r, player, event->time);
    switch (event->kind) {
    case TR_SYNC_COLLECTIVE_START:
        start_request(r, event, step);
        break;
    case TR_SYNC_COLLECTIVE_END:
        finish_request(r, event, step);
        break;
    case TR_SYNC_NEW_COMMUNICATOR:
    case TR_SYNC_NEW_WINDOW:
        add_loose_collective(r, event, TR_WAIT_AT_CREATE, step);
        break;
    case TR_SYNC_FENCE:
        add_loose_collective(r, event, TR_WAIT_AT_FENCE, step);
        break;
    case TR_SYNC_FREE_WINDOW:
        add_loose_collective(r, event, TR_WAIT_AT_FREE, step);
        break;
    case TR_SYNC_EPOCH:
        add_epoch(r, tr_recorder_role(r, player), event, step);
        break;
    default:
        add_window_lock(r, event, step);
    }
}

static void mail_end(tr_recorder *r, tr_pending_end *pending)
{
    tr_message_end *end = &pending->end;
    bool is_send = end->state == TR_NO_WAIT;
    r->matcher->loses_receives[r->rank] |= !is_send && end->finish == TR_NO_STEP;
    if (pending->meets_at == TR_NO_RANK)
        return;
    end->enter = tr_graph_step(r->graph, end->start.step)->enter;
    if (end->finish != TR_NO_STEP) {
        const tr_comm_step *finish = tr_graph_step(r->graph, end->finish);
        end->leave = finish->leave;
        end->finishing = finish->enter;
        end->is_alone = !(finish->traits & (TR_STEP_TESTS | TR_STEP_COMPLETES_MORE));
        end->needs_progress &= finish->track == end->start.track;
    } else {
        end->needs_progress = false;
    }
    tr_mail_send(&r->matcher->end_mail, tr_graph_owner_of_rank(r->graph, pending->meets_at), end,
                 sizeof *end);
}

static int by_enter(const void *left, const void *right)
{
    const tr_participant *a = left, *b = right;
    return (a->enter > b->enter) - (a->enter < b->enter);
}

/* Keeps those that have both ends. If the rank's threads take turns to call MPI, it sorts them by
 * time. */
static void order_participants(tr_recorder *r)
{
    tr_participant *all = (tr_participant *)(void *)r->participants->data;
    uint32_t kept = 0, caller = TR_NO_TRACK;
    bool is_shared = false;
    for (size_t i = 0; i < r->participants->len; i++) {
        tr_participant own = all[i];
        if (own.start.step == TR_NO_STEP || own.finish == TR_NO_STEP)
            continue;
        own.enter = tr_graph_step(r->graph, own.start.step)->enter;
        own.leave = tr_graph_step(r->graph, own.finish)->leave;
        all[kept++] = own;
        if (!tr_is_among_threads(own.state)) {
            is_shared |= caller != TR_NO_TRACK && caller != own.start.track;
            caller = own.start.track;
        }
    }
    g_array_set_size(r->participants, kept);
    if (is_shared)
        g_array_sort(r->participants, by_enter);
}

/* The nth operation of a series is the same on all members. Ranks count them, or else threads. */
static void mail_participants(tr_recorder *r)
{
    g_auto(tr_sums) counts = {0};
    const tr_team *team = r->graph->excerpt.team;
    for (size_t i = 0; i < r->participants->len; i++) {
        tr_participant own = g_array_index(r->participants, tr_participant, i);
        bool is_local = tr_is_among_threads(own.state);
        uint64_t key = own.operation + (is_local ? own.start.track : 0);
        int64_t before = tr_sums_at(&counts, (uint32_t)(key >> 32), (uint32_t)key)->count++;
        own.operation = tr_scramble(own.operation + (uint64_t)before);
        size_t process = is_local ? tr_graph_owner_of_rank(r->graph, r->rank)
                                  : own.operation % tr_team_size(team);
        tr_mail_send(&r->matcher->participant_mail, process, &own, sizeof own);
    }
}

void tr_mail_records(tr_recorder *r)
{
    for (size_t i = 0; i < r->ends->len; i++)
        mail_end(r, &g_array_index(r->ends, tr_pending_end, i));
    order_participants(r);
    mail_participants(r);
    for (size_t i = 0; i < r->epochs->len; i++) {
        tr_lock_epoch epoch = g_array_index(r->epochs, tr_lock_epoch, i);
        if (epoch.unlock.step == TR_NO_STEP)
            continue;
        epoch.locking = tr_graph_recorded(r->graph, epoch.lock);
        epoch.unlocking = tr_graph_recorded(r->graph, epoch.unlock.step);
        tr_mail_send(&r->matcher->epoch_mail, epoch.window % tr_team_size(r->graph->excerpt.team),
                     &epoch, sizeof epoch);
    }
}
