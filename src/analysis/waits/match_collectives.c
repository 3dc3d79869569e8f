/* The members of an operation are put into an order in which each depends on the first few. */
#include <stdlib.h>

#include "analysis/waits/matcher.h"

typedef struct {
    tr_matcher *matcher;
    tr_participant *members;
    size_t count;
    tr_collective_pattern pattern;
    bool has_data;  /* without any, a member may leave at once */
    GArray *latest; /* for each member: of those up to it, the one that enters last */
    uint32_t first_slot;
    tr_ticks first_leave;
} operation;

static int compare(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int by_track(const void *left, const void *right)
{
    const tr_participant *a = left, *b = right;
    return a->start.track != b->start.track ? compare(a->start.track, b->start.track)
                                            : compare(a->start.step, b->start.step);
}

static int by_place(const void *left, const void *right)
{
    const tr_participant *a = left, *b = right;
    return a->place != b->place ? compare(a->place, b->place) : by_track(a, b);
}

static int by_enter(const void *left, const void *right)
{
    const tr_participant *a = left, *b = right;
    return a->enter != b->enter ? compare(a->enter, b->enter) : by_track(a, b);
}

static int root_first(const void *left, const void *right)
{
    const tr_participant *a = left, *b = right;
    return a->is_root != b->is_root ? b->is_root - a->is_root : by_track(a, b);
}

static bool is_complete(const operation *op)
{
    for (const tr_participant *member = op->members; member < op->members + op->count; member++)
        if (member->pattern != op->pattern || member->state != op->members->state ||
            (member->members != 0 && member->members != op->count))
            return false;
    return true;
}

/* Members that move no data while others do need not wait, nor be waited for. */
static void drop_bystanders(operation *op)
{
    op->has_data = op->pattern == TR_PATTERN_BARRIER;
    for (size_t i = 0; i < op->count; i++)
        op->has_data |= op->members[i].has_data;
    if (!op->has_data || op->pattern == TR_PATTERN_BARRIER || op->pattern == TR_PATTERN_PREFIX)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < op->count; i++)
        if (op->members[i].has_data || op->members[i].is_root)
            op->members[kept++] = op->members[i];
    op->count = kept;
}

/* False if the operation needs a root, and has none. */
static bool order_members(operation *op)
{
    bool has_root = op->pattern == TR_PATTERN_FROM_ROOT || op->pattern == TR_PATTERN_TO_ROOT;
    if (has_root)
        qsort(op->members, op->count, sizeof *op->members, root_first);
    else if (op->pattern == TR_PATTERN_PREFIX)
        qsort(op->members, op->count, sizeof *op->members, by_place);
    else if (op->pattern == TR_PATTERN_LOOSE)
        qsort(op->members, op->count, sizeof *op->members, by_enter);
    return !has_root || op->members->is_root;
}

static bool enters_later(const tr_participant *a, const tr_participant *b)
{
    return a->enter != b->enter ? a->enter > b->enter : by_track(a, b) < 0;
}

static void add_slots(operation *op)
{
    GArray *slots = op->matcher->graph->slots;
    size_t count = op->pattern == TR_PATTERN_FROM_ROOT ? 1 : op->count;
    uint32_t *latest = (uint32_t *)(void *)g_array_set_size(op->latest, (guint)count)->data;
    op->first_slot = slots->len;
    op->first_leave = INT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        bool is_latest = i == 0 || enters_later(&op->members[i], &op->members[latest[i - 1]]);
        latest[i] = is_latest ? i : latest[i - 1];
        op->first_leave = MIN(op->first_leave, op->members[i].leave);
        g_array_append_vals(slots, &(tr_slot){op->members[i].start, op->first_slot}, 1);
    }
}

/* Of members in the order of their enters, the last one that enters by `time`. */
static uint32_t last_entered_by(const operation *op, tr_ticks time)
{
    uint32_t last = 0, end = (uint32_t)op->count;
    while (last + 1 < end) {
        uint32_t middle = last + (end - last) / 2;
        if (op->members[middle].enter <= time)
            last = middle;
        else
            end = middle;
    }
    return last;
}

/* The last of the members that one depends on. Where the records do not tell, those are all that
 * have entered by the time that it leaves. */
static uint32_t last_needed(const operation *op, uint32_t member)
{
    if (op->pattern == TR_PATTERN_LOOSE)
        return last_entered_by(op, op->members[member].leave);
    return op->pattern == TR_PATTERN_PREFIX ? member : op->latest->len - 1;
}

/* Scalasca's early reduce ends when the first of the others arrives. */
static void add_first_contribution(const operation *op, tr_offer *offer)
{
    const tr_participant *first = &op->members[1];
    for (size_t i = 2; i < op->count; i++)
        first = by_enter(&op->members[i], first) < 0 ? &op->members[i] : first;
    offer->has_part = true;
    offer->part_cause = first->start.track;
    offer->part_time = first->enter;
}

static void add_need(const operation *op, uint32_t index)
{
    const tr_participant *member = &op->members[index];
    uint32_t last = last_needed(op, index);
    const tr_participant *cause = &op->members[g_array_index(op->latest, uint32_t, last)];
    bool is_loose = op->pattern == TR_PATTERN_LOOSE;
    tr_offer offer = {{member->start.track, member->finish},
                      cause->start,
                      cause->enter,
                      member->state,
                      .is_optional =
                          is_loose || !op->has_data || tr_is_among_threads(member->state),
                      .is_partial = is_loose && last + 1 < op->count,
                      .has_need = true};
    if (offer.is_optional && cause->enter > member->leave)
        return;
    if (op->pattern == TR_PATTERN_TO_ROOT) {
        add_first_contribution(op, &offer);
    } else if ((op->pattern == TR_PATTERN_BARRIER || op->pattern == TR_PATTERN_ALL_TO_ALL) &&
               member->finish == member->start.step) {
        offer.has_part = true;
        offer.part_cause = TR_NO_TRACK;
        offer.part_time = MAX(op->first_leave, cause->enter);
    }
    g_array_append_vals(op->matcher->graph->needs,
                        &(tr_need){offer.waiter, op->first_slot + last, member->state}, 1);
    tr_linker_offer(&op->matcher->linker, &offer);
}

/* Large data also hold up those that send them: the root of a broadcast, or the others in a gather.
 * The algorithm is unknown, so only the root and the last to arrive are suspected. */
static void offer_progress(const operation *op)
{
    const tr_participant *root = op->members, *last = root, *end = root + op->count;
    for (const tr_participant *member = root; member < end; member++)
        last = enters_later(member, last) ? member : last;
    for (const tr_participant *member = root; member < end; member++) {
        const tr_participant *late = last->enter < member->leave ? last : root;
        if (member->needs_progress && member->enter < late->enter && late->enter < member->leave)
            tr_linker_offer(&op->matcher->linker,
                            &(tr_offer){member->start, late->start, late->enter, TR_LATE_PROGRESS});
    }
}

static int by_slot(const void *left, const void *right)
{
    return compare(((const tr_need *)left)->slot, ((const tr_need *)right)->slot);
}

static void match_operation(operation *op)
{
    if (!is_complete(op)) {
        /* Some tools record the making of a communicator on the old one, and some on the new. */
        bool all_create = true;
        for (size_t i = 0; i < op->count; i++)
            all_create &= op->members[i].state == TR_WAIT_AT_CREATE;
        op->matcher->counts.incomplete_operations += !all_create;
        return;
    }
    drop_bystanders(op);
    if (op->count < 2 || !order_members(op))
        return;
    add_slots(op);
    GArray *needs = op->matcher->graph->needs;
    guint first_need = needs->len;
    uint32_t first = op->pattern == TR_PATTERN_FROM_ROOT ? 1 : 0;
    for (uint32_t i = first; i < (op->pattern == TR_PATTERN_TO_ROOT ? 1 : op->count); i++)
        add_need(op, i);
    if (op->pattern == TR_PATTERN_FROM_ROOT || op->pattern == TR_PATTERN_TO_ROOT)
        offer_progress(op);
    if (op->pattern == TR_PATTERN_LOOSE && needs->len > first_need)
        qsort(&g_array_index(needs, tr_need, first_need), needs->len - first_need, sizeof(tr_need),
              by_slot);
}

/* The offers are delivered after every so many operations, so that they never pile up. */
enum { MEMBERS_PER_DELIVERY = 1 << 16 };

void tr_match_collectives(tr_matcher *m)
{
    tr_mail_settle(&m->participant_mail);
    g_autoptr(GArray) participants = g_steal_pointer(&m->participants),
                      latest = g_array_new(false, false, sizeof(uint32_t));
    uint32_t count = m->operations.count, next = 0;
    tr_index_clear(&m->operations);
    g_auto(tr_groups) operations = tr_groups_new(participants, count);
    for (int64_t has_more = true; has_more;) {
        for (size_t done = 0; next < count && done < MEMBERS_PER_DELIVERY; next++) {
            GArray *group = tr_groups_copy(&operations, next);
            tr_participant *members = (tr_participant *)(void *)group->data;
            match_operation(
                &(operation){m, members, group->len, members->pattern, .latest = latest});
            done += group->len;
        }
        tr_mail_settle(&m->linker.mail);
        has_more = next < count;
        tr_team_reduce(m->graph->excerpt.team, &has_more, sizeof has_more, TR_TEAM_MAX);
    }
}
