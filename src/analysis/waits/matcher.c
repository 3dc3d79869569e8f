#include "analysis/waits/matcher.h"

static void read_end(void *data, const void *letter)
{
    tr_matcher *m = data;
    tr_message_end end = *(const tr_message_end *)letter;
    end.channel = tr_index_add(&m->channels, end.channel);
    g_array_append_val(end.state == TR_NO_WAIT ? m->sends : m->receives, end);
}

static void read_participant(void *data, const void *letter)
{
    tr_matcher *m = data;
    tr_participant participant = *(const tr_participant *)letter;
    participant.operation = tr_index_add(&m->operations, participant.operation);
    g_array_append_val(m->participants, participant);
}

static void read_epoch(void *data, const void *letter)
{
    g_array_append_vals(((tr_matcher *)data)->epochs, letter, 1);
}

void tr_matcher_init(tr_matcher *matcher, tr_comm_graph *graph)
{
    const tr_team *team = graph->excerpt.team;
    *matcher = (tr_matcher){graph,
                            .loses_receives = g_new0(bool, graph->excerpt.trace->ranks->len),
                            .end_mail = tr_mail_new(team, read_end, matcher),
                            .participant_mail = tr_mail_new(team, read_participant, matcher),
                            .epoch_mail = tr_mail_new(team, read_epoch, matcher),
                            .sends = g_array_new(false, false, sizeof(tr_message_end)),
                            .receives = g_array_new(false, false, sizeof(tr_message_end)),
                            .participants = g_array_new(false, false, sizeof(tr_participant)),
                            .epochs = g_array_new(false, false, sizeof(tr_lock_epoch))};
    tr_linker_init(&matcher->linker, graph);
}

void tr_matcher_clear(tr_matcher *matcher)
{
    tr_index_clear(&matcher->operations);
    tr_index_clear(&matcher->channels);
    g_clear_pointer(&matcher->epochs, g_array_unref);
    g_clear_pointer(&matcher->participants, g_array_unref);
    g_clear_pointer(&matcher->receives, g_array_unref);
    g_clear_pointer(&matcher->sends, g_array_unref);
    tr_mail_clear(&matcher->epoch_mail);
    tr_mail_clear(&matcher->participant_mail);
    tr_mail_clear(&matcher->end_mail);
    g_free(matcher->loses_receives);
    tr_linker_clear(&matcher->linker);
}

/* A counting sort of the indices. */
tr_groups tr_groups_new(const GArray *items, uint32_t keys)
{
    size_t size = g_array_get_element_size((GArray *)items);
    tr_groups groups = {items, g_new(uint32_t, items->len), g_new0(uint32_t, (size_t)keys + 2),
                        g_array_new(false, false, (guint)size)};
    uint64_t key = 0;
    for (size_t i = 0; i < items->len; i++) {
        memcpy(&key, items->data + i * size, sizeof key);
        groups.starts[key + 2]++;
    }
    for (size_t k = 0; k < keys; k++)
        groups.starts[k + 2] += groups.starts[k + 1];
    for (uint32_t i = 0; i < items->len; i++) {
        memcpy(&key, items->data + i * size, sizeof key);
        groups.order[groups.starts[key + 1]++] = i;
    }
    return groups;
}

void tr_groups_clear(tr_groups *groups)
{
    g_array_unref(groups->group);
    g_free(groups->starts);
    g_free(groups->order);
}

GArray *tr_groups_copy(tr_groups *groups, uint32_t key)
{
    size_t size = g_array_get_element_size(groups->group), first = groups->starts[key];
    GArray *group = g_array_set_size(groups->group, groups->starts[key + 1] - (guint)first);
    for (size_t i = 0; i < group->len; i++)
        memcpy(group->data + i * size, groups->items->data + groups->order[first + i] * size, size);
    return group;
}
