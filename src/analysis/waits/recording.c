#include "analysis/waits/recording.h"

#include "analysis/waits/recorder.h"
#include "base/bounds.h"

static const tr_open_call NO_CALL = {.group = TR_GROUP_NONE, .first_completion = INT64_MAX};

static void finish_rank(tr_recorder *r)
{
    if (!r->is_full) {
        tr_mail_records(r);
        tr_link_thread_locks(r);
    }
    GArray *lists[] = {r->ends, r->participants, r->epochs, r->lock_uses, r->pending};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_array_set_size(lists[i], 0);
    tr_index_clear(&r->pending_keys);
}

static void on_begin(void *data, size_t track)
{
    tr_recorder *r = data;
    uint32_t rank = tr_graph_rank(r->graph, (uint32_t)track);
    if (rank != r->rank)
        finish_rank(r);
    r->rank = rank;
    r->track = (uint32_t)track;
    r->heard_until = -TR_FARTHEST_TICK;
    r->call = NO_CALL;
    r->spin.is_open = false;
    r->open_epochs = r->held_locks = 0;
    r->idle.region = TR_NO_REGION;
    r->fork = TR_NO_STEP;
    r->is_worker = r->is_parked = false;
    g_array_set_size(r->teams, 0);
    tr_steps_begin(&r->writer, r->track);
}

static void on_end(void *data, size_t track G_GNUC_UNUSED, tr_window life G_GNUC_UNUSED)
{
    tr_recorder *r = data;
    tr_end_spin(r);
    if (r->is_parked) /* the worker has no more work */
        g_array_set_size(r->writer.held, 0);
    tr_steps_end(&r->writer);
}

/* The graph's indices have 32 bits. */
static bool check_size(tr_recorder *r)
{
    const tr_matcher *m = r->matcher;
    size_t records = (size_t)m->sends->len + m->receives->len + m->participants->len +
                     r->ends->len + r->participants->len;
    r->is_full |= MAX(records, r->graph->steps->len) >= TR_MAX_MATCHED_RECORDS ||
                  r->graph->pieces->len / 10 >= TR_MAX_MATCHED_RECORDS;
    return !r->is_full;
}

static void on_stretch(void *data, const tr_stretch *stretch)
{
    tr_recorder *r = data;
    if (r->is_full || stretch->to <= r->heard_until)
        return;
    tr_stretch rest = *stretch;
    rest.from = MAX(rest.from, r->heard_until);
    r->heard_until = rest.to;
    tr_steps_hold(&r->writer, &rest);
    if ((r->spin.is_open && tr_spin_takes(r, &rest)) || rest.activity != TR_ACTIVITY_WORK ||
        r->is_parked || r->idle.region != TR_NO_REGION ||
        r->graph->survey->roles[rest.region] == TR_CALL_LOCK)
        return;
    tr_end_spin(r);
    tr_steps_release(&r->writer);
}

void tr_recorder_catch_up(tr_recorder *r, const tr_player *player, tr_ticks time)
{
    tr_stretch stretch = tr_player_stretch_until(player, time);
    if (stretch.from < stretch.to)
        on_stretch(r, &stretch);
}

tr_call_role tr_recorder_role(const tr_recorder *r, const tr_player *player)
{
    const tr_visit *call = tr_player_innermost(player);
    return call ? r->graph->survey->roles[call->region] : TR_CALL_PLAIN;
}

static bool is_poll(tr_call_role role)
{
    return role == TR_CALL_TEST || role == TR_CALL_WIN_TEST || role == TR_CALL_IPROBE;
}

/* A spin may become a step, so this comes before the next call's step is numbered. */
static void end_spin_before(tr_recorder *r, const tr_visit *call)
{
    if (r->spin.is_open &&
        !(is_poll(r->graph->survey->roles[call->region]) && tr_spin_goes_on(r, call->enter)))
        tr_end_spin(r);
}

uint32_t tr_recorder_step(tr_recorder *r, const tr_player *player, tr_ticks time)
{
    const tr_visit *call = tr_player_innermost(player);
    if (tr_player_is_in_mpi(player)) {
        if (!r->call.is_step)
            end_spin_before(r, call);
        r->call.is_step = true;
        return r->graph->steps->len;
    }
    tr_end_spin(r);
    tr_recorder_catch_up(r, player, time);
    r->idle.region = TR_NO_REGION;
    r->call = NO_CALL;
    return tr_steps_append(&r->writer, (tr_window){time, time}, call ? call->path : TR_NO_NODE, 0);
}

/* Samples also show the functions that a call runs internally, whose time is its own. */
static void release_as(tr_recorder *r, const tr_visit *call)
{
    for (size_t i = 0; i < r->writer.held->len; i++) {
        tr_stretch *stretch = &g_array_index(r->writer.held, tr_stretch, i);
        if (stretch->from >= call->enter && stretch->activity == TR_ACTIVITY_IDLE)
            stretch->path = call->path;
    }
    tr_steps_release(&r->writer);
}

static unsigned traits_of(const tr_recorder *r, tr_call_role role)
{
    unsigned traits = r->call.traits;
    if (is_poll(role) && !r->spin.is_open && !r->graph->excerpt.trace->merges_polls)
        traits |= TR_STEP_TESTS;
    if (role == TR_CALL_PROBE || (role == TR_CALL_IPROBE && r->call.is_step))
        traits |= TR_STEP_PROBES;
    if (role == TR_CALL_WIN_ACCESS && r->open_epochs > 0)
        traits |= TR_STEP_ONE_SIDED;
    return traits;
}

static void end_mpi_call(tr_recorder *r, const tr_visit *call)
{
    tr_call_role role = r->graph->survey->roles[call->region];
    if (!r->call.is_step)
        end_spin_before(r, call);
    unsigned traits = traits_of(r, role);
    tr_window time = tr_steps_between_flushes(&r->writer, (tr_window){call->enter, call->leave},
                                              r->call.first_completion);
    /* MPI_Init and MPI_Finalize are steps, so that no gap mixes them with the program's work. */
    if (r->call.is_step || traits & (TR_STEP_PROBES | TR_STEP_ONE_SIDED) || role == TR_CALL_INIT ||
        role == TR_CALL_FINALIZE) {
        time.from = r->spin.is_open && time.from == call->enter ? r->spin.time.from : time.from;
        r->spin.is_open = false;
        r->matcher->linker.has_probes |= (traits & TR_STEP_PROBES) != 0;
        uint32_t step = tr_steps_append(&r->writer, time, call->path, traits);
        tr_graph_step(r->graph, step)->group = r->call.group;
        if (role == TR_CALL_FINALIZE)
            tr_record_finalize(r, step);
    } else if (is_poll(role) && time.from == call->enter) {
        tr_record_failed_poll(r, call, role == TR_CALL_IPROBE);
    } else {
        tr_end_spin(r);
        r->matcher->loses_receives[r->rank] |= role == TR_CALL_EXCHANGE;
        release_as(r, call);
    }
    r->call = NO_CALL;
}

static void on_call(void *data, const tr_visit *call)
{
    tr_recorder *r = data;
    const tr_trace *trace = r->graph->excerpt.trace;
    tr_region_kind kind = tr_trace_region_at(trace, call->region)->kind;
    tr_call_role role = r->graph->survey->roles[call->region];
    if (role == TR_CALL_TASK)
        tr_end_task(r);
    if (kind == TR_REGION_WORK || (role == TR_CALL_NAP && r->spin.is_open) || !check_size(r))
        return;
    if (call->is_outermost_mpi)
        end_mpi_call(r, call);
    else if (kind == TR_REGION_IDLE && trace->is_message_driven)
        r->idle = *call;
    else if (kind != TR_REGION_MPI && !r->call.is_step && !tr_record_thread_barrier(r, call))
        release_as(r, call);
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    if (check_size(data))
        tr_record_comm(data, player, event);
}

static void on_sync(void *data, const tr_player *player, const tr_sync_event *event)
{
    bool is_of_threads = event->kind >= TR_SYNC_FORK;
    if (!check_size(data) || is_of_threads == tr_player_is_in_mpi(player))
        return;
    if (is_of_threads)
        tr_record_thread_sync(data, player, event);
    else
        tr_record_mpi_sync(data, player, event);
}

bool tr_record_steps(tr_matcher *matcher, GError **error)
{
    tr_comm_graph *graph = matcher->graph;
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(tr_pending_end)),
                      participants = g_array_new(false, false, sizeof(tr_participant)),
                      epochs = g_array_new(false, false, sizeof(tr_lock_epoch)),
                      lock_uses = g_array_new(false, false, sizeof(tr_lock_use)),
                      pending = g_array_new(false, true, sizeof(uint32_t)),
                      teams = g_array_new(false, false, sizeof(tr_sync_event));
    tr_recorder r = {matcher,
                     graph,
                     tr_step_writer_new(graph),
                     .ends = ends,
                     .participants = participants,
                     .epochs = epochs,
                     .lock_uses = lock_uses,
                     .pending = pending,
                     .teams = teams};
    tr_excerpt uncut = graph->excerpt;
    uncut.ranks = NULL;
    uncut.window = TR_ALL_TIME;
    tr_listener listener = {&r,         true,    on_begin,      on_call,
                            on_stretch, on_comm, .end = on_end, .sync = on_sync};
    bool ok = tr_excerpt_play(&uncut, &listener, NULL, error);
    finish_rank(&r);
    tr_step_writer_clear(&r.writer);
    g_autoptr(GError) failure = NULL;
    if (r.is_full)
        (void)tr_fail(&failure, TR_ERROR_INPUT,
                      "%s: more sends, receives and collective calls than the limit of %d for one "
                      "process; treering-mpi shares them out among several",
                      uncut.trace->path, TR_MAX_MATCHED_RECORDS);
    return ok && tr_team_agree(uncut.team, failure, error);
}
