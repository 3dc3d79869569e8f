#include "analysis/trace/comm_sample.h"

typedef struct {
    uint32_t count, track;
    /* Several threads use it. They are read one after another, so their true order is lost. */
    bool is_shared;
} channel;

#define UNCOUNTED UINT32_MAX

tr_comm_sample *tr_comm_sample_new(const tr_excerpt *excerpt, bool of_syncs, tr_window window,
                                   size_t max_ends)
{
    tr_comm_sample *sample = g_new(tr_comm_sample, 1);
    *sample = (tr_comm_sample){.ends = g_array_new(false, false, sizeof(tr_endpoint)),
                               .excerpt = excerpt,
                               .of_syncs = of_syncs,
                               .window = window,
                               .max_ends = max_ends,
                               .threshold = UINT64_MAX,
                               .counts = g_array_new(false, false, sizeof(channel))};
    return sample;
}

void tr_comm_sample_free(tr_comm_sample *sample)
{
    tr_index_clear(&sample->channels);
    g_array_unref(sample->counts);
    g_array_unref(sample->ends);
    g_free(sample);
}

static tr_endpoint *ends_of(const tr_comm_sample *sample)
{
    return (tr_endpoint *)(void *)sample->ends->data;
}

static void drop_above_threshold(tr_comm_sample *sample)
{
    guint kept = 0, earlier = 0;
    for (guint i = 0; i < sample->ends->len; i++) {
        if (ends_of(sample)[i].id < sample->threshold) {
            earlier += i < sample->first_of_rank;
            ends_of(sample)[kept++] = ends_of(sample)[i];
        }
    }
    sample->first_of_rank = earlier;
    g_array_set_size(sample->ends, kept);
}

static void shrink_to_limit(tr_comm_sample *sample)
{
    while (sample->ends->len > sample->max_ends) {
        sample->threshold /= 2;
        drop_above_threshold(sample);
    }
}

/* While a rank is read, `total` holds the index of an endpoint's channel. This sets the count. */
static void finish_rank(tr_comm_sample *sample)
{
    for (size_t i = sample->first_of_rank; sample->counts->len > 0 && i < sample->ends->len; i++) {
        channel own = g_array_index(sample->counts, channel, ends_of(sample)[i].total);
        ends_of(sample)[i].total = own.is_shared ? UNCOUNTED : own.count;
    }
    sample->first_of_rank = sample->ends->len;
    tr_index_clear(&sample->channels);
    g_array_set_size(sample->counts, 0);
}

static void on_begin(void *data, size_t track)
{
    tr_comm_sample *sample = data;
    const tr_track_info *own = tr_trace_track(sample->excerpt->trace, track);
    if (own->thread == 0)
        finish_rank(sample);
    sample->track = (uint32_t)track;
    sample->rank = own->rank;
}

/* A collective in which every member waits for every other. One without data may return at once. */
static bool is_sync(const tr_comm_event *event)
{
    return event->kind == TR_COMM_COLLECTIVE &&
           (event->pattern == TR_PATTERN_BARRIER ||
            (event->pattern == TR_PATTERN_ALL_TO_ALL && event->bytes > 0));
}

static void on_comm(void *data, const tr_player *player, const tr_comm_event *event)
{
    tr_comm_sample *sample = data;
    bool sends = event->kind == TR_COMM_SEND;
    if (sample->of_syncs ? !is_sync(event) : !sends && event->kind != TR_COMM_RECEIVE)
        return;
    tr_endpoint end = {.track = sample->track};
    if (sample->excerpt->trace->is_message_driven) {
        end.id = tr_scramble(tr_numbered_message(event, sample->rank));
    } else {
        uint64_t key = sample->of_syncs ? tr_scramble(event->communicator + 1ULL)
                                        : tr_channel_of(event, sample->rank);
        end.total = tr_index_add(&sample->channels, key + sends);
        if (end.total == sample->counts->len)
            g_array_append_vals(sample->counts, &(channel){.track = sample->track}, 1);
        channel *own = &g_array_index(sample->counts, channel, end.total);
        own->is_shared |= own->track != sample->track;
        end.id = tr_scramble(key + own->count++);
    }
    if (end.id >= sample->threshold || !tr_window_holds(sample->window, event->time))
        return;
    tr_ticks entered = tr_player_is_in_mpi(player)
                           ? MIN(tr_player_innermost(player)->enter, event->time)
                           : event->time;
    end.sent = sample->of_syncs || sends ? entered : TR_NEVER;
    end.received = sends ? TR_NEVER : event->time;
    if (sends)
        end.bytes = event->bytes;
    else
        end.blocked = event->time - entered;
    g_array_append_val(sample->ends, end);
    shrink_to_limit(sample);
}

tr_listener tr_comm_sample_listener(tr_comm_sample *sample, const tr_listener *next)
{
    return (tr_listener){sample, .begin = on_begin, .comm = on_comm, .next = next};
}

static int by_identity(const void *left, const void *right)
{
    const tr_endpoint *a = left, *b = right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : (a->sent == TR_NEVER) - (b->sent == TR_NEVER);
}

size_t tr_comm_sample_group_end(const tr_comm_sample *sample, size_t first)
{
    size_t end = first + 1;
    while (end < sample->ends->len && ends_of(sample)[end].id == ends_of(sample)[first].id)
        end++;
    return end;
}

/* If the ranks count different totals on a channel, records are missing, and counting may pair the
 * wrong endpoints. Tracks that only end early still pair correctly up to their end. */
static bool is_complete(const tr_comm_sample *sample, size_t first, size_t end)
{
    const tr_endpoint *ends = ends_of(sample);
    bool complete =
        end - first >= 2 && ends[first].sent != TR_NEVER && ends[first].total != UNCOUNTED;
    for (size_t i = first + 1; complete && i < end; i++)
        complete = ends[i].received != TR_NEVER && ends[i].total != UNCOUNTED &&
                   (ends[i].total == ends[first].total || sample->excerpt->trace->ends_early);
    return complete;
}

void tr_comm_sample_match(tr_comm_sample *sample)
{
    finish_rank(sample);
    int64_t halvings = sample->threshold ? __builtin_clzll(sample->threshold) : 64;
    tr_team_reduce(sample->excerpt->team, &halvings, sizeof halvings, TR_TEAM_MAX);
    sample->threshold = halvings < 64 ? UINT64_MAX >> halvings : 0;
    drop_above_threshold(sample);
    tr_team_gather(sample->excerpt->team, sample->ends);
    shrink_to_limit(sample);

    g_array_sort(sample->ends, by_identity);
    guint kept = 0;
    for (size_t first = 0, end = 0; first < sample->ends->len; first = end) {
        end = tr_comm_sample_group_end(sample, first);
        if (is_complete(sample, first, end)) {
            memmove(ends_of(sample) + kept, ends_of(sample) + first,
                    (end - first) * sizeof(tr_endpoint));
            kept += (guint)(end - first);
        }
    }
    g_array_set_size(sample->ends, kept);
}
