/* The second half of making a graph: matching, and judging whether the result can be trusted. */
#include "analysis/trace/graph.h"

#include "analysis/trace/recording.h"
#include "base/number.h"
#include "base/text.h"

/* A call may end up to SLACK_S before its cause begins. What exceeds that may add up to the share
 * MAX_VIOLATED of the time in dependent calls. Beyond it, the waits would show errors of the clocks
 * more than the program's behaviour. */
static const double SLACK_S = 5e-6, MAX_VIOLATED = 0.02;

typedef struct {
    tr_comm_graph *graph;
    tr_recording *recording;
    size_t unmatched_sends, unmatched_receives, incomplete_operations;
} matcher;

/* A stable counting sort of items that start with a key of type uint32_t. Items whose key is
 * TR_NOT_INDEXED are dropped. Returns a new array with each key's first index, and then the
 * count. */
static uint32_t *group_by_key(GArray **items, uint32_t keys)
{
    g_autoptr(GArray) old = *items;
    guint size = g_array_get_element_size(old);
    uint32_t *starts = g_new0(uint32_t, (size_t)keys + 2), key = 0;
    for (size_t i = 0; i < old->len; i++) {
        memcpy(&key, old->data + i * size, sizeof key);
        if (key != TR_NOT_INDEXED)
            starts[key + 2]++;
    }
    for (size_t k = 0; k < keys; k++)
        starts[k + 2] += starts[k + 1];
    *items = g_array_set_size(g_array_new(false, false, size), starts[keys + 1]);
    for (size_t i = 0; i < old->len; i++) {
        memcpy(&key, old->data + i * size, sizeof key);
        if (key != TR_NOT_INDEXED)
            memcpy((*items)->data + (size_t)starts[key + 1]++ * size, old->data + i * size, size);
    }
    return starts;
}

/* `first` is TR_NO_STEP to start a group. Returns the slot. */
static uint32_t add_slot(tr_comm_graph *graph, uint32_t step, uint32_t first)
{
    tr_slot slot = {step, MIN(first, graph->slots->len), step};
    uint32_t before =
        slot.first < graph->slots->len ? tr_graph_slot(graph, graph->slots->len - 1)->latest : step;
    slot.latest =
        tr_graph_step(graph, before)->enter >= tr_graph_step(graph, step)->enter ? before : step;
    g_array_append_val(graph->slots, slot);
    return graph->slots->len - 1;
}

static void add_dependency(tr_comm_graph *graph, uint32_t step, uint32_t slot, tr_wait_state state)
{
    g_array_append_vals(graph->dependencies, &(tr_dependency){step, slot, state}, 1);
}

static void add_message(matcher *m, tr_message_end send, tr_message_end receive)
{
    tr_comm_graph *graph = m->graph;
    const guint8 *traits = m->recording->traits->data;
    add_dependency(graph, receive.finish, add_slot(graph, send.start, TR_NO_STEP),
                   traits[receive.finish] & TR_STEP_TESTS ? TR_NO_WAIT : TR_LATE_SENDER);
    if (send.finish == TR_NO_STEP || traits[send.finish] & (TR_STEP_TESTS | TR_STEP_COMPLETES_MORE))
        return;
    const tr_comm_step *sending = tr_graph_step(graph, send.finish);
    tr_ticks posted = tr_graph_step(graph, receive.start)->enter;
    if (sending->enter < posted && posted < sending->leave)
        add_dependency(graph, send.finish, add_slot(graph, receive.start, TR_NO_STEP),
                       TR_LATE_RECEIVER);
}

static int by_start(const void *left, const void *right, void *graph)
{
    tr_ticks a = tr_graph_step(graph, ((const tr_message_end *)left)->start)->enter,
             b = tr_graph_step(graph, ((const tr_message_end *)right)->start)->enter;
    return (a > b) - (a < b);
}

/* If several threads use a channel, its ends were recorded thread by thread. Sorts them by time. */
static void order_threads(tr_comm_graph *graph, tr_message_end *ends, size_t count)
{
    if (count > 1 && tr_graph_step(graph, ends[0].start)->track !=
                         tr_graph_step(graph, ends[count - 1].start)->track)
        g_qsort_with_data(ends, (int)count, sizeof *ends, by_start, graph);
}

/* The nth send is paired with the nth receive, which is wrong if a record in between is missing. */
static bool has_missing_records(const matcher *m, const tr_message_end *sends, size_t sent,
                                const tr_message_end *receives, size_t received)
{
    if (sent == received || sent == 0 || received == 0)
        return false;
    if (sent > received)
        return m->recording->loses_receives[tr_graph_rank(m->graph, receives->start)] &&
               m->graph->survey->counts.cut_tracks == 0;
    for (size_t i = 0; i < sent; i++)
        if (tr_graph_step(m->graph, sends[i].start)->enter >
            tr_graph_step(m->graph, receives[i].finish)->leave)
            return true;
    return false;
}

static void match_channel(matcher *m, tr_message_end *sends, size_t sent, tr_message_end *receives,
                          size_t received)
{
    if (m->graph->excerpt.trace->is_message_driven) { /* one send, and a receive wherever it went */
        for (size_t i = 0; sent > 0 && i < received; i++)
            add_message(m, *sends, receives[i]);
        m->unmatched_sends += received == 0 ? sent : 0;
        m->unmatched_receives += sent == 0 ? received : 0;
        return;
    }
    order_threads(m->graph, sends, sent);
    order_threads(m->graph, receives, received);
    size_t pairs =
        has_missing_records(m, sends, sent, receives, received) ? 0 : MIN(sent, received);
    for (size_t i = 0; i < pairs; i++)
        add_message(m, sends[i], receives[i]);
    m->unmatched_sends += sent - pairs;
    m->unmatched_receives += received - pairs;
}

static void match_messages(matcher *m)
{
    tr_recording *r = m->recording;
    for (size_t i = 0; i < r->receives->len; i++) {
        tr_message_end end = g_array_index(r->receives, tr_message_end, i);
        r->loses_receives[tr_graph_rank(m->graph, end.start)] |= end.finish == TR_NO_STEP;
    }
    g_autofree uint32_t *sends = group_by_key(&r->sends, r->channels),
                        *receives = group_by_key(&r->receives, r->channels);
    for (size_t c = 0; c < r->channels; c++) {
        size_t sent = sends[c + 1] - sends[c], received = receives[c + 1] - receives[c];
        match_channel(m, sent ? &g_array_index(r->sends, tr_message_end, sends[c]) : NULL, sent,
                      received ? &g_array_index(r->receives, tr_message_end, receives[c]) : NULL,
                      received);
    }
}

static int by_place(const void *left, const void *right)
{
    const tr_participant *a = left, *b = right;
    return (a->place > b->place) - (a->place < b->place);
}

/* Sorts the members of a scan by rank, and otherwise puts the root first. Drops those that move no
 * data while others do. Returns how many are left, or 0 if the root is missing. */
static size_t order_members(const tr_comm_graph *graph, tr_participant *members, size_t count,
                            bool has_data)
{
    tr_collective_pattern pattern = members->pattern;
    if (pattern == TR_PATTERN_PREFIX)
        qsort(members, count, sizeof *members, by_place);
    if (pattern == TR_PATTERN_BARRIER || pattern == TR_PATTERN_PREFIX)
        return count;
    size_t kept = 0;
    bool is_settled = pattern == TR_PATTERN_ALL_TO_ALL;
    for (size_t i = 0; i < count; i++) {
        tr_participant own = members[i];
        bool is_root = !is_settled && own.root == tr_graph_rank(graph, own.step);
        if (has_data && !own.has_data && !is_root)
            continue;
        members[kept] = members[0];
        members[is_root ? 0 : kept] = own;
        kept++;
        is_settled |= is_root;
    }
    return is_settled ? kept : 0;
}

static void match_operation(matcher *m, tr_participant *members, size_t count)
{
    static const tr_wait_state STATES[] = {[TR_PATTERN_BARRIER] = TR_WAIT_AT_BARRIER,
                                           [TR_PATTERN_ALL_TO_ALL] = TR_WAIT_AT_NXN,
                                           [TR_PATTERN_FROM_ROOT] = TR_LATE_BROADCAST,
                                           [TR_PATTERN_TO_ROOT] = TR_EARLY_REDUCE,
                                           [TR_PATTERN_PREFIX] = TR_EARLY_SCAN};
    tr_comm_graph *graph = m->graph;
    tr_collective_pattern pattern = members->pattern;
    bool is_complete = count == members->members, has_data = pattern == TR_PATTERN_BARRIER;
    for (size_t i = 0; i < count; i++) {
        is_complete &= members[i].pattern == pattern;
        has_data |= members[i].has_data;
    }
    m->incomplete_operations += !is_complete;
    count = is_complete ? order_members(graph, members, count, has_data) : 0;
    uint32_t first = graph->slots->len;
    for (size_t i = 0; i < (pattern == TR_PATTERN_FROM_ROOT ? MIN(count, 1) : count); i++)
        add_slot(graph, members[i].step, first);
    for (uint32_t i = 0; i < (pattern == TR_PATTERN_TO_ROOT ? MIN(count, 1) : count); i++) {
        uint32_t slot = pattern == TR_PATTERN_PREFIX ? first + i : graph->slots->len - 1;
        /* An operation without data may return at once. */
        if (has_data || tr_graph_step(graph, tr_graph_slot(graph, slot)->latest)->enter <=
                            tr_graph_step(graph, members[i].step)->leave)
            add_dependency(graph, members[i].step, slot, STATES[pattern]);
    }
}

static void note_unmatched(const matcher *m)
{
    tr_notes *notes = m->graph->excerpt.notes;
    if (m->unmatched_sends + m->unmatched_receives > 0)
        tr_note(notes,
                "%zu send%s and %zu receive%s could not be matched, so waits for them are missing",
                m->unmatched_sends, tr_plural(m->unmatched_sends), m->unmatched_receives,
                tr_plural(m->unmatched_receives));
    if (m->incomplete_operations > 0)
        tr_note(notes,
                "collective operations left out, since not all members recorded the same: %zu",
                m->incomplete_operations);
    if (m->recording->outside_calls > 0)
        tr_note(notes, "records of messages that lie in no MPI call, and so show no wait: %zu",
                m->recording->outside_calls);
}

/* Nearly every program has some such calls, so only those that take noticeable time are named. */
static void note_unanalysed(const tr_comm_graph *graph)
{
    const double least_share = 1e-3;
    const tr_excerpt *excerpt = &graph->excerpt;
    double all = (double)tr_window_length(excerpt->span) * (double)tr_excerpt_count_ranks(excerpt);
    g_auto(tr_sums) by_region = {0};
    for (const tr_sum *entry = graph->unanalysed.entries; entry != tr_sums_end(&graph->unanalysed);
         entry++)
        tr_sums_add(&by_region, 0, entry->column, 0, entry->amount);
    g_autoptr(GArray) ranking = tr_sums_ranking(&by_region);
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < ranking->len; i++) {
        tr_sum sum = g_array_index(ranking, tr_sum, i);
        tr_call_role role = graph->survey->roles[sum.column];
        if ((double)sum.amount > least_share * all && role != TR_CALL_INIT &&
            role != TR_CALL_FINALIZE)
            g_ptr_array_add(
                items,
                g_strdup_printf("%s (%s s)", tr_trace_region_at(excerpt->trace, sum.column)->name,
                                tr_number_short(tr_seconds(excerpt, sum.amount), 3).text));
    }
    g_autofree char *list = tr_text_list(items, 5);
    if (items->len > 0)
        tr_note(excerpt->notes, "calls whose waits are not analysed: %s", list);
}

static char *explain_no_waits(const tr_comm_graph *graph)
{
    const uint32_t *components = graph->survey->alignment.components;
    double slack = SLACK_S * graph->excerpt.trace->ticks_per_s, violated = 0, spent = 0, worst = 0;
    size_t violations = 0;
    for (size_t i = 0; i < graph->dependencies->len; i++) {
        const tr_dependency *dependency = tr_graph_dependency(graph, i);
        uint32_t cause = tr_graph_slot(graph, dependency->slot)->latest;
        const tr_comm_step *step = tr_graph_step(graph, dependency->step);
        if (components && components[tr_graph_rank(graph, cause)] !=
                              components[tr_graph_rank(graph, dependency->step)])
            return g_strdup("each rank's clock counts from a zero of its own, and nothing relates "
                            "them; a barrier at the start would");
        double early = (double)(tr_graph_step(graph, cause)->enter - step->leave);
        violations += early > 0;
        worst = MAX(worst, early);
        violated += MAX(early - slack, 0);
        spent += i == 0 || dependency[-1].step != dependency->step
                     ? (double)(step->leave - step->enter)
                     : 0;
    }
    if (violations == 0)
        return NULL;
    g_autofree char *finding =
        g_strdup_printf("%zu call%s ended before what %s waited for began, by up to %s s",
                        violations, tr_plural(violations), violations == 1 ? "it" : "they",
                        tr_number_short(worst / graph->excerpt.trace->ticks_per_s, 3).text);
    if (violated > MAX_VIOLATED * spent)
        return g_strconcat("the ranks' clocks disagree, and are not aligned: ", finding, NULL);
    tr_note(graph->excerpt.notes, "the clocks are slightly off: %s", finding);
    return NULL;
}

tr_comm_graph *tr_comm_graph_new(const tr_excerpt *excerpt, const tr_survey *survey, GError **error)
{
    const tr_trace *trace = excerpt->trace;
    g_autoptr(tr_comm_graph) graph = g_new(tr_comm_graph, 1);
    *graph = (tr_comm_graph){*excerpt,
                             survey,
                             g_array_new(false, false, sizeof(tr_comm_step)),
                             g_array_new(false, false, sizeof(tr_slot)),
                             g_array_new(false, false, sizeof(tr_dependency)),
                             g_new0(tr_track_steps, trace->tracks->len)};
    graph->excerpt.team = NULL;
    g_auto(tr_recording) recording;
    if (!tr_record_steps(&recording, graph, error))
        return NULL;
    matcher m = {graph, &recording};
    match_messages(&m);
    g_autofree uint32_t *starts = group_by_key(&recording.members, recording.operations);
    for (size_t i = 0; i < recording.operations; i++)
        match_operation(&m, &g_array_index(recording.members, tr_participant, starts[i]),
                        starts[i + 1] - starts[i]);
    g_free(group_by_key(&graph->dependencies, graph->steps->len));
    note_unmatched(&m);
    graph->why_no_waits = trace->has_messages ? explain_no_waits(graph) : g_strdup(TR_NO_MESSAGES);
    if (!graph->why_no_waits)
        note_unanalysed(graph);
    return g_steal_pointer(&graph);
}

void tr_comm_graph_free(tr_comm_graph *graph)
{
    tr_sums_clear(&graph->unanalysed);
    g_free(graph->why_no_waits);
    g_free(graph->track_steps);
    g_array_unref(graph->dependencies);
    g_array_unref(graph->slots);
    g_array_unref(graph->steps);
    g_free(graph);
}

bool tr_graph_require_waits(const tr_comm_graph *graph, GError **error)
{
    return !graph->why_no_waits ||
           tr_fail(error, TR_ERROR_INPUT, "%s: who waited cannot be told: %s",
                   graph->excerpt.trace->path, graph->why_no_waits);
}

tr_wait tr_graph_next_wait(const tr_comm_graph *graph, size_t *next)
{
    uint32_t own = tr_graph_dependency(graph, *next)->step;
    const tr_comm_step *step = tr_graph_step(graph, own);
    tr_wait wait = {.step = own, .until = step->enter};
    for (; *next < graph->dependencies->len && tr_graph_dependency(graph, *next)->step == own;
         ++*next) {
        const tr_dependency *dependency = tr_graph_dependency(graph, *next);
        uint32_t cause = tr_graph_slot(graph, dependency->slot)->latest;
        tr_ticks until = MIN(tr_graph_step(graph, cause)->enter, step->leave);
        if (until > wait.until && dependency->state != TR_NO_WAIT)
            wait = (tr_wait){own, cause, dependency, until};
    }
    return wait;
}
