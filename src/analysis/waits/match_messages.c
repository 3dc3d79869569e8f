/* The nth send of a channel is the nth receive. */
#include "analysis/waits/matcher.h"

static const tr_message_end *end_at(const GArray *ends, size_t index)
{
    return &g_array_index(ends, tr_message_end, index);
}

static void offer_progress(tr_matcher *m, const tr_message_end *waiter, const tr_message_end *late)
{
    if (waiter->finishing < late->finishing && late->finishing < waiter->leave)
        tr_linker_offer(&m->linker, &(tr_offer){{waiter->start.track, waiter->finish},
                                                {late->start.track, late->finish},
                                                late->finishing,
                                                TR_LATE_PROGRESS});
}

static void add_message(tr_matcher *m, const tr_message_end *send, const tr_message_end *receive)
{
    tr_linker_offer(&m->linker, &(tr_offer){{receive->start.track, receive->finish},
                                            send->start,
                                            send->enter,
                                            receive->state,
                                            .is_optional = receive->state == TR_LATE_POST,
                                            .start = receive->start.step});
    if (send->is_alone && send->enter < receive->enter && receive->enter < send->leave)
        tr_linker_offer(&m->linker, &(tr_offer){{send->start.track, send->finish},
                                                receive->start,
                                                receive->enter,
                                                TR_LATE_RECEIVER,
                                                .is_optional = true});
    if (send->needs_progress && receive->needs_progress) {
        offer_progress(m, send, receive);
        offer_progress(m, receive, send);
    }
}

static int by_enter(const void *left, const void *right)
{
    const tr_message_end *a = left, *b = right;
    return (a->enter > b->enter) - (a->enter < b->enter);
}

/* If several threads use a channel, its ends were recorded thread by thread. Sorts them by time. */
static void order_threads(GArray *ends)
{
    if (ends->len > 1 && end_at(ends, 0)->start.track != end_at(ends, ends->len - 1)->start.track)
        g_array_sort(ends, by_enter);
}

/* Counting pairs the wrong ends if a record in between is missing. */
static bool has_missing_records(const tr_matcher *m, const GArray *sends, const GArray *receives)
{
    if (sends->len == receives->len || sends->len == 0 || receives->len == 0)
        return false;
    if (sends->len > receives->len)
        return m->loses_receives[tr_graph_rank(m->graph, end_at(receives, 0)->start.track)] &&
               !m->graph->excerpt.trace->ends_early;
    for (size_t i = 0; i < sends->len; i++)
        if (end_at(sends, i)->enter > end_at(receives, i)->leave)
            return true;
    return false;
}

static void match_in_order(tr_matcher *m, GArray *sends, GArray *receives)
{
    order_threads(sends);
    order_threads(receives);
    guint pairs = has_missing_records(m, sends, receives) ? 0 : MIN(sends->len, receives->len);
    for (size_t i = 0; i < pairs; i++)
        add_message(m, end_at(sends, i), end_at(receives, i));
    m->counts.unmatched_sends += sends->len - pairs;
    m->counts.unmatched_receives += receives->len - pairs;
}

/* In a message-driven trace, a channel is one send, and a receive wherever it went. */
static void match_numbered(tr_matcher *m, const GArray *sends, const GArray *receives)
{
    for (size_t i = 0; sends->len > 0 && i < receives->len; i++)
        add_message(m, end_at(sends, 0), end_at(receives, i));
    m->counts.unmatched_sends += receives->len == 0 ? sends->len : 0;
    m->counts.unmatched_receives += sends->len == 0 ? receives->len : 0;
}

void tr_match_messages(tr_matcher *m)
{
    tr_mail_settle(&m->end_mail);
    g_autoptr(GArray) all_sends = g_steal_pointer(&m->sends),
                      all_receives = g_steal_pointer(&m->receives);
    uint32_t channels = m->channels.count;
    tr_index_clear(&m->channels);
    g_auto(tr_groups) sends = tr_groups_new(all_sends, channels),
                      receives = tr_groups_new(all_receives, channels);
    tr_linker_begin_messages(&m->linker);
    for (uint32_t c = 0; c < channels; c++) {
        if (m->graph->excerpt.trace->is_message_driven)
            match_numbered(m, tr_groups_copy(&sends, c), tr_groups_copy(&receives, c));
        else
            match_in_order(m, tr_groups_copy(&sends, c), tr_groups_copy(&receives, c));
    }
    tr_linker_end_messages(&m->linker);
}
