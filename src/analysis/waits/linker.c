#include "analysis/waits/linker.h"

#include "analysis/trace/sums.h"

/* A call may end this long before its cause begins, without counting against the clocks. */
static const double SLACK_S = 5e-6;

/* The first of the steps from `first` to `last` that ends at `time` or later; else `last` + 1. */
static uint32_t first_open_until(const tr_comm_graph *graph, uint32_t first, uint32_t last,
                                 tr_ticks time)
{
    uint32_t end = last + 1;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if (tr_graph_step(graph, middle)->leave < time)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static void check_clocks(tr_linker *linker, tr_comm_step *step, const tr_offer *offer)
{
    const tr_comm_graph *graph = linker->graph;
    const uint32_t *components = graph->survey->alignment.components;
    tr_clock_check *check = &linker->check;
    if (components)
        check->unrelated += components[tr_graph_rank(graph, offer->cause.track)] !=
                            components[tr_graph_rank(graph, step->track)];
    if (offer->is_optional)
        return;
    if (!(step->traits & TR_STEP_MUST_DEPEND))
        tr_accumulate(&check->spent, step->leave - step->enter);
    step->traits |= TR_STEP_MUST_DEPEND;
    tr_ticks early = offer->time - step->leave;
    if (early <= 0)
        return;
    double slack = SLACK_S * graph->excerpt.trace->ticks_per_s;
    check->violations++;
    tr_accumulate(&check->violated, (tr_ticks)MAX((double)early - slack, 0));
    linker->worst_violation = MAX(linker->worst_violation, early);
}

static void depend(tr_linker *linker, uint32_t index, const tr_offer *offer)
{
    tr_comm_step *step = tr_graph_step(linker->graph, index);
    step->dependencies++;
    if (!offer->has_need)
        g_array_append_vals(linker->graph->links,
                            &(tr_link){offer->cause, index, (uint8_t)offer->state}, 1);
    tr_ticks until = MIN(offer->time, step->leave);
    if (step->traits & TR_STEP_TESTS || until <= step->enter || until < step->until)
        return;
    if (until > step->until ||
        tr_cause_precedes(offer->cause, offer->state, step->cause, step->state)) {
        step->until = until;
        step->cause = offer->cause;
        step->state = (uint8_t)offer->state;
    }
}

/* A probe leaves no record of its message. It waits for what is sent while it is open, if that is
 * received afterwards. */
static void offer_to_probe(tr_linker *linker, const tr_offer *offer)
{
    const tr_comm_graph *graph = linker->graph;
    uint32_t first = graph->track_steps[tr_graph_step(graph, offer->start)->track].first_step;
    uint32_t open = first_open_until(graph, first, offer->start, offer->time);
    if (open <= offer->start && tr_graph_step(graph, open)->traits & TR_STEP_PROBES &&
        tr_graph_step(graph, open)->enter < offer->time)
        depend(linker, open, offer);
}

/* The idle time that a message ends waits for it, though the receive is recorded a little later. */
static void offer_to_idleness(tr_linker *linker, const tr_offer *offer)
{
    const tr_comm_step *idle = tr_graph_step(linker->graph, offer->start);
    tr_accumulate(&linker->check.spent, idle->leave - idle->enter);
    linker->oldest_sends[offer->start] = offer->time;
    depend(linker, offer->start, offer);
}

/* MPI may block in any call of an epoch: the first, the last, or a transfer between them. */
static uint32_t step_in_epoch(const tr_comm_graph *graph, const tr_offer *offer)
{
    uint32_t last = offer->waiter.step;
    if (tr_graph_step(graph, offer->start)->track != tr_graph_step(graph, last)->track)
        return last;
    uint32_t step = first_open_until(graph, offer->start, last, offer->time);
    while (step < last && !(tr_graph_step(graph, step)->traits & TR_STEP_ONE_SIDED))
        step++;
    return MIN(step, last);
}

static tr_ticks length_in_span(const tr_comm_graph *graph, tr_window time)
{
    tr_window span = graph->excerpt.span;
    return tr_window_clamp(span, time.to) - tr_window_clamp(span, time.from);
}

static void add_part(tr_comm_graph *graph, const tr_offer *offer)
{
    const tr_comm_step *step = tr_graph_step(graph, offer->waiter.step);
    tr_window time = offer->part_cause == TR_NO_TRACK ? (tr_window){offer->part_time, step->leave}
                                                      : (tr_window){step->enter, offer->part_time};
    tr_step_part part = {offer->waiter.step, offer->part_cause, length_in_span(graph, time),
                         TR_EARLY_REDUCE, TR_LATE_CONTRIBUTION};
    if (part.ticks > 0)
        g_array_append_val(graph->step_parts, part);
}

/* A message may also be under way while its partner computes. So that partner is blamed only if its
 * arrival explains most of what the step's other waits leave unexplained. */
static bool lacks_progress(const tr_linker *linker, const tr_offer *offer)
{
    const tr_comm_step *step = tr_graph_step(linker->graph, offer->waiter.step);
    return !(step->traits & TR_STEP_TESTS) && offer->time - step->until > step->leave - offer->time;
}

static int by_waiter_and_latest(const void *left, const void *right)
{
    const tr_offer *a = left, *b = right;
    if (a->waiter.step != b->waiter.step)
        return a->waiter.step < b->waiter.step ? -1 : 1;
    if (a->time != b->time)
        return a->time > b->time ? -1 : 1;
    return tr_cause_precedes(b->cause, b->state, a->cause, a->state) -
           tr_cause_precedes(a->cause, a->state, b->cause, b->state);
}

/* A step keeps the wait that it has, as a part. Once it has taken the latest offer, the others
 * explain nothing. */
static void add_late_progress(tr_linker *linker)
{
    tr_comm_graph *graph = linker->graph;
    g_array_sort(linker->progress, by_waiter_and_latest);
    for (size_t i = 0; i < linker->progress->len; i++) {
        const tr_offer *offer = &g_array_index(linker->progress, tr_offer, i);
        if (!lacks_progress(linker, offer))
            continue;
        const tr_comm_step *step = tr_graph_step(graph, offer->waiter.step);
        tr_step_part part = {offer->waiter.step, step->cause.track,
                             length_in_span(graph, (tr_window){step->enter, step->until}),
                             step->state, TR_LATE_PROGRESS};
        if (part.ticks > 0)
            g_array_append_val(graph->step_parts, part);
        depend(linker, offer->waiter.step, offer);
    }
}

static void read_offer(void *data, const void *letter)
{
    tr_linker *linker = data;
    const tr_offer *offer = letter;
    if (offer->state == TR_LATE_PROGRESS) {
        if (lacks_progress(linker, offer))
            g_array_append_vals(linker->progress, offer, 1);
        return;
    }
    bool is_of_epoch = offer->state == TR_LATE_POST || offer->state == TR_LOCK_CONTENTION;
    uint32_t index = is_of_epoch ? step_in_epoch(linker->graph, offer) : offer->waiter.step;
    tr_comm_step *step = tr_graph_step(linker->graph, index);
    /* Only a send that is open while its receive is posted shows that it has to wait for that. */
    if ((offer->is_optional && offer->time > step->leave) ||
        (offer->state == TR_LATE_RECEIVER && offer->time <= step->enter))
        return;
    check_clocks(linker, step, offer);
    depend(linker, index, offer);
    if (offer->is_partial)
        step->group = TR_GROUP_NONE;
    if (offer->has_part)
        add_part(linker->graph, offer);
    if (offer->state != TR_LATE_SENDER)
        return;
    linker->oldest_sends[index] = MIN(linker->oldest_sends[index], offer->time);
    if (linker->has_probes)
        offer_to_probe(linker, offer);
    if (linker->graph->excerpt.trace->is_message_driven && offer->start != index)
        offer_to_idleness(linker, offer);
}

void tr_linker_init(tr_linker *linker, tr_comm_graph *graph)
{
    *linker = (tr_linker){graph, tr_mail_new(graph->excerpt.team, read_offer, linker),
                          .progress = g_array_new(false, false, sizeof(tr_offer))};
}

void tr_linker_clear(tr_linker *linker)
{
    g_array_unref(linker->progress);
    tr_mail_clear(&linker->mail);
}

void tr_linker_offer(tr_linker *linker, const tr_offer *offer)
{
    tr_mail_send(&linker->mail, tr_graph_owner(linker->graph, offer->waiter.track), offer,
                 sizeof *offer);
}

void tr_linker_begin_messages(tr_linker *linker)
{
    linker->oldest_sends = g_new(tr_ticks, linker->graph->steps->len);
    for (size_t s = 0; s < linker->graph->steps->len; s++)
        linker->oldest_sends[s] = INT64_MAX;
}

void tr_linker_end_messages(tr_linker *linker)
{
    const tr_comm_graph *graph = linker->graph;
    tr_mail_settle(&linker->mail);
    tr_ticks oldest = INT64_MAX; /* of the messages that later steps of the track receive */
    for (size_t s = graph->steps->len; s-- > 0;) {
        tr_comm_step *step = tr_graph_step(graph, s);
        if (step->state == TR_LATE_SENDER && oldest < step->until)
            step->traits |= TR_STEP_WRONG_ORDER;
        oldest = tr_graph_is_first(graph, s) ? INT64_MAX : MIN(oldest, linker->oldest_sends[s]);
    }
    g_clear_pointer(&linker->oldest_sends, g_free);
}

void tr_linker_finish(tr_linker *linker)
{
    const tr_team *team = linker->graph->excerpt.team;
    tr_mail_settle(&linker->mail);
    add_late_progress(linker);
    tr_team_reduce(team, &linker->check, sizeof linker->check, TR_TEAM_SUM);
    tr_team_reduce(team, &linker->worst_violation, sizeof linker->worst_violation, TR_TEAM_MAX);
}
