/* The records of threads: their teams, barriers and locks.
 *
 * The start of a team is like a broadcast from the thread that forks it, for which a worker has
 * waited since its last team ended. */
#include "analysis/waits/recorder.h"

static unsigned useful_trait(const tr_recorder *r, tr_activity activity)
{
    return tr_is_useful(r->graph->survey, &(tr_stretch){.activity = activity}) ? TR_STEP_USEFUL : 0;
}

static void join_operation(tr_recorder *r, const tr_sync_event *team, uint32_t step,
                           tr_wait_state state, bool is_root)
{
    bool is_barrier = state == TR_WAIT_AT_THREAD_BARRIER;
    tr_participant own = {
        tr_series_of(TR_SYNC_TEAM_BEGIN + is_barrier, tr_pair_key(r->rank, team->object)),
        .start = {r->track, step},
        .finish = step,
        .members = team->members,
        .pattern = is_barrier ? TR_PATTERN_LOOSE : TR_PATTERN_FROM_ROOT,
        .state = (uint8_t)state,
        .is_root = is_root};
    g_array_append_val(r->participants, own);
    tr_graph_step(r->graph, step)->group = is_root ? TR_GROUP_NONE : TR_GROUP_THREADS;
}

static void begin_team(tr_recorder *r, const tr_player *player, const tr_sync_event *event)
{
    bool has_forked = r->fork != TR_NO_STEP;
    bool is_first_thread = tr_trace_track(r->graph->excerpt.trace, r->track)->thread == 0;
    if (has_forked) {
        join_operation(r, event, r->fork, TR_IDLE_THREAD, true);
    } else if (r->teams->len == 0 && !is_first_thread) {
        tr_recorder_catch_up(r, player, event->time);
        unsigned traits = TR_STEP_PARKED | useful_trait(r, TR_ACTIVITY_OUTSIDE);
        if (r->graph->steps->len == r->graph->track_steps[r->track].first_step) {
            tr_steps_restart(&r->writer);
            traits |= TR_STEP_UNBORN;
        }
        tr_window time = tr_steps_between_flushes(
            &r->writer, (tr_window){r->writer.now, event->time}, event->time);
        uint32_t step = tr_steps_append(&r->writer, time, r->graph->parked, traits);
        join_operation(r, event, step, TR_IDLE_THREAD, false);
        r->is_worker = true;
    }
    r->fork = TR_NO_STEP;
    r->is_parked = false;
    g_array_append_vals(r->teams, event, 1);
}

static void end_team(tr_recorder *r, const tr_player *player, tr_ticks time)
{
    if (r->teams->len == 0)
        return;
    g_array_set_size(r->teams, r->teams->len - 1);
    if (r->teams->len > 0 || !r->is_worker)
        return;
    tr_recorder_catch_up(r, player, time);
    tr_steps_release(&r->writer);
    r->is_parked = true;
}

void tr_end_task(tr_recorder *r)
{
    for (size_t i = 0; i < r->writer.held->len; i++) {
        tr_stretch *stretch = &g_array_index(r->writer.held, tr_stretch, i);
        if (stretch->activity == TR_ACTIVITY_IDLE &&
            tr_trace_region_at(r->graph->excerpt.trace, stretch->region)->kind == TR_REGION_WORK)
            stretch->activity = TR_ACTIVITY_WORK;
    }
    tr_steps_release(&r->writer);
}

/* The record of an acquisition comes when the wait is over, within the call that asked for it. */
static uint32_t add_acquisition(tr_recorder *r, const tr_player *player, tr_ticks time)
{
    if (tr_recorder_role(r, player) != TR_CALL_LOCK)
        return tr_recorder_step(r, player, time);
    tr_recorder_catch_up(r, player, time);
    const tr_visit *call = tr_player_innermost(player);
    tr_window waited = tr_steps_between_flushes(&r->writer, (tr_window){call->enter, time}, time);
    return tr_steps_append(&r->writer, waited, call->path, useful_trait(r, TR_ACTIVITY_WORK));
}

void tr_record_thread_sync(tr_recorder *r, const tr_player *player, const tr_sync_event *event)
{
    tr_lock_use use = {event->object, (uint32_t)event->number,
                       .is_release = event->kind == TR_SYNC_RELEASE_LOCK};
    switch (event->kind) {
    case TR_SYNC_FORK:
        r->fork = tr_recorder_step(r, player, event->time);
        break;
    case TR_SYNC_TEAM_BEGIN:
        begin_team(r, player, event);
        break;
    case TR_SYNC_TEAM_END:
        end_team(r, player, event->time);
        break;
    case TR_SYNC_TASK_SWITCH:
        tr_recorder_catch_up(r, player, event->time);
        tr_end_task(r);
        break;
    default:
        use.step = use.is_release ? tr_recorder_step(r, player, event->time)
                                  : add_acquisition(r, player, event->time);
        g_array_append_val(r->lock_uses, use);
        r->held_locks = use.is_release ? MAX(r->held_locks, 1) - 1 : r->held_locks + 1;
    }
    r->writer.traits = (r->teams->len > 0 || r->is_worker ? TR_STEP_IN_TEAM : 0) |
                       (r->held_locks > 0 ? TR_STEP_LOCKED : 0);
}

bool tr_record_thread_barrier(tr_recorder *r, const tr_visit *call)
{
    if (r->teams->len == 0 || r->graph->survey->roles[call->region] != TR_CALL_BARRIER)
        return false;
    tr_window time = tr_steps_between_flushes(
        &r->writer, (tr_window){MAX(call->enter, r->writer.now), call->leave}, call->leave);
    uint32_t step = tr_steps_append(&r->writer, time, call->path,
                                    TR_STEP_BARRIER | useful_trait(r, TR_ACTIVITY_IDLE));
    join_operation(r, &g_array_index(r->teams, tr_sync_event, r->teams->len - 1), step,
                   TR_WAIT_AT_THREAD_BARRIER, false);
    return true;
}

static int by_lock_and_order(const void *left, const void *right)
{
    const tr_lock_use *a = left, *b = right;
    uint64_t x = tr_pair_key(a->lock, a->order), y = tr_pair_key(b->lock, b->order);
    return (x > y) - (x < y);
}

/* The sort is stable, so the uses of one order start with an acquisition and end with a release,
 * even if the lock nests. */
void tr_link_thread_locks(tr_recorder *r)
{
    g_array_sort(r->lock_uses, by_lock_and_order);
    for (size_t i = 1; i < r->lock_uses->len; i++) {
        const tr_lock_use *use = &g_array_index(r->lock_uses, tr_lock_use, i), *before = use - 1;
        const tr_comm_step *acquisition = tr_graph_step(r->graph, use->step),
                           *release = tr_graph_step(r->graph, before->step);
        if (use->is_release || !before->is_release || use->lock != before->lock ||
            acquisition->track == release->track)
            continue;
        /* Some tools record a release after it is done, when the next thread may have the lock. */
        tr_linker_offer(&r->matcher->linker, &(tr_offer){{acquisition->track, use->step},
                                                         {release->track, before->step},
                                                         MIN(release->enter, acquisition->leave),
                                                         TR_WAIT_FOR_LOCK,
                                                         .is_optional = true});
    }
}
