/* Two tracks meet when one ends a wait of the other, or when the last member arrives at a barrier
 * or the like that has both. The waiting track knows its own waits and its barriers; the late one
 * is asked whether it has waited for the other since then. */
#include "analysis/waits/intervals.h"

#include "data/trace/mail.h"

/* Tracks that seldom meet are compared over this many steps only. Without a limit, a program in
 * which each rank sends to every other would take quadratic time. */
enum { MAX_STEPS_BACK = 1024 };

typedef struct {
    const tr_comm_graph *graph;
    tr_intervals found;
    tr_index members; /* (communicator, track), for those that do not have all ranks */
    tr_mail mail;
} finder;

typedef struct {
    tr_step_ref waiter;
    uint32_t cause; /* a step of the receiver; TR_NO_STEP in the answer */
    bool is_limited;
    tr_ticks since, latest; /* what the waiter has found, and when its wait began */
} question;

static void find_members(finder *f)
{
    const tr_comm_graph *graph = f->graph;
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(uint64_t));
    for (size_t s = 0; s < graph->steps->len; s++) {
        const tr_comm_step *step = tr_graph_step(graph, s);
        uint64_t pair = tr_pair_key(step->group, step->track);
        if (step->group < TR_GROUP_THREADS && tr_index_add(&f->members, pair) == pairs->len)
            g_array_append_val(pairs, pair);
    }
    tr_team_gather(graph->excerpt.team, pairs);
    for (size_t i = 0; i < pairs->len; i++)
        tr_index_add(&f->members, g_array_index(pairs, uint64_t, i));
}

static bool has_waited_for(const tr_comm_step *step, uint32_t track)
{
    return step->until > step->enter && step->cause.track == track;
}

static bool meets(const finder *f, const tr_comm_step *step, uint32_t track)
{
    if (has_waited_for(step, track) || step->group == TR_GROUP_ALL)
        return true;
    if (step->group == TR_GROUP_THREADS)
        return tr_graph_rank(f->graph, step->track) == tr_graph_rank(f->graph, track);
    return step->group != TR_GROUP_NONE &&
           tr_index_find(&f->members, tr_pair_key(step->group, track)) != TR_NOT_INDEXED;
}

/* When the track of `step` last met `other` before it, or `since` if it has not from then on. */
static tr_ticks last_meeting(const finder *f, uint32_t step, uint32_t other, tr_ticks since,
                             bool is_limited)
{
    const tr_comm_graph *graph = f->graph;
    uint32_t first = graph->track_steps[tr_graph_step(graph, step)->track].first_step;
    for (uint32_t s = step; s-- > first && tr_graph_step(graph, s)->until > since;)
        if (meets(f, tr_graph_step(graph, s), other) || (is_limited && step - s >= MAX_STEPS_BACK))
            return tr_graph_step(graph, s)->until;
    return since;
}

static void read_question(void *data, const void *letter)
{
    finder *f = data;
    question asked = *(const question *)letter;
    if (asked.cause == TR_NO_STEP) {
        f->found.since[asked.waiter.step] = asked.since;
        return;
    }
    f->found.waiters[asked.cause]++;
    tr_ticks since =
        last_meeting(f, asked.cause, asked.waiter.track, asked.since, asked.is_limited);
    question answer = {asked.waiter, TR_NO_STEP, .since = MIN(since, asked.latest)};
    if (answer.since > asked.since)
        tr_mail_send(&f->mail, tr_graph_owner(f->graph, asked.waiter.track), &answer,
                     sizeof answer);
}

/* The questions are delivered after every so many steps, so that they never pile up. */
enum { STEPS_PER_DELIVERY = 1 << 17 };

static void ask(finder *f, uint32_t index)
{
    const tr_comm_graph *graph = f->graph;
    const tr_comm_step *step = tr_graph_step(graph, index);
    if (step->until == step->enter)
        return;
    /* The intervals between a group's barriers do not overlap, so they need no limit. */
    question asked = {{step->track, index},
                      step->cause.step,
                      step->group == TR_GROUP_NONE,
                      .latest = step->enter};
    asked.since = f->found.since[index] =
        last_meeting(f, index, step->cause.track, graph->excerpt.span.from, asked.is_limited);
    tr_mail_send(&f->mail, tr_graph_owner(graph, step->cause.track), &asked, sizeof asked);
}

tr_intervals tr_find_intervals(const tr_comm_graph *graph)
{
    int64_t most_steps = graph->steps->len;
    finder f = {graph, {g_new(tr_ticks, most_steps), g_new0(uint32_t, most_steps)}};
    f.mail = tr_mail_new(graph->excerpt.team, read_question, &f);
    find_members(&f);
    tr_team_reduce(graph->excerpt.team, &most_steps, sizeof most_steps, TR_TEAM_MAX);
    for (uint32_t s = 0; s < most_steps; s++) {
        if (s < graph->steps->len)
            ask(&f, s);
        if (s % STEPS_PER_DELIVERY == STEPS_PER_DELIVERY - 1)
            tr_mail_settle(&f.mail);
    }
    tr_mail_settle(&f.mail);
    tr_mail_clear(&f.mail);
    tr_index_clear(&f.members);
    return f.found;
}

void tr_intervals_clear(tr_intervals *intervals)
{
    g_free(intervals->since);
    g_free(intervals->waiters);
}
