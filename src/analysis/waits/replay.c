#include "analysis/waits/replay.h"

#include "analysis/waits/linker.h"

/* Who has to hear that a step has started: a step that is linked to it, or a slot. */
typedef struct {
    uint32_t step; /* the one that starts */
    uint32_t process, target;
    uint8_t state; /* of the link; TR_NO_WAIT if the target is a slot */
} subscription;

typedef struct {
    tr_ticks time;
    tr_step_ref source;
    uint32_t target;
    uint8_t state; /* as in a subscription */
} letter;

/* For a step: the latest start that it has heard of. For a slot: that of the slots up to it. */
typedef struct {
    tr_ticks time;
    tr_step_ref source;
    uint32_t missing; /* the letters that have yet to come */
    uint8_t state;
} arrival;

typedef struct {
    uint32_t step; /* which it has entered */
    tr_ticks enter;
} position;

struct tr_replay {
    const tr_comm_graph *graph;
    GArray *subscriptions;        /* by step */
    uint32_t *first_subscription; /* of each step, and then their count */
    uint32_t *first_need;         /* of each slot, and then their count */

    tr_mail mail;
    const tr_ticks *gaps;
    tr_replay_mode mode;
    arrival *at_steps, *at_slots;
    position *positions; /* of each track */
    GArray *ready;       /* the tracks whose step has all its letters */
    tr_ticks end;
};

static size_t own_process(const tr_comm_graph *graph)
{
    return graph->excerpt.team ? graph->excerpt.team->self : 0;
}

static void read_subscription(void *subscriptions, const void *item)
{
    g_array_append_vals(subscriptions, item, 1);
}

static GArray *collect_subscriptions(const tr_comm_graph *graph)
{
    GArray *all = g_array_new(false, false, sizeof(subscription));
    g_auto(tr_mail) mail = tr_mail_new(graph->excerpt.team, read_subscription, all);
    uint32_t self = (uint32_t)own_process(graph);
    for (size_t i = 0; i < graph->links->len; i++) {
        const tr_link *link = &g_array_index(graph->links, tr_link, i);
        subscription own = {link->source.step, self, link->step, link->state};
        tr_mail_send(&mail, tr_graph_owner(graph, link->source.track), &own, sizeof own);
    }
    for (uint32_t i = 0; i < graph->slots->len; i++) {
        tr_step_ref source = g_array_index(graph->slots, tr_slot, i).source;
        subscription own = {source.step, self, i, TR_NO_WAIT};
        tr_mail_send(&mail, tr_graph_owner(graph, source.track), &own, sizeof own);
    }
    tr_mail_settle(&mail);
    return all;
}

/* A counting sort by step. */
static void index_subscriptions(tr_replay *r)
{
    g_autoptr(GArray) all = collect_subscriptions(r->graph);
    size_t steps = r->graph->steps->len;
    uint32_t *starts = r->first_subscription = g_new0(uint32_t, steps + 2);
    for (size_t i = 0; i < all->len; i++)
        starts[g_array_index(all, subscription, i).step + 2]++;
    for (size_t s = 0; s < steps; s++)
        starts[s + 2] += starts[s + 1];
    r->subscriptions = g_array_set_size(g_array_new(false, false, sizeof(subscription)), all->len);
    for (size_t i = 0; i < all->len; i++) {
        subscription own = g_array_index(all, subscription, i);
        g_array_index(r->subscriptions, subscription, starts[own.step + 1]++) = own;
    }
}

static bool is_later(const arrival *a, const arrival *b)
{
    return a->time != b->time ? a->time > b->time
                              : tr_cause_precedes(a->source, a->state, b->source, b->state);
}

static void arrive_at_step(tr_replay *r, const letter *heard)
{
    arrival *own = &r->at_steps[heard->target];
    if (own->missing == 0) /* it has gone on without this one, to break a cycle */
        return;
    arrival new = {heard->time, heard->source, own->missing - 1, heard->state};
    bool is_ignored = r->mode == TR_REPLAY_IDEAL &&
                      (heard->state == TR_LATE_RECEIVER || heard->state == TR_LATE_PROGRESS ||
                       tr_is_among_threads(heard->state));
    if (!is_ignored && is_later(&new, own))
        *own = new;
    own->missing = new.missing;
    if (own->missing > 0)
        return;
    uint32_t track = tr_graph_step(r->graph, heard->target)->track;
    if (r->positions[track].step == heard->target)
        g_array_append_val(r->ready, track);
}

/* A slot is complete when its own step has started, and the slot before it is complete. */
static void arrive_at_slot(tr_replay *r, const letter *heard)
{
    const tr_comm_graph *graph = r->graph;
    const tr_slot *slots = (tr_slot *)(void *)graph->slots->data;
    uint32_t s = heard->target, first = slots[s].first;
    r->at_slots[s].time = heard->time;
    r->at_slots[s].source = heard->source;
    for (; s < graph->slots->len && slots[s].first == first && --r->at_slots[s].missing == 0; s++) {
        arrival *own = &r->at_slots[s];
        if (s > first && is_later(own - 1, own))
            *own = own[-1];
        for (uint32_t n = r->first_need[s]; n < r->first_need[s + 1]; n++) {
            const tr_need *need = &g_array_index(graph->needs, tr_need, n);
            letter release = {own->time, own->source, need->waiter.step, need->state};
            tr_mail_send(&r->mail, tr_graph_owner(graph, need->waiter.track), &release,
                         sizeof release);
        }
    }
}

static void read_letter(void *data, const void *item)
{
    const letter *heard = item;
    if (heard->state == TR_NO_WAIT)
        arrive_at_slot(data, heard);
    else
        arrive_at_step(data, heard);
}

tr_replay *tr_replay_new(const tr_comm_graph *graph)
{
    tr_replay *r = g_new(tr_replay, 1);
    *r = (tr_replay){graph, .first_need = g_new0(uint32_t, graph->slots->len + 1),
                     .mail = tr_mail_new(graph->excerpt.team, read_letter, r),
                     .positions = g_new(position, graph->excerpt.trace->tracks->len),
                     .ready = g_array_new(false, false, sizeof(uint32_t))};
    index_subscriptions(r);
    r->at_steps = g_new(arrival, graph->steps->len);
    r->at_slots = g_new(arrival, graph->slots->len);
    for (size_t n = 0; n < graph->needs->len; n++)
        r->first_need[g_array_index(graph->needs, tr_need, n).slot + 1]++;
    for (size_t s = 0; s < graph->slots->len; s++)
        r->first_need[s + 1] += r->first_need[s];
    return r;
}

void tr_replay_free(tr_replay *replay)
{
    g_array_unref(replay->ready);
    g_free(replay->positions);
    g_free(replay->at_slots);
    g_free(replay->at_steps);
    tr_mail_clear(&replay->mail);
    g_free(replay->first_need);
    g_free(replay->first_subscription);
    g_array_unref(replay->subscriptions);
    g_free(replay);
}

/* Only a damaged trace comes near the limit. */
static tr_ticks later_by(tr_ticks time, tr_ticks duration)
{
    const tr_ticks limit = TR_FARTHEST_TICK;
    return duration < limit - time ? time + duration : limit;
}

static bool ends_run(const tr_replay *r, uint32_t track, uint32_t step)
{
    const tr_track_steps *own = &r->graph->track_steps[track];
    bool is_end = r->mode == TR_REPLAY_IDEAL
                      ? step + 1 == own->end_step &&
                            tr_trace_track(r->graph->excerpt.trace, track)->thread == 0
                      : step == own->after_work;
    return is_end && tr_graph_counts_track(r->graph, track);
}

/* Crosses the gap that starts at `time`, and enters the step after it. */
static void enter(tr_replay *r, uint32_t track, uint32_t step, tr_ticks time)
{
    time = later_by(time, r->gaps ? r->gaps[step] : tr_window_length(tr_graph_gap(r->graph, step)));
    if (ends_run(r, track, step))
        r->end = MAX(r->end, r->mode == TR_REPLAY_IDEAL
                                 ? time
                                 : time - r->graph->track_steps[track].after_work_by);
    r->positions[track].step = TR_NO_STEP; /* so that its own letters do not make it ready twice */
    for (uint32_t i = r->first_subscription[step]; i < r->first_subscription[step + 1]; i++) {
        const subscription *own = &g_array_index(r->subscriptions, subscription, i);
        letter started = {time, {track, step}, own->target, own->state};
        tr_mail_send(&r->mail, own->process, &started, sizeof started);
    }
    r->positions[track] = (position){step, time};
}

/* Returns when the step ends. A test does not wait, but succeeds only once its message is sent. */
static tr_ticks leave(const tr_replay *r, position at)
{
    tr_comm_step *step = tr_graph_step(r->graph, at.step);
    const arrival *latest = &r->at_steps[at.step];
    tr_ticks rest = step->leave - step->until;
    if (r->mode == TR_REPLAY_IDEAL)
        rest = step->traits & TR_STEP_USEFUL ? step->leave - step->enter : 0;
    tr_ticks until = step->traits & TR_STEP_TESTS ? at.enter : MAX(at.enter, latest->time);
    tr_ticks end = MAX(later_by(until, rest), latest->time);
    if (r->mode == TR_REPLAY_AND_KEEP) {
        step->enter = at.enter;
        step->until = until;
        step->leave = end;
        step->cause = latest->source;
        step->state = until > at.enter ? latest->state : TR_NO_WAIT;
    }
    return end;
}

static void run_ready_tracks(tr_replay *r)
{
    while (r->ready->len > 0) {
        uint32_t track = g_array_index(r->ready, uint32_t, r->ready->len - 1);
        g_array_set_size(r->ready, r->ready->len - 1);
        position *at = &r->positions[track];
        while (at->step != TR_NO_STEP && r->at_steps[at->step].missing == 0) {
            tr_ticks end = leave(r, *at);
            if (at->step + 1 < r->graph->track_steps[track].end_step)
                enter(r, track, at->step + 1, end);
            else
                at->step = TR_NO_STEP;
        }
    }
}

/* Records that contradict each other can form a cycle. Then the step that ended first in the trace
 * goes on without what it waits for. False if all tracks have ended. */
static bool break_cycle(tr_replay *r)
{
    uint32_t first = TR_NO_TRACK;
    tr_ticks first_leave = INT64_MAX;
    for (uint32_t t = 0; t < r->graph->excerpt.trace->tracks->len; t++) {
        uint32_t step = r->positions[t].step;
        if (step != TR_NO_STEP && tr_graph_step(r->graph, step)->leave < first_leave) {
            first = t;
            first_leave = tr_graph_step(r->graph, step)->leave;
        }
    }
    uint32_t chosen = tr_graph_elect(r->graph, first, -first_leave);
    if (chosen == first && chosen != TR_NO_TRACK) {
        r->at_steps[r->positions[chosen].step].missing = 0;
        g_array_append_val(r->ready, chosen);
    }
    return chosen != TR_NO_TRACK;
}

tr_ticks tr_replay_run(tr_replay *r, const tr_ticks *gaps, tr_replay_mode mode)
{
    const tr_comm_graph *graph = r->graph;
    tr_ticks start = graph->excerpt.span.from;
    uint32_t tracks = graph->excerpt.trace->tracks->len;
    r->gaps = gaps;
    r->mode = mode;
    r->end = start;
    for (size_t s = 0; s < graph->steps->len; s++)
        r->at_steps[s] = (arrival){INT64_MIN, .missing = tr_graph_step(graph, s)->dependencies};
    for (size_t s = 0; s < graph->slots->len; s++)
        r->at_slots[s] =
            (arrival){.missing = g_array_index(graph->slots, tr_slot, s).first < s ? 2 : 1};
    for (uint32_t t = 0; t < tracks; t++)
        r->positions[t].step = TR_NO_STEP;
    for (uint32_t t = 0; t < tracks; t++) {
        if (graph->track_steps[t].first_step == graph->track_steps[t].end_step)
            continue;
        enter(r, t, graph->track_steps[t].first_step, start);
        g_array_append_val(r->ready, t);
    }
    do
        run_ready_tracks(r);
    while (tr_mail_deliver(&r->mail) || break_cycle(r));
    tr_team_reduce(graph->excerpt.team, &r->end, sizeof r->end, TR_TEAM_MAX);
    return r->end - start;
}
