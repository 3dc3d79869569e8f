#include "analysis/trace/meetings.h"

typedef struct {
    uint32_t count, track;
    bool
        is_shared; /* by threads, which are read one after another and so not in their true order */
} channel;

#define UNCOUNTED UINT32_MAX

tr_meetings *tr_meetings_new(const tr_excerpt *excerpt, bool of_syncs, tr_window window,
                             size_t most_ends)
{
    tr_meetings *m = g_new(tr_meetings, 1);
    *m = (tr_meetings){.ends = g_array_new(false, false, sizeof(tr_meeting_end)),
                       .excerpt = excerpt,
                       .of_syncs = of_syncs,
                       .window = window,
                       .most_ends = most_ends,
                       .threshold = UINT64_MAX,
                       .counts = g_array_new(false, false, sizeof(channel))};
    return m;
}

void tr_meetings_free(tr_meetings *meetings)
{
    tr_index_clear(&meetings->channels);
    g_array_unref(meetings->counts);
    g_array_unref(meetings->ends);
    g_free(meetings);
}

static tr_meeting_end *ends_of(const tr_meetings *m)
{
    return (tr_meeting_end *)(void *)m->ends->data;
}

static void thin_out(tr_meetings *m)
{
    guint kept = 0, earlier = 0;
    for (guint i = 0; i < m->ends->len; i++) {
        if (ends_of(m)[i].id < m->threshold) {
            earlier += i < m->first_of_rank;
            ends_of(m)[kept++] = ends_of(m)[i];
        }
    }
    m->first_of_rank = earlier;
    g_array_set_size(m->ends, kept);
}

static void make_fit(tr_meetings *m)
{
    while (m->ends->len > m->most_ends) {
        m->threshold /= 2;
        thin_out(m);
    }
}

/* Until its rank has been read, an end's `total` is the number of its channel. */
static void finish_rank(tr_meetings *m)
{
    for (size_t i = m->first_of_rank; m->counts->len > 0 && i < m->ends->len; i++) {
        channel own = g_array_index(m->counts, channel, ends_of(m)[i].total);
        ends_of(m)[i].total = own.is_shared ? UNCOUNTED : own.count;
    }
    m->first_of_rank = m->ends->len;
    tr_index_clear(&m->channels);
    g_array_set_size(m->counts, 0);
}

static void on_begin(void *data, size_t track)
{
    tr_meetings *m = data;
    const tr_track_info *own = tr_trace_track(m->excerpt->trace, track);
    if (own->thread == 0)
        finish_rank(m);
    m->track = (uint32_t)track;
    m->rank = own->rank;
}

/* An exchange in which every member waits for every other. One without data need not. */
static bool is_sync(const tr_comm_event *event)
{
    return event->kind == TR_COMM_COLLECTIVE &&
           (event->pattern == TR_PATTERN_BARRIER ||
            (event->pattern == TR_PATTERN_ALL_TO_ALL && event->bytes > 0));
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    tr_meetings *m = data;
    bool sends = event->kind == TR_COMM_SEND;
    if (m->of_syncs ? !is_sync(event) : !sends && event->kind != TR_COMM_RECEIVE)
        return;
    tr_meeting_end end = {.track = m->track};
    if (m->excerpt->trace->is_message_driven) {
        end.id = tr_scramble(tr_numbered_message(event, m->rank));
    } else {
        uint64_t key =
            m->of_syncs ? tr_scramble(event->communicator + 1ULL) : tr_channel_of(event, m->rank);
        end.total = tr_index_add(&m->channels, key + sends);
        if (end.total == m->counts->len)
            g_array_append_vals(m->counts, &(channel){.track = m->track}, 1);
        channel *own = &g_array_index(m->counts, channel, end.total);
        own->is_shared |= own->track != m->track;
        end.id = tr_scramble(key + own->count++);
    }
    if (end.id >= m->threshold || !tr_window_holds(m->window, event->time))
        return;
    tr_ticks entered = tr_player_is_in_mpi(player)
                           ? MIN(tr_player_innermost(player)->enter, event->time)
                           : event->time;
    end.gives = m->of_syncs || sends ? entered : TR_NEVER;
    end.takes = sends ? TR_NEVER : event->time;
    if (sends)
        end.bytes = event->bytes;
    else
        end.blocked = event->time - entered;
    g_array_append_val(m->ends, end);
    make_fit(m);
}

tr_listener tr_meetings_listener(tr_meetings *meetings, const tr_listener *next)
{
    return (tr_listener){meetings, .begin = on_begin, .comm = on_comm, .next = next};
}

static int by_identity(const void *left, const void *right)
{
    const tr_meeting_end *a = left, *b = right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->gives == TR_NEVER) - (b->gives == TR_NEVER);
}

size_t tr_meeting_end_of(const tr_meetings *meetings, size_t first)
{
    size_t end = first + 1;
    while (end < meetings->ends->len && ends_of(meetings)[end].id == ends_of(meetings)[first].id)
        end++;
    return end;
}

/* Where the ranks count different totals, some records are missing, and so the counting may pair
 * the wrong ends. That is not so if only the ends of the files are missing. */
static bool is_whole(const tr_meetings *m, size_t first, size_t end)
{
    const tr_meeting_end *ends = ends_of(m);
    bool whole =
        end - first >= 2 && ends[first].gives != TR_NEVER && ends[first].total != UNCOUNTED;
    for (size_t i = first + 1; whole && i < end; i++)
        whole = ends[i].takes != TR_NEVER && ends[i].total != UNCOUNTED &&
                (ends[i].total == ends[first].total || m->excerpt->trace->accepts_cuts);
    return whole;
}

void tr_meetings_close(tr_meetings *meetings)
{
    tr_meetings *m = meetings;
    finish_rank(m);
    int64_t halvings = m->threshold ? __builtin_clzll(m->threshold) : 64;
    tr_team_reduce(m->excerpt->team, &halvings, sizeof halvings, TR_TEAM_MAX);
    m->threshold = halvings < 64 ? UINT64_MAX >> halvings : 0;
    thin_out(m);
    tr_team_gather(m->excerpt->team, m->ends);
    make_fit(m);

    g_array_sort(m->ends, by_identity);
    guint kept = 0;
    for (size_t first = 0, end = 0; first < m->ends->len; first = end) {
        end = tr_meeting_end_of(m, first);
        if (is_whole(m, first, end)) {
            memmove(ends_of(m) + kept, ends_of(m) + first, (end - first) * sizeof(tr_meeting_end));
            kept += (guint)(end - first);
        }
    }
    g_array_set_size(m->ends, kept);
}
