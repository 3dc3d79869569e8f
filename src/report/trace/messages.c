#include "report/trace/messages.h"

enum { END_BYTES = 24 }; /* about, once it is packed */

/* The records that one scene may read in search of other ends, and what a seek counts as. */
enum { SEARCH_RECORDS = 1000 * 1000, SEEK_RECORDS = 100 };

#define NO_TRACK UINT32_MAX

typedef struct {
    tr_end end;
    uint32_t track;
    uint32_t message; /* TR_NOT_INDEXED if the other end cannot be told */
} held_end;

/* Where a message was sent, or received. */
typedef struct {
    uint32_t track;
    tr_ticks time;
    tr_call_key call;
    bool is_wanted, is_in_scene;
} place;

typedef struct {
    place sent, received;
} message;

struct tr_scene_messages {
    const tr_scene_source *source;
    tr_window window;
    GArray *ends, *messages;
    tr_index ids;

    /* While a track is read. */
    uint32_t track;
    int64_t records_left;
    uint32_t *wanted; /* the ends that are still looked for on each rank */
};

tr_scene_messages *tr_scene_messages_new(const tr_scene_source *source, tr_window window)
{
    tr_scene_messages *m = g_new(tr_scene_messages, 1);
    *m = (tr_scene_messages){source, window, g_array_new(false, false, sizeof(held_end)),
                             g_array_new(false, false, sizeof(message)),
                             .wanted = g_new0(uint32_t, source->index->excerpt.trace->ranks->len)};
    return m;
}

void tr_scene_messages_free(tr_scene_messages *messages)
{
    g_array_unref(messages->ends);
    g_array_unref(messages->messages);
    tr_index_clear(&messages->ids);
    g_free(messages->wanted);
    g_free(messages);
}

static bool visit_track(tr_scene_messages *m, uint32_t track, tr_window window,
                        tr_span_visitor *visit)
{
    const tr_trace_index *index = m->source->index;
    const tr_spans *ends = &index->tracks[track].ends;
    m->track = track;
    for (int number = 0; number < ends->class_count; number++)
        if (!tr_spans_visit(ends, index->spool, number, window, visit, m))
            return false;
    return true;
}

static bool hold_end(void *data, tr_window when, const uint8_t *stored)
{
    tr_scene_messages *m = data;
    g_array_append_vals(m->ends, &(held_end){tr_unpack_end(when, stored), m->track}, 1);
    return --m->records_left >= 0;
}

bool tr_scene_messages_add(tr_scene_messages *messages, uint32_t track, size_t bytes, size_t *used)
{
    guint before = messages->ends->len;
    messages->records_left = (int64_t)(bytes / END_BYTES);
    bool fits = visit_track(messages, track, messages->window, hold_end);
    if (!fits)
        g_array_set_size(messages->ends, before);
    *used += (size_t)(messages->ends->len - before) * END_BYTES;
    return fits;
}

static bool id_of(const tr_scene_messages *m, const tr_end *end, uint32_t track, uint64_t *id)
{
    const tr_trace_index *index = m->source->index;
    return tr_end_id(index->excerpt.trace, index->balances, end,
                     tr_indexed_info(index, track)->rank, id);
}

static place *side_of(const tr_scene_messages *m, uint32_t number, bool is_send)
{
    message *own = &g_array_index(m->messages, message, number);
    return is_send ? &own->sent : &own->received;
}

static place place_of(const tr_end *end, uint32_t track)
{
    return end->kind == TR_COMM_SEND ? (place){track, end->when.from, end->first}
                                     : (place){track, end->when.to, end->last};
}

static void pair_within_scene(tr_scene_messages *m)
{
    for (size_t i = 0; i < m->ends->len; i++) {
        held_end *held = &g_array_index(m->ends, held_end, i);
        uint64_t id = 0;
        held->message =
            id_of(m, &held->end, held->track, &id) ? tr_index_add(&m->ids, id) : TR_NOT_INDEXED;
        if (held->message == TR_NOT_INDEXED)
            continue;
        if (held->message == m->messages->len)
            g_array_append_vals(m->messages, &(message){{NO_TRACK}, {NO_TRACK}}, 1);
        place *own = side_of(m, held->message, held->end.kind == TR_COMM_SEND);
        *own = place_of(&held->end, held->track);
        own->is_in_scene = true;
    }
}

static bool offer_end(void *data, tr_window when, const uint8_t *stored)
{
    tr_scene_messages *m = data;
    tr_end end = tr_unpack_end(when, stored);
    uint64_t id = 0;
    uint32_t number = id_of(m, &end, m->track, &id) ? tr_index_find(&m->ids, id) : TR_NOT_INDEXED,
             *wanted = &m->wanted[tr_indexed_info(m->source->index, m->track)->rank];
    place *own = number == TR_NOT_INDEXED ? NULL : side_of(m, number, end.kind == TR_COMM_SEND);
    if (own && own->is_wanted) {
        *own = place_of(&end, m->track);
        --*wanted;
    }
    return --m->records_left > 0 && *wanted > 0;
}

/* In ever wider windows, since most messages arrive soon. */
static void search_rank(tr_scene_messages *m, uint32_t rank)
{
    const tr_trace_index *index = m->source->index;
    tr_ticks length = tr_window_length(index->excerpt.span),
             usual_gap = length / (tr_ticks)(index->end_count / index->track_count + 1);
    for (tr_ticks margin = usual_gap + 1;; margin *= 4) {
        tr_window window = {MAX(m->window.from - margin, -TR_FARTHEST_TICK),
                            MIN(m->window.to + margin, TR_FARTHEST_TICK)};
        for (uint32_t t = index->first_of_rank[rank]; t < index->first_of_rank[rank + 1]; t++) {
            m->records_left -= SEEK_RECORDS;
            if (m->records_left <= 0 || !visit_track(m, t, window, offer_end))
                return;
        }
        if (margin >= MIN(length, TR_FARTHEST_TICK / 4))
            return;
    }
}

static void search_other_ends(tr_scene_messages *m)
{
    for (size_t i = 0; i < m->ends->len; i++) {
        const held_end *held = &g_array_index(m->ends, held_end, i);
        if (held->message == TR_NOT_INDEXED || held->end.peer == TR_NO_RANK)
            continue;
        place *other = side_of(m, held->message, held->end.kind != TR_COMM_SEND);
        if (other->track == NO_TRACK && !other->is_wanted) {
            other->is_wanted = true;
            m->wanted[held->end.peer]++;
        }
    }
    m->records_left = SEARCH_RECORDS;
    for (uint32_t rank = 0; rank < m->source->index->excerpt.trace->ranks->len; rank++)
        if (m->wanted[rank] > 0)
            search_rank(m, rank);
}

/* A time, and the call that it lies in. */
static void pack_moment(const tr_scene_messages *m, tr_ticks time, tr_ticks before,
                        tr_call_key call, GByteArray *out)
{
    uint64_t numbers[] = {tr_unsigned(time - before), (uint64_t)(time - call.enter),
                          tr_place_of(m->source, call.region)};
    tr_pack_numbers(out, numbers, G_N_ELEMENTS(numbers));
}

/* In the order in which web/src/trace/messages.ts reads it. */
static void pack_end(const tr_scene_messages *m, const held_end *held, tr_ticks before,
                     GByteArray *out)
{
    const tr_trace *trace = m->source->index->excerpt.trace;
    const tr_end *end = &held->end;
    bool is_send = end->kind == TR_COMM_SEND, is_broadcast = trace->is_message_driven && is_send;
    const place *other = held->message == TR_NOT_INDEXED || (is_broadcast && end->number > 1)
                             ? &(place){NO_TRACK}
                             : side_of(m, held->message, !is_send);
    uint64_t numbers[] = {
        held->track,
        is_send ? 0 : 1 + (end->kind == TR_COMM_COLLECTIVE),
        end->peer == TR_NO_RANK ? 0 : (uint64_t)tr_trace_rank(trace, end->peer) + 1,
        trace->is_message_driven || end->kind == TR_COMM_COLLECTIVE ? 0 : end->tag + 1U,
        end->bytes,
        is_broadcast || end->kind == TR_COMM_COLLECTIVE ? end->number : 0,
        other->track + 1U,
        other->is_in_scene};
    tr_pack_numbers(out, numbers, G_N_ELEMENTS(numbers));
    pack_moment(m, end->when.from, before, end->first, out);
    pack_moment(m, end->when.to, end->when.from, end->last, out);
    if (other->track != NO_TRACK)
        pack_moment(m, other->time, end->when.from, other->call, out);
}

void tr_scene_messages_pack(tr_scene_messages *messages, GByteArray *out)
{
    pair_within_scene(messages);
    search_other_ends(messages);
    tr_ticks before = messages->window.from;
    for (size_t i = 0; i < messages->ends->len; i++) {
        const held_end *held = &g_array_index(messages->ends, held_end, i);
        pack_end(messages, held, before, out);
        before = held->end.when.from;
    }
}
